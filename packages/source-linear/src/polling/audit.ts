import { type Batch, DAY, isoTime } from "@linear-inbox/core";
import type { Client } from "../client/index.js";
import { type Audit, type Cursor, type Entry, entriesOf } from "./cursor.js";
import { listAll, oldestFirst } from "./listing.js";

// An audit finds rows that became visible after the cursor had passed them: those that Linear lists and that
// no batch has handled.

const REACH_MS = DAY;
/** Marks a type that is fetched only as a possible stop. Once it is selected for records, it starts anew. */
const AS_STOP = ":stop";

/** The types to audit, as the cursor names them. */
export function auditedTypes(recordTypes: readonly string[], extraTypes: readonly string[]): string[] {
  return [...recordTypes, ...extraTypes.map((type) => type + AS_STOP)];
}

function startsOf(audit: Audit | undefined): Map<string, number> {
  return new Map(audit?.covered.flatMap(({ from, types }) => types.map((type) => [type, from] as const)));
}

function toAudit(at: number, starts: readonly (readonly [type: string, from: number])[]): Audit {
  const covered = [...new Set(starts.map(([, from]) => from))].map((from) => ({
    from,
    types: starts.flatMap(([type, start]) => (start === from ? type : [])),
  }));
  return { at, covered };
}

/** Covers just these types. One that was not covered starts at the cursor's listing. */
export function coverTypes({ audit, listedAt, since }: Cursor, types: readonly string[]): Audit {
  const starts = startsOf(audit);
  // A clock that went back must not put the next audit off.
  const at = Math.min(audit?.at ?? listedAt, listedAt);
  return toAudit(
    at,
    types.map((type) => [type, starts.get(type) ?? Math.max(listedAt, since)]),
  );
}

/** Gives up what was created before `from`, for good. */
export function coverFrom(audit: Audit, from: number): Audit {
  return toAudit(
    audit.at,
    [...startsOf(audit)].map(([type, start]) => [type, Math.max(start, from)]),
  );
}

/** What is left to cover after an audit at this time. */
export function coverAt(audit: Audit, now: number): Audit {
  return coverFrom(audit, now - REACH_MS);
}

/** Without an audit, no time is covered. */
export function coveredFrom(audit: Audit | undefined): number {
  return Math.min(Number.MAX_SAFE_INTEGER, ...startsOf(audit).values());
}

export function covers(audit: Audit): (row: { type: string; createdAt: number }) => boolean {
  const starts = startsOf(audit);
  return ({ type, createdAt }) => createdAt >= (starts.get(type) ?? starts.get(type + AS_STOP) ?? Infinity);
}

/** The handled rows that an audit could list, and that the next cursor does not name. */
export function toRemember(before: Cursor, after: Cursor, handled: readonly Entry[]): Pick<Batch, "handled"> {
  const from = coveredFrom(after.audit);
  const rows = [...entriesOf(before), ...handled].filter(
    ({ createdAt }) => createdAt >= from && createdAt < after.since,
  );
  return rows.length > 0 ? { handled: rows } : {};
}

/** Oldest first. `before` is at most the cursor's `since`, since later rows are not among the handled ids yet. */
export async function listMissed(
  client: Client,
  audit: Audit,
  { types, before, handled }: { types: readonly string[]; before: number; handled: ReadonlySet<string> },
): Promise<Entry[]> {
  const from = coveredFrom(audit);
  if (from >= before) return [];
  const known = [...handled].map((id) => ({ id, createdAt: from }));
  const listed = await listAll(client, { types, from: isoTime(from), before, known });
  return oldestFirst(listed.filter(covers(audit)));
}
