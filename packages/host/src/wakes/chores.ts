import type { WakeEntry } from "@linear-inbox/core";
import { catchUp, fallBack, markConsumed, pumpOnce } from "@linear-inbox/wake";
import { type Host, logFailure } from "../host.js";
import { allPolicies, targetOf } from "./policies.js";

// The work that follows a poll, each piece in its one-shot form.

/** Gives each record to those whom it is for, and moves on what a lead has left. Returns how many moved. */
export async function sort(host: Host): Promise<number> {
  const { store, settings, runtime } = host;
  const policies = allPolicies(settings);
  for (const policy of policies) await catchUp(store, policy);

  const { routes } = settings;
  const standIn = policies.find(({ consumer }) => consumer === routes?.default);
  if (!routes || !standIn) return 0;
  let total = 0;
  for (const lead of policies) {
    if (!routes.leads.includes(lead.consumer)) continue;
    // Not by its target, which a process that lacks the receiver's secret does not have.
    const receiver = settings.consumers.get(lead.consumer)?.receiver;
    const called = receiver !== undefined && receiver !== "mcp";
    const moved = await store.write((tx) =>
      fallBack(tx, { lead, called, standIn, afterMs: routes.fallbackAfterMs }),
    );
    if (moved > 0)
      runtime.logger.info(
        `${lead.consumer} is unavailable: ${moved} of its records moved to ${routes.default}`,
      );
    total += moved;
  }
  return total;
}

/** Tells whether all of it worked. */
export async function markRead(host: Host, signal: AbortSignal): Promise<boolean> {
  const { sources, consumers } = host.settings;
  const markers = [...consumers].filter(([, { markRead }]) => markRead).map(([name]) => name);
  const worked = await Promise.all(sources.map((source) => markConsumed(host, source, markers, signal)));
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
