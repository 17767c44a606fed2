import { type Batch, InboxError } from "@linear-inbox/core";
import type { LinearData } from "../mapping/index.js";
import type { Settings } from "../options.js";
import { toRemember } from "./audit.js";
import { advance, type Cursor, writeCursor } from "./cursor.js";
import type { Outcome, Outcomes } from "./details.js";
import { filterDrafts } from "./filter-drafts.js";
import { unreadableNotice } from "./notices.js";
import type { StopFinder } from "./stop-finder.js";
import { countStrikes, type Failed, holdFailures, MAX_STRIKES } from "./stuck.js";

export interface Fetched {
  cursor: Cursor;
  /** Linear's clock at the poll's first response. */
  now: number;
  total: number;
  /** Oldest first. */
  outcomes: AsyncIterable<Outcomes>;
}

/**
 * The size of a long catch-up's first batches. V8 judges by the first few hundred drafts whether drafts last. If they
 * all outlive a collection, it puts every later one in the old heap, and the peak of memory rises by a third.
 */
const FIRST_SIZE = 25;
const LONG_CATCH_UP = 2000;

/** Cuts at `size` records, and the first group at `firstSize`. Rows that share a key count once, so a mention stays with its comment. */
async function* inBatches(
  groups: AsyncIterable<Outcomes>,
  size: number,
  firstSize: number,
): AsyncGenerator<Outcome[]> {
  let most = firstSize;
  for await (const group of groups) {
    let batch: Outcome[] = [];
    const keys = new Set<string>();
    for (const outcome of group) {
      const key = outcome.draft?.key ?? outcome.entry.id;
      if (keys.size === most && !keys.has(key)) {
        yield batch;
        batch = [];
        keys.clear();
      }
      keys.add(key);
      batch.push(outcome);
    }
    if (batch.length > 0) yield batch;
    most = size;
  }
}

/** Turns outcomes into batches, each with the cursor that is true once it is stored. Returns the last cursor. */
export async function* toBatches(
  settings: Settings,
  finder: StopFinder,
  fetched: Fetched,
): AsyncGenerator<Batch<LinearData>, Cursor> {
  const { now, total } = fetched;
  const { overlapMs, batchSize } = settings;
  const failed: Failed[] = [];
  let { cursor } = fetched;
  let handled = 0;

  const firstSize = total < LONG_CATCH_UP ? batchSize : Math.min(batchSize, FIRST_SIZE);
  for await (const batch of inBatches(fetched.outcomes, batchSize, firstSize)) {
    const { stuck, taken } = holdFailures(cursor.stuck, batch);
    const outcomes = batch.slice(0, taken);
    const entries = outcomes.map(({ entry }) => entry);
    handled += taken;
    for (const { entry, failure } of outcomes) if (failure) failed.push({ ...entry, ...failure });

    const reached = handled === total ? now : Math.min(now, entries.at(-1)?.createdAt ?? 0);
    const before = cursor;
    cursor = advance({ ...cursor, stuck }, reached - overlapMs, entries);
    const drafts = outcomes.flatMap(({ draft }) => draft ?? []);
    const stops = finder.among(outcomes, cursor.viewer);
    yield {
      ...filterDrafts(drafts, settings, cursor.viewer),
      ...(stops.length > 0 && { stops }),
      ...toRemember(before, cursor, entries),
      cursor: writeCursor(cursor),
      ...(total > batchSize && { total }),
    };
    if (taken < batch.length) break;
  }

  if (total === 0) {
    cursor = advance(cursor, now - overlapMs);
    yield { records: [], ...toRemember(fetched.cursor, cursor, []), cursor: writeCursor(cursor) };
  }
  if (failed.length === 0 && handled === total) return cursor;

  cursor = { ...cursor, stuck: countStrikes(cursor.stuck, failed, handled - failed.length) };
  yield { records: [], cursor: writeCursor(cursor) };
  for (const row of failed) {
    if (!cursor.stuck.some(({ id, strikes }) => id === row.id && strikes >= MAX_STRIKES)) continue;
    cursor = { ...cursor, stuck: cursor.stuck.filter(({ id }) => id !== row.id) };
    const records = (await finder.giveUpIfExtra(row))
      ? []
      : [unreadableNotice({ source: settings.name, now }, row, row.why)];
    yield { records, cursor: writeCursor(cursor) };
  }

  const open = cursor.stuck.length + total - handled;
  if (open === 0) return cursor;
  const rows = open === 1 ? "1 notification is" : `${open} notifications are`;
  throw new InboxError("api", `${rows} still to be fetched. ${failed.at(-1)?.why ?? ""}`.trim(), {
    fix: "Nothing is lost. A row that Linear will not serve is set aside with a notice by its third run.",
  });
}
