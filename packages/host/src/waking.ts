import { setMaxListeners } from "node:events";
import { repeat, SECOND } from "@linear-inbox/core";
import { sendDue, type Target, tellLaneEnds } from "@linear-inbox/dispatcher";
import { noteWaiting, rerouteToDefault, type WakeEntry } from "@linear-inbox/queue";
import type { StartOptions } from "./api.js";
import { type Host, logFailure } from "./host.js";
import { keepUpRepositories, startUpkeep } from "./repositories.js";
import { type Sending, startSending } from "./sending.js";
import { configuredTargets } from "./targets.js";

// What follows a poll: wakes, fallback and the outbox, once or for as long as the inbox is started.

const LANE_ENDS_MS = 10 * SECOND;

async function endLanes(host: Host, targets: readonly Target[], signal: AbortSignal): Promise<void> {
  for (const target of targets)
    await tellLaneEnds(host, target, signal).catch(logFailure(host, "ending lanes"));
}

/** Offers every due wake, waits for the receipts, and sends the outbox. */
export async function wakeOnce(host: Host, signal: AbortSignal): Promise<WakeEntry[]> {
  const { store, runtime, dispatcher } = host;
  const wakes: WakeEntry[] = [];
  const targets = configuredTargets(host);
  const onWake = (wake: WakeEntry): void => void wakes.push(wake);
  const isSubscribed = await store.read(async (tx) => tx.subscriptionsId !== "").catch(() => false);
  // Feedback shows while a receiver is at work, and not only once it has ended.
  const sending = targets().some(({ rules }) => rules.feedback.length > 0) && startSending(host);
  // Side by side, so that a silent remote holds up no wake.
  const upkeep = keepUpRepositories(host, signal).catch(logFailure(host, "the upkeep of repositories"));
  try {
    if (targets().length > 0) await dispatcher.serve({ mode: "once", targets, signal, onWake });
    // Only now: a lead gets its chance before its records move.
    const rerouted =
      isSubscribed &&
      !signal.aborted &&
      (await rerouteToDefault(store, runtime.logger).catch(logFailure(host, "routing")));
    const heirs = () => targets().filter(({ consumer }) => rerouted && consumer === rerouted.movedTo);
    if (heirs().length > 0) await dispatcher.serve({ mode: "once", targets: heirs, signal, onWake });
    if (isSubscribed && !signal.aborted)
      await noteWaiting(store).catch(logFailure(host, "noting what waits"));
    await endLanes(host, targets(), signal);
  } finally {
    await upkeep;
    if (sending) await sending.finish(signal);
  }
  if (!sending && !signal.aborted) await sendDue(host, host.settings.sources, signal);
  return wakes;
}

interface Waking {
  /** Starts what a reload has made necessary. */
  reconcile(): void;
  /** For a process that does not watch the outbox, since its own config queues nothing. */
  afterRun(): void;
  /** Starts no further wake, and resolves when the receivers at work have ended. The outbox is still sent. */
  drain(): Promise<unknown>;
  stop(): Promise<unknown>;
}

/** Nothing runs until the config has a receiver, routes or something to write. */
export function startWaking(host: Host, { wake, onWake }: StartOptions): Waking {
  const stopping = new AbortController();
  const { signal } = stopping;
  setMaxListeners(0, signal);
  const targets = wake === false ? () => [] : configuredTargets(host);
  let serving: Promise<unknown> | undefined;
  let sending: Sending | undefined;
  let stopEnding: (() => Promise<void>) | undefined;
  let endUpkeep: (() => Promise<void>) | undefined;
  let sendingOnce: Promise<unknown> | undefined;

  function reconcile(): void {
    if (signal.aborted) return;
    const { consumers, routes } = host.settings;
    if (routes || [...consumers.values()].some(({ wake }) => wake))
      serving ??= host.dispatcher
        .serve({ mode: "continuous", targets, signal, onWake })
        .catch(logFailure(host, "waking"));
    if ([...consumers.values()].some(({ markRead, wake }) => markRead || wake?.rules.feedback.length))
      sending ??= startSending(host);
    if (wake !== false && [...consumers.values()].some(({ wake }) => wake?.repository))
      endUpkeep ??= startUpkeep(host, signal);
    if (targets().some(({ receiver }) => receiver.onLaneEnd))
      stopEnding ??= repeat(host.runtime.clock, LANE_ENDS_MS, () => endLanes(host, targets(), signal));
  }

  reconcile();
  return {
    reconcile,
    afterRun() {
      if (sending || signal.aborted) return;
      sendingOnce ??= sendDue(host, host.settings.sources, signal, { retryFailed: false }).finally(() => {
        sendingOnce = undefined;
      });
    },
    async drain() {
      stopping.abort();
      await Promise.all([serving, stopEnding?.(), endUpkeep?.()]);
    },
    stop: () => Promise.all([sending?.finish(signal), sendingOnce]),
  };
}
