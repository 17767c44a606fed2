import { SECOND, type WatchedIssue } from "@linear-inbox/core";
import type { WatchPlace } from "../polling/cursor.js";
import type { Turn } from "./watch-query.js";

// Each poll reads a few watched issues in turn, and asks which of the others have changed. The longer the pause
// before a poll, the more it reads, so the points spent in an hour do not depend on how many are watched.

const WORKING = { least: 4, most: 15, eachMs: 2 * SECOND };
const BLOCKED = { least: 4, most: 80, eachMs: SECOND };
/** Keeps a request near 100 KB. */
const MAX_OTHERS = 2000;

function startingAfter(ids: readonly string[], last = ""): string[] {
  const sorted = ids.toSorted();
  return [...sorted.filter((id) => id > last), ...sorted.filter((id) => id <= last)];
}

export function nextTurn(
  watched: readonly WatchedIssue[],
  place: WatchPlace | undefined,
  pauseMs: number,
): Turn {
  const idsOf = (blocked: boolean): string[] =>
    watched.flatMap(({ id, isBlocked }) => (isBlocked === blocked ? id : []));
  const count = ({ least, most, eachMs }: typeof WORKING): number =>
    Math.min(most, Math.max(least, Math.floor(pauseMs / eachMs)));
  const working = startingAfter(idsOf(false), place?.lastWorking);
  const blocked = startingAfter(idsOf(true), place?.lastBlocked);
  return {
    working: working.slice(0, count(WORKING)),
    blocked: blocked.slice(0, count(BLOCKED)),
    others: [...working.slice(count(WORKING)), ...blocked].slice(0, MAX_OTHERS),
  };
}
