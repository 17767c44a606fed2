import { EVENTS, InboxError, type InboxRecord, isoTime, parseName } from "@linear-inbox/core";
import { browse, resolveSearch, runsByHour } from "@linear-inbox/inspect";
import { DEFAULT_CONSUMER } from "@linear-inbox/queue";
import { requireSource, type Tx } from "@linear-inbox/store";
import type { BrowseOptions, BrowseResult, HourOfRuns } from "./api.js";
import { flagOf, limitOf, oneOf, seqOf, sourceOf } from "./arguments.js";
import { searchTextsOf } from "./card.js";
import type { Host } from "./host.js";
import { inspected } from "./inspected.js";
import { loadReadings } from "./markdown/shown-words.js";

const MAX_TEXT = 200;
const MAX_HOURS = 31 * 24;

function textOf(text: string | undefined, option: string): string | undefined {
  if (text === undefined || (typeof text === "string" && text.length <= MAX_TEXT)) return text;
  throw new InboxError("usage", `${option} is not a short text`, {
    fix: `Give a string of at most ${MAX_TEXT} characters.`,
  });
}

export async function browseLog(host: Host, options: BrowseOptions): Promise<BrowseResult> {
  const { event, before, after, consumer = DEFAULT_CONSUMER } = options;
  const query = {
    source: sourceOf(options.source),
    event: event === undefined ? undefined : oneOf(event, EVENTS, "an event"),
    team: textOf(options.team, "team"),
    consumer: parseName(consumer, "consumer"),
    unreadOnly: flagOf(options.unreadOnly, "unreadOnly"),
    before: before === undefined ? undefined : seqOf(before),
    after: after === undefined ? undefined : seqOf(after),
    limit: limitOf(options.limit),
  };
  const typed = textOf(options.search, "search") ?? "";
  const search = await resolveSearch(inspected(host), typed, !flagOf(options.offline, "offline"));
  const readings = typed ? await loadReadings() : undefined;
  const textsOf = (record: InboxRecord): string[] =>
    (searchTextsOf(host, record) ?? [record.summary, record.content]).flatMap(
      (text) => readings?.(text) ?? text,
    );
  const { cards, next } = await host.store.read(async (tx) => {
    await requireSource(tx, query.source);
    return browse(tx, { ...query, ...search, textsOf });
  });
  return { entries: cards, next };
}

export async function hourlyRuns(tx: Tx, name: string, hours = 24): Promise<HourOfRuns[]> {
  if (!Number.isInteger(hours) || hours < 1 || hours > MAX_HOURS) {
    throw new InboxError("usage", `${hours} hours is out of range`, {
      fix: `Give a whole number from 1 to ${MAX_HOURS}.`,
    });
  }
  const source = parseName(name, "source");
  await requireSource(tx, source);
  const rows = await runsByHour(tx, source, hours);
  return rows.map((row) => ({ ...row, hour: isoTime(row.hour) }));
}
