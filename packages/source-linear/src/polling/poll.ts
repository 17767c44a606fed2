import { type Batch, DAY, InboxError, isoTime, type PollContext } from "@linear-inbox/core";
import { type Client, createClient } from "../client/index.js";
import { authorFilter } from "../filters.js";
import type { LinearData } from "../mapping/index.js";
import type { Settings } from "../options.js";
import { takeBaseline } from "./baseline.js";
import { toBatches } from "./batches.js";
import { advance, type Cursor, entriesOf, readCursor, writeCursor } from "./cursor.js";
import { Details } from "./details.js";
import { askWhoAndWhen, type FirstLook, firstLook } from "./first-look.js";
import { hasAny, listAll, oldestFirst } from "./listing.js";
import { baselineNotice, clockNotice, gapNotice, MAX_IMPORT_DAYS } from "./notices.js";
import { readAhead } from "./read-ahead.js";
import { clockFellBehind, reportFrom } from "./report-start.js";
import { createStopFinder, type StopFinder } from "./stop-finder.js";

type Batches = AsyncGenerator<Batch<LinearData>>;

interface Run {
  client: Client;
  settings: Settings;
  finder: StopFinder;
  /** The notification types to fetch, as records or as possible stops. */
  types: readonly string[];
  labels: boolean;
}

/** One run: a baseline if there is no usable cursor, otherwise whatever is new. */
export async function* poll(settings: Settings, context: PollContext): Batches {
  const { sinceMs, labels = false } = context;
  const isImport = sinceMs !== undefined;
  if (isImport && !(sinceMs >= 0 && sinceMs <= MAX_IMPORT_DAYS * DAY)) {
    throw new InboxError("usage", `--since reaches back ${MAX_IMPORT_DAYS} days at most`, {
      fix: `Give a duration of up to ${MAX_IMPORT_DAYS}d.`,
    });
  }
  const client = createClient(settings, context);
  const finder = createStopFinder(client, settings, context);
  const types = [...settings.types, ...finder.extraTypes];
  const run = { client, settings, finder, types, labels };
  const stored = context.cursor === undefined ? undefined : readCursor(context.cursor);
  if (stored) {
    const look = await (isImport ? askWhoAndWhen(client) : firstLook(client, types, stored, labels));
    if (look.viewer === stored.viewer) return yield* catchUp(run, stored, look, sinceMs);
  }

  const cursor = await takeBaseline(client, types, settings.overlapMs);
  const { viewer, listedAt: now } = cursor;
  const cause = stored ? "another-viewer" : "unreadable-cursor";
  const records =
    context.cursor === undefined ? [] : [baselineNotice({ source: settings.name, now }, cause, viewer)];
  yield { records, cursor: writeCursor(cursor), ...(!isImport && { baseline: true }) };
  if (isImport) yield* catchUp(run, cursor, { viewer, now }, sinceMs);
}

async function* catchUp(
  { client, settings, finder, types, labels }: Run,
  stored: Cursor,
  { now, all }: FirstLook,
  sinceMs: number | undefined,
): Batches {
  const occasion = { source: settings.name, now };
  const importFrom = sinceMs === undefined ? Infinity : Math.floor(now - sinceMs);
  const from = Math.min(reportFrom(stored, now, settings.maxGapMs), importFrom);
  const known = [...entriesOf(stored).filter(({ createdAt }) => createdAt < importFrom), ...stored.stuck];
  const cursor = advance({ ...stored, listedAt: now }, from);

  const listed = all?.entries ?? (await listAll(client, { types, from: isoTime(from), known }));
  const fresh = listed.filter(({ createdAt }) => createdAt >= from);

  // A notice is stored with the cursor that makes it true, so a crash can neither lose nor repeat it.
  if (from > stored.since && (!all || fresh.length < listed.length)) {
    const gap = { from: isoTime(stored.since), before: from, known };
    const listedOnlyRecords = all !== undefined && finder.extraTypes.length === 0;
    const skipped = listedOnlyRecords || (await hasAny(client, { ...gap, types: settings.types }));
    const records = skipped ? [gapNotice(occasion, stored.since, from)] : [];
    const stops = await finder.inGap(gap, stored.viewer);
    if (skipped || stops.length > 0) yield { records, stops, cursor: writeCursor(cursor) };
  }
  if (clockFellBehind(stored, now)) {
    yield { records: [clockNotice(occasion, stored.since)], cursor: writeCursor(cursor) };
  }

  const entries = oldestFirst([...fresh, ...stored.stuck.toReversed()]);
  const mayRead = authorFilter(settings.rules, stored.viewer);
  const outcomes = new Details(client, settings.stopEvents, labels, mayRead).of(
    entries,
    stored.stuck.length === 0 ? all?.nodes : undefined,
  );
  yield* toBatches(settings, finder, { cursor, now, total: entries.length, outcomes: readAhead(outcomes) });
}
