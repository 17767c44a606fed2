import { SECOND } from "@linear-inbox/core";
import type { Client } from "../client/index.js";
import { advance, type Cursor, type Entry } from "./cursor.js";
import { listPages } from "./listing.js";
import { endlessListing, linearTime } from "./queries.js";

const MAX_REQUESTS = 3;
/** The `Date` header is rounded down, and written a little after the filter was applied. */
const MARGIN_MS = 5 * SECOND;

/** A cursor for which everything that Linear shows now is already handled. */
export async function takeBaseline(
  client: Client,
  types: readonly string[],
  overlapMs: number,
): Promise<Cursor> {
  const from = `-PT${Math.ceil((overlapMs + MARGIN_MS) / SECOND)}S`;
  const entries: Entry[] = [];
  let start: Cursor | undefined;
  let requests = 0;

  for await (const page of listPages(client, { types, from, known: [] })) {
    const now = start?.listedAt ?? linearTime(page.answer);
    start ??= { viewer: page.viewer, since: 0, at: {}, listedAt: now, stuck: [] };
    entries.push(...page.entries);
    if (page.isLast) return advance(start, now - overlapMs, entries);
    if (++requests < MAX_REQUESTS) continue;
    // Too many to list: start after the millisecond in which the listing stopped, or the rest would be news.
    const listedFrom = Math.min(now + SECOND, ...entries.map(({ createdAt }) => createdAt + 1));
    return advance(start, Math.max(now - overlapMs, listedFrom), entries);
  }
  throw endlessListing();
}
