import { DAY, MINUTE, SECOND } from "@linear-inbox/core";

// A command that keeps failing, as when its allowance is spent, must not turn the whole backlog uncertain.

/** After a failure, a wake this young may be about to fail too. */
const YOUNG_MS = 10 * SECOND;
const FIRST_WAIT_MS = 30 * SECOND;
const MAX_WAIT_MS = 15 * MINUTE;
const MAX_STATED_WAIT_MS = 7 * DAY;

export interface Pause {
  since: number;
  /** When the present wait began. One wake is tried after it. */
  at: number;
  waitMs: number;
  /** The last failure. */
  cause: string;
}

export interface Streak {
  /** Failures in a row. */
  failures: number;
  /** What they were about, while it is one and the same issue. That issue may be to blame, and not the command. */
  onlyOn: string | null;
  pause: Pause | undefined;
}

export const NO_STREAK: Streak = { failures: 0, onlyOn: null, pause: undefined };

interface Failure {
  offeredAt: number;
  about: string;
  cause: string;
  pauseAfter: number;
}

export function afterFailure(
  streak: Streak,
  { offeredAt, about, cause, pauseAfter }: Failure,
  now: number,
): Streak {
  const { pause } = streak;
  const failures = streak.failures + 1;
  const onlyOn = streak.failures === 0 || streak.onlyOn === about ? about : null;
  if (!pause) {
    const pauses = failures >= pauseAfter && onlyOn === null;
    return {
      failures,
      onlyOn,
      pause: pauses ? { since: now, at: now, waitMs: FIRST_WAIT_MS, cause } : undefined,
    };
  }
  // One that was already at work when the wait began was not the trial.
  if (offeredAt <= pause.at && pause.at <= now) return { failures, onlyOn, pause: { ...pause, cause } };
  const waitMs = Math.min(Math.max(2 * pause.waitMs, FIRST_WAIT_MS), MAX_WAIT_MS);
  return { failures, onlyOn, pause: { ...pause, at: now, waitMs, cause } };
}

/** The receiver has said for how long it can take no wake. */
export function afterStatedWait(streak: Streak, ms: number, cause: string, now: number): Streak {
  const waitMs = Math.ceil(Math.min(ms, MAX_STATED_WAIT_MS));
  return { ...streak, pause: { since: streak.pause?.since ?? now, at: now, waitMs, cause } };
}

/** How many more wakes may start, given when the open ones did, and how long until that may change. */
export function allowance(
  { failures, onlyOn, pause }: Streak,
  { pauseAfter, openSince }: { pauseAfter: number; openSince: readonly number[] },
  now: number,
): { slots: number; waitMs: number } {
  const never = Number.POSITIVE_INFINITY;
  if (pauseAfter === 0 || (failures === 0 && !pause)) return { slots: never, waitMs: never };
  if (pause) {
    const waitMs = now < pause.at ? 0 : pause.at + pause.waitMs - now;
    if (waitMs > 0) return { slots: 0, waitMs };
    return { slots: openSince.some((at) => at > pause.at) ? 0 : 1, waitMs: never };
  }
  const young = openSince.map((at) => at + YOUNG_MS - now).filter((ms) => ms > 0 && ms <= YOUNG_MS);
  const left = pauseAfter - (onlyOn === null ? failures : 1);
  return { slots: Math.max(1, left) - young.length, waitMs: Math.min(...young) };
}
