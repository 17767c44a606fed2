import { type Health, isoTime, type LiveState, SECOND } from "@linear-inbox/core";
import type { SourceHealth } from "../reports.js";
import type { SourceState } from "./state.js";

/** A connection's state is saved again this often, so that a dead process does not show as connected. */
export const LIVE_HEARTBEAT_MS = 30 * SECOND;

/** Waiting cures most failures. It does not cure a key that has been refused again. */
function healthOf({ failures, lastError }: SourceState): Health {
  if (failures >= (lastError?.code === "auth" ? 2 : 5)) return "failing";
  return failures >= 2 ? "degraded" : "healthy";
}

export function describeHealth(state: SourceState): SourceHealth {
  const time = (epochMs: number | undefined): string | undefined =>
    epochMs === undefined ? undefined : isoTime(epochMs);
  return {
    name: state.name,
    health: healthOf(state),
    failures: state.failures,
    running: state.running,
    lastRunAt: time(state.lastRunAt),
    lastSuccessAt: time(state.lastSuccessAt),
    lastError: state.lastError,
    retryAt: time(state.retryAt),
    quota: state.quota && { requests: state.quota.requests, complexity: state.quota.complexity },
    ...(state.skipped.length > 0 && { skipped: state.skipped }),
  };
}

/** The last known state, unless that was `connected` and its process has ended or has not saved it since. */
export function describeLive({ live }: SourceState, now: number, ended = false): SourceHealth["live"] {
  if (!live) return undefined;
  const stale = live.state === "connected" && (ended || now - live.at > 3 * LIVE_HEARTBEAT_MS);
  const state: LiveState = stale ? { state: "disconnected", detail: "its process ended" } : live;
  return { ...state, at: isoTime(live.at) };
}
