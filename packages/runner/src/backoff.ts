import { type ErrorCode, HOUR, MINUTE, SECOND } from "@linear-inbox/core";
import type { SourceState } from "@linear-inbox/store";

interface Failure {
  /** Failed runs in a row, this one included. */
  failures: number;
  code: ErrorCode;
  retryAfterMs?: number | undefined;
}

const MAX_RETRY_AFTER_MS = 24 * HOUR;

/** `random` is from 0 up to 1. A lost connection waits less, so that a laptop recovers soon after it wakes. */
export function backoffMs({ failures, code, retryAfterMs = 0 }: Failure, random: number): number {
  const cap = code === "network" || code === "timeout" ? 5 * MINUTE : HOUR;
  const doubled = 30 * SECOND * 2 ** (failures - 1);
  const asked = Math.min(retryAfterMs || 0, MAX_RETRY_AFTER_MS);
  return Math.ceil(Math.max(Math.min(cap, doubled * (1 + 0.2 * random)), asked));
}

/** A refused key that has since changed is worth trying at once. */
export function mustWait(state: SourceState, credential: string | undefined): boolean {
  const newKey = state.lastError?.code === "auth" && credential !== state.credential;
  return state.retryAt !== undefined && !newKey;
}
