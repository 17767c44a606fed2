import { MINUTE, SECOND } from "@linear-inbox/core";

// A command that fails at once, as when its allowance is spent, must not turn the whole backlog uncertain.

/** A command that ends by itself, and badly, within this time has failed quickly. */
export const QUICK_MS = 10 * SECOND;
const FIRST_WAIT_MS = 30 * SECOND;
const MAX_WAIT_MS = 15 * MINUTE;

export interface Pause {
  since: number;
  /** When the present wait began. One wake is tried after it. */
  at: number;
  waitMs: number;
  /** The last failure. */
  cause: string;
}

export interface Streak {
  /** Quick failures in a row. */
  failures: number;
  pause: Pause | undefined;
}

export const NO_STREAK: Streak = { failures: 0, pause: undefined };

export function afterQuickFailure(
  { failures, pause }: Streak,
  { offeredAt, cause, pauseAfter }: { offeredAt: number; cause: string; pauseAfter: number },
  now: number,
): Streak {
  const next = failures + 1;
  if (!pause)
    return {
      failures: next,
      pause: next < pauseAfter ? undefined : { since: now, at: now, waitMs: FIRST_WAIT_MS, cause },
    };
  // One that was already at work when the wait began was not the trial.
  if (offeredAt <= pause.at && pause.at <= now) return { failures: next, pause: { ...pause, cause } };
  return {
    failures: next,
    pause: { ...pause, at: now, waitMs: Math.min(2 * pause.waitMs, MAX_WAIT_MS), cause },
  };
}

/** How many more wakes may start, given when the open ones did, and how long until that may change. */
export function allowance(
  { failures, pause }: Streak,
  { pauseAfter, openSince }: { pauseAfter: number; openSince: readonly number[] },
  now: number,
): { slots: number; waitMs: number } {
  const never = Number.POSITIVE_INFINITY;
  if (pauseAfter === 0 || failures === 0) return { slots: never, waitMs: never };
  if (pause) {
    const waitMs = now < pause.at ? 0 : pause.at + pause.waitMs - now;
    if (waitMs > 0) return { slots: 0, waitMs };
    return { slots: openSince.some((at) => at > pause.at) ? 0 : 1, waitMs: never };
  }
  // Those that have only just started may be about to fail too.
  const young = openSince.map((at) => at + QUICK_MS - now).filter((ms) => ms > 0 && ms <= QUICK_MS);
  return { slots: Math.max(1, pauseAfter - failures) - young.length, waitMs: Math.min(...young) };
}
