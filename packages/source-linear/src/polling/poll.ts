import { type Batch, DAY, InboxError, isoTime, MAX_IMPORT_DAYS, type PollContext } from "@linear-inbox/core";
import { type Client, createClient } from "../client/index.js";
import { authorFilter } from "../filters.js";
import { type LinearData, type RowExtras, scopedSubjectsOf } from "../mapping/index.js";
import type { Settings } from "../options.js";
import { Watch } from "../standing/watch.js";
import { auditedTypes, coverAt, coveredFrom, coverFrom, coverTypes, listMissed } from "./audit.js";
import { takeBaseline } from "./baseline.js";
import { toBatches } from "./batches.js";
import { advance, type Cursor, type Entry, entriesOf, readCursor, writeCursor } from "./cursor.js";
import { Details } from "./details.js";
import { askWhoAndWhen, type FirstLook, firstLook } from "./first-look.js";
import { keepIdsInCursor } from "./ids-in-cursor.js";
import { hasAny, listAll, oldestFirst } from "./listing.js";
import { auditWarning, baselineNotice, clockNotice, gapNotice } from "./notices.js";
import type { Served } from "./queries.js";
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
  extras: RowExtras;
  context: PollContext;
}

/** The cursor with an audit of this run's types, or with none if that is off. */
function withAudit({ settings, finder }: Run, cursor: Cursor): Cursor {
  const isOn = settings.auditMs !== undefined;
  const types = auditedTypes(settings.types, finder.extraTypes);
  return { ...cursor, audit: isOn ? coverTypes(cursor, types) : undefined };
}

/** A host that has begun to keep the handled ids lacks those that the cursor held, so its audit starts anew. */
function withoutOwnIds(cursor: Cursor | undefined): Cursor | undefined {
  return cursor?.handled ? { ...cursor, audit: undefined, handled: undefined } : cursor;
}

/** One run: a baseline if there is no usable cursor, otherwise whatever is new. */
export function poll(settings: Settings, context: PollContext): Batches {
  if (context.handledIds) return pollWithIds(settings, context);
  return keepIdsInCursor(context, (withIds) => pollWithIds(settings, withIds));
}

async function* pollWithIds(settings: Settings, context: PollContext): Batches {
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
  const extras = {
    labels,
    closingTimes: settings.stopEvents.includes("closed"),
    initiatives: scopedSubjectsOf(types).includes("initiative"),
  };
  const run = { client, settings, finder, types, extras, context };
  const stored = context.cursor === undefined ? undefined : withoutOwnIds(readCursor(context.cursor));
  if (stored) {
    const watch = new Watch(client, settings, context, stored);
    const look = await (isImport
      ? askWhoAndWhen(client)
      : firstLook(client, types, stored, extras, watch.part));
    if (look.viewer === stored.viewer) {
      const cursor = { ...stored, watch: await watch.read(look.data) };
      return yield* watch.addTo(catchUp(run, cursor, look, sinceMs), look.now);
    }
  }

  const cursor = withAudit(run, await takeBaseline(client, types, settings.overlapMs));
  const { viewer, listedAt: now } = cursor;
  const cause = stored ? "another-viewer" : "unreadable-cursor";
  const records =
    context.cursor === undefined ? [] : [baselineNotice({ source: settings.name, now }, cause, viewer)];
  yield { records, cursor: writeCursor(cursor), ...(!isImport && { baseline: true }) };
  if (isImport) yield* catchUp(run, cursor, { viewer, now }, sinceMs);
}

async function* catchUp(
  run: Run,
  stored: Cursor,
  { now, all }: FirstLook,
  sinceMs: number | undefined,
): Batches {
  const { client, settings, finder, types } = run;
  const occasion = { source: settings.name, now };
  const importFrom = sinceMs === undefined ? Infinity : Math.floor(now - sinceMs);
  const from = Math.min(reportFrom(stored, now, settings.maxGapMs), importFrom);
  const known = [...entriesOf(stored).filter(({ createdAt }) => createdAt < importFrom), ...stored.stuck];
  const hasGap = from > stored.since;
  const audit = stored.audit && hasGap ? coverFrom(stored.audit, from) : stored.audit;
  const cursor = withAudit(run, advance({ ...stored, listedAt: now, audit }, from));

  const listed = all?.entries ?? (await listAll(client, { types, from: isoTime(from), known }));
  const fresh = listed.filter(({ createdAt }) => createdAt >= from);

  // A notice is stored with the cursor that makes it true, so a crash can neither lose nor repeat it.
  if (hasGap && (!all || fresh.length < listed.length)) {
    const gap = { from: isoTime(stored.since), before: from, known };
    const listedOnlyRecords = all !== undefined && finder.extraTypes.length === 0;
    const skipped = listedOnlyRecords || (await hasAny(client, { ...gap, types: settings.types }));
    const said = skipped
      ? { records: [gapNotice(occasion, stored.since, from)], skipped: { from: stored.since, to: from, now } }
      : { records: [] };
    const stops = await finder.inGap(gap, stored.viewer);
    if (skipped || stops.length > 0) yield { ...said, stops, cursor: writeCursor(cursor) };
  }
  if (clockFellBehind(stored, now)) {
    yield { records: [clockNotice(occasion, stored.since)], cursor: writeCursor(cursor) };
  }

  const entries = oldestFirst([...fresh, ...stored.stuck.toReversed()]);
  const after = yield* fetchRows(run, cursor, entries, stored.stuck.length === 0 ? all : undefined);
  const done = { records: [], cursor: writeCursor(after) };
  if (stored.audit && !after.audit) yield { ...done, forgetBefore: coveredFrom(after.audit) };
  if (sinceMs === undefined) yield* auditIfDue(run, after, from);
  else yield { ...done, imported: { from, now } };
}

/**
 * Looks at what lies `before` the period that the poll has just listed. New rows never wait for it, and its time
 * is noted last, so one that is cut short is repeated.
 */
async function* auditIfDue(run: Run, cursor: Cursor, before: number): Batches {
  const { client, settings, types, context } = run;
  const now = cursor.listedAt;
  if (!cursor.audit || !context.handledIds || now - cursor.audit.at < (settings.auditMs ?? Infinity)) return;
  // All that is still covered, which after days without a poll includes the day before them.
  const missed = await listMissed(client, cursor.audit, {
    types,
    before,
    handled: await context.handledIds(),
  });
  const [oldest] = missed;
  if (oldest) context.logger.warn(auditWarning(settings.name, missed.length, oldest));
  const after = oldest ? yield* fetchRows(run, cursor, missed) : cursor;
  const audit = coverAt(cursor.audit, now);
  yield {
    records: [],
    cursor: writeCursor({ ...after, audit: { ...audit, at: now } }),
    forgetBefore: coveredFrom(audit),
  };
}

function fetchRows(
  { client, settings, finder, extras, context }: Run,
  cursor: Cursor,
  entries: readonly Entry[],
  served?: Served,
): AsyncGenerator<Batch<LinearData>, Cursor> {
  const mayRead = authorFilter(settings.rules, cursor.viewer);
  const details = new Details(client, settings.stopEvents, extras, mayRead, context.asides);
  const outcomes = readAhead(details.of(entries, served));
  return toBatches(settings, finder, { cursor, now: cursor.listedAt, total: entries.length, outcomes });
}
