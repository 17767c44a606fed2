import { EVENTS, InboxError, isoTime, parseName } from "@linear-inbox/core";
import { browse, runsByHour } from "@linear-inbox/inspect";
import { DEFAULT_CONSUMER, requireSource, type Tx } from "@linear-inbox/store";
import type { BrowseOptions, BrowseResult, HourOfRuns } from "./api.js";
import { flagOf, limitOf, oneOf, seqOf, sourceOf } from "./arguments.js";

const MAX_TEXT = 200;
const MAX_HOURS = 31 * 24;

function textOf(text: string | undefined, option: string): string | undefined {
  if (text === undefined || (typeof text === "string" && text.length <= MAX_TEXT)) return text;
  throw new InboxError("usage", `${option} is not a short text`, {
    fix: `Give a string of at most ${MAX_TEXT} characters.`,
  });
}

export async function browseLog(tx: Tx, options: BrowseOptions): Promise<BrowseResult> {
  const { event, before, consumer = DEFAULT_CONSUMER } = options;
  const source = sourceOf(options.source);
  await requireSource(tx, source);
  const { cards, next } = await browse(tx, {
    source,
    event: event === undefined ? undefined : oneOf(event, EVENTS, "an event"),
    team: textOf(options.team, "team"),
    search: textOf(options.search, "search"),
    consumer: parseName(consumer, "consumer"),
    unreadOnly: flagOf(options.unreadOnly, "unreadOnly"),
    before: before === undefined ? undefined : seqOf(before),
    limit: limitOf(options.limit),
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
