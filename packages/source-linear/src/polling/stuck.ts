import type { Entry, Stuck } from "./cursor.js";
import type { Outcome, RowFailure } from "./details.js";

const MAX_STUCK = 50;
export const MAX_STRIKES = 3;
/** This many unexplained failures, with no row served, look like an outage of Linear's joins. */
const OUTAGE_FROM = 5;

export type Failed = Entry & RowFailure;

/** The stuck rows after these outcomes, and how many outcomes fit before the list is full. */
export function holdFailures(
  before: readonly Stuck[],
  outcomes: readonly Outcome[],
): { stuck: Stuck[]; taken: number } {
  const stuck = new Map(before.map((row) => [row.id, row]));
  let taken = 0;
  for (const { entry, failure } of outcomes) {
    const { id, createdAt } = entry;
    if (!failure) stuck.delete(id);
    else if (!stuck.has(id)) {
      if (stuck.size >= MAX_STUCK) break;
      stuck.set(id, { id, createdAt, strikes: 0 });
    }
    taken += 1;
  }
  return { stuck: [...stuck.values()], taken };
}

/** Counts a strike for each row that was itself at fault. Done at the end of a run, so an outage counts none. */
export function countStrikes(stuck: readonly Stuck[], failed: readonly Failed[], served: number): Stuck[] {
  const isOutage = served === 0 && failed.filter(({ isGone }) => !isGone).length >= OUTAGE_FROM;
  const atFault = new Set(failed.filter(({ isGone }) => isGone || !isOutage).map(({ id }) => id));
  return stuck.map((row) => (atFault.has(row.id) ? { ...row, strikes: row.strikes + 1 } : row));
}
