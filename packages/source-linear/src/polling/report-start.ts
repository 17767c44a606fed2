import { DAY, SECOND } from "@linear-inbox/core";
import type { Cursor } from "./cursor.js";

/** Where the report starts: at the cursor, or later after more than a day without a listing. */
export function reportFrom(cursor: Cursor, now: number, maxGapMs: number): number {
  return now - cursor.listedAt > DAY ? Math.max(cursor.since, now - maxGapMs) : cursor.since;
}

/** Whether this is the first poll at which new rows would be dated before the cursor. */
export function clockFellBehind(cursor: Cursor, now: number): boolean {
  // The `Date` header is rounded down.
  const isBehind = (time: number): boolean => time + SECOND < cursor.since;
  return isBehind(now) && !isBehind(cursor.listedAt);
}
