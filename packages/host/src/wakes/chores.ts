import type { WakeEntry } from "@linear-inbox/core";
import { consumersWithPending } from "@linear-inbox/store";
import { catchUp, fallBack, markConsumed, pumpOnce } from "@linear-inbox/wake";
import { type Host, logFailure } from "../host.js";
import { allPolicies, policyOf, targetOf } from "./policies.js";

// The work that follows a poll, each piece in its one-shot form.

/** Moves what was routed to a lead that is away to the default. Returns how many. */
export async function relieve(
  { store, settings, runtime }: Host,
  lead: string,
  afterMs: number,
): Promise<number> {
  const standIn = settings.routes && policyOf(settings, settings.routes.default);
  if (!standIn) return 0;
  // Not by its target, which a process that lacks the receiver's secret does not have.
  const receiver = settings.consumers.get(lead)?.receiver;
  const called = receiver !== undefined && receiver !== "mcp";
  const policy = policyOf(settings, lead);
  const moved = await store.write((tx) => fallBack(tx, { lead, policy, called, standIn, afterMs }));
  if (moved > 0)
    runtime.logger.info(`${lead} is unavailable: ${moved} of its records moved to ${standIn.consumer}`);
  return moved;
}

/** Gives each record to those whom it is for, and moves on what a lead has left. Returns how many moved. */
export async function sort(host: Host): Promise<number> {
  const { store, settings } = host;
  for (const policy of allPolicies(settings)) await catchUp(store, policy);
  const { routes } = settings;
  if (!routes) return 0;
  let total = 0;
  // Not only today's leads: one that was taken out of `routes` may have left records behind.
  for (const lead of await store.read(consumersWithPending)) {
    if (lead !== routes.default) total += await relieve(host, lead, routes.fallbackAfterMs);
  }
  return total;
}

/** Tells whether each source worked. A record that failed is left alone for `pauseMs`. */
export async function markRead(host: Host, signal: AbortSignal, pauseMs = 0): Promise<boolean> {
  const { sources, consumers } = host.settings;
  const markers = [...consumers].filter(([, { markRead }]) => markRead).map(([name]) => name);
  const worked = await Promise.all(
    sources.map((source) => markConsumed(host, source, markers, { signal, pauseMs })),
  );
  return worked.every(Boolean);
}

/** Offers every due wake, waits for the receipts, and marks read. No receiver waits for another. */
export async function wakeOnce(host: Host, signal: AbortSignal): Promise<WakeEntry[]> {
  const wakes: WakeEntry[] = [];
  const onWake = (wake: WakeEntry): void => void wakes.push(wake);
  const wakeUp = async (consumer: string): Promise<void> => {
    const target = targetOf(host, consumer);
    if (target)
      await pumpOnce(host, target, { signal, onWake }).catch(logFailure(host, `waking ${consumer}`));
  };
  const { consumers, routes } = host.settings;
  await Promise.all([...consumers.keys()].map(wakeUp));
  if (signal.aborted) return wakes;
  // Only now: a lead gets its chance before its records move.
  const moved = await sort(host).catch(logFailure(host, "routing"));
  if (moved && routes) await wakeUp(routes.default);
  await markRead(host, signal).catch(logFailure(host, "marking read"));
  return wakes;
}
