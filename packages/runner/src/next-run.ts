import { type Schedule, SECOND } from "@linear-inbox/core";
import type { SourceState } from "@linear-inbox/store";
import { adaptiveIntervalMs, budgetWaitMs } from "./pace.js";

/** What a loop knows. Its own times are by the local clock. */
interface LoopState {
  /** Undefined for a loop that only polls on request. */
  schedule: Schedule | "adaptive" | undefined;
  share: number;
  lastStart: number;
  /** When a poll was asked for. */
  requestAt: number | undefined;
  now: number;
  /** With the database's clock. Undefined if the database does not answer. */
  stored: { state: SourceState; now: number } | undefined;
}

export interface NextRun {
  at: number;
  requested: boolean;
  /** Whether it counts against the quota share. */
  paced: boolean;
}

const WITHOUT_DATABASE_MS = 8 * SECOND;

export function nextRun({ schedule, share, lastStart, requestAt, now, stored }: LoopState): NextRun {
  // A run that another process began serves this one's tick too.
  const ago = stored?.state.startedAt === undefined ? -1 : stored.now - stored.state.startedAt;
  const start = ago >= 0 ? Math.max(lastStart, now - ago) : lastStart;
  const allowedAt = now + (stored ? budgetWaitMs(stored.state, share, stored.now) : 0);
  const intervalMs = stored ? adaptiveIntervalMs(stored.state, stored.now) : WITHOUT_DATABASE_MS;

  const never = Number.POSITIVE_INFINITY;
  const tickAt =
    schedule === "adaptive" ? Math.max(start + intervalMs, allowedAt) : (schedule?.(start) ?? never);
  const requestRunsAt = requestAt === undefined ? never : Math.max(requestAt, allowedAt);
  const at = Math.min(tickAt, requestRunsAt);
  return {
    at,
    requested: requestAt !== undefined && requestAt <= Math.max(at, now),
    paced: schedule === "adaptive" || requestRunsAt < tickAt,
  };
}
