import {
  type ErrorCode,
  type Health,
  HOUR,
  isoTime,
  type LiveState,
  MINUTE,
  SECOND,
  type SourceHealth,
} from "@linear-inbox/core";
import type { SourceState } from "@linear-inbox/store";
import { LIVE_HEARTBEAT_MS } from "./listen.js";

function healthOf(failures: number): Health {
  if (failures >= 5) return "failing";
  return failures >= 2 ? "degraded" : "healthy";
}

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

export function describeHealth(state: SourceState): SourceHealth {
  const time = (epochMs: number | undefined): string | undefined =>
    epochMs === undefined ? undefined : isoTime(epochMs);
  return {
    name: state.name,
    health: healthOf(state.failures),
    failures: state.failures,
    running: state.running,
    lastRunAt: time(state.lastRunAt),
    lastSuccessAt: time(state.lastSuccessAt),
    lastError: state.lastError,
    retryAt: time(state.retryAt),
    quota: state.quota && { requests: state.quota.requests, complexity: state.quota.complexity },
  };
}

/** The last known state, unless that was `connected` and nobody has vouched for it since. */
export function describeLive({ live }: SourceState, now: number): SourceHealth["live"] {
  if (!live) return undefined;
  const stale = live.state === "connected" && now - live.at > 3 * LIVE_HEARTBEAT_MS;
  const state: LiveState = stale ? { state: "disconnected", detail: "its process ended" } : live;
  return { ...state, at: isoTime(live.at) };
}
