import { HOUR, MINUTE, type Quota, SECOND } from "@linear-inbox/core";
import type { SourceState, Spending } from "@linear-inbox/store";

// Adaptive and requested polls draw on a token bucket for each of the two hourly quotas. No other request does.

const UNITS = ["requests", "complexity"] as const;
export type Cost = Spending["debt"];

export const DEFAULT_QUOTA_SHARE = 0.25;
/** For a source that reports no quota. */
const ASSUMED_REQUESTS = 2400;
/** Of an hour's share, this part is the bucket and the rest its refill, so no hour can hold more than the share. */
const BURST = 0.2;
const LEAST_BURST_POLLS = 10;
/** With less than this part of a quota left, the user's other tools need it more. */
const LOW_WATER = 0.1;
/** The times of two processes' transactions can be this far out of order. */
const CLOCK_SLACK_MS = 5 * SECOND;

function limitOf(quota: Quota | undefined, unit: keyof Cost): number | undefined {
  return quota?.[unit]?.limit || (unit === "requests" ? ASSUMED_REQUESTS : undefined);
}

function refillPerMs(limit: number, share: number): number {
  return (limit * share * (1 - BURST)) / HOUR;
}

function debtAt({ spending, quota }: SourceState, share: number, unit: keyof Cost, now: number): number {
  const limit = limitOf(quota, unit);
  if (!spending?.pollsOnly || limit === undefined) return 0;
  // The clock was set back, and the debt would stand still until it had caught up.
  if (spending.at > now + CLOCK_SLACK_MS) return 0;
  return Math.max(0, spending.debt[unit] - Math.max(0, now - spending.at) * refillPerMs(limit, share));
}

export function spend(state: SourceState, share: number, cost: Cost, now: number): Spending {
  const requests = Math.max(1, cost.requests);
  return {
    at: now,
    pollsOnly: true,
    perRequest: cost.complexity / requests,
    debt: {
      requests: debtAt(state, share, "requests", now) + requests,
      complexity: debtAt(state, share, "complexity", now) + cost.complexity,
    },
  };
}

/** How long until the share allows another poll. */
export function budgetWaitMs(state: SourceState, share: number, now: number): number {
  const waits = UNITS.map((unit) => {
    const limit = limitOf(state.quota, unit);
    if (limit === undefined) return 0;
    const poll = unit === "requests" ? 1 : (state.spending?.perRequest ?? 0);
    const capacity = Math.max(limit * share * BURST, LEAST_BURST_POLLS * poll);
    const refill = (debtAt(state, share, unit, now) + poll - capacity) / refillPerMs(limit, share);
    const left = (state.quota?.[unit]?.remaining ?? limit) / limit;
    const pause = left < LOW_WATER ? 30 * SECOND + 4.5 * MINUTE * (1 - left / LOW_WATER) : 0;
    const sinceLast = now - (state.lastRunAt ?? 0);
    return Math.max(refill, sinceLast < 0 ? 0 : pause - sinceLast);
  });
  return Math.ceil(Math.max(0, ...waits));
}

export const ACTIVE_MS = 2 * SECOND;
const IDLE_MS = 8 * SECOND;
const CONVERSATION_MS = MINUTE;

export function adaptiveIntervalMs({ activeAt }: SourceState, now: number): number {
  return activeAt !== undefined && Math.abs(now - activeAt) < CONVERSATION_MS ? ACTIVE_MS : IDLE_MS;
}
