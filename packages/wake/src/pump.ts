import { InboxError, messageOf, Notifier, type WakeEntry } from "@linear-inbox/core";
import {
  LEASE_MS,
  LOOK_AGAIN_MS,
  RENEW_MS,
  receiverState,
  type Tx,
  updateReceiver,
} from "@linear-inbox/store";
import { deliver, type Waker } from "./deliver.js";
import { nextOffer, type Offer } from "./offer.js";
import type { WakingPolicy } from "./policy.js";
import type { Receiver } from "./receivers/receiver.js";

export interface Target {
  policy: WakingPolicy;
  receiver: Receiver;
}

async function stayAttached(tx: Tx, consumer: string): Promise<void> {
  const { attachedUntil } = await receiverState(tx, consumer);
  if (Math.abs(tx.now + LEASE_MS - (attachedUntil ?? 0)) < RENEW_MS) return;
  await updateReceiver(tx, consumer, { attachedUntil: tx.now + LEASE_MS, seenAt: tx.now });
}

export async function detach({ store, runtime }: Waker, consumer: string): Promise<void> {
  await store
    .write((tx) => updateReceiver(tx, consumer, { attachedUntil: null }))
    .catch((error) => runtime.logger.debug(messageOf(error)));
}

/**
 * Waits until a wake is due, or the signal aborts. `current` is asked anew each time, so a reload
 * applies at once. A receiver that has just `arrived` need not sit out an earlier one's backoff.
 */
export async function awaitOffer<T extends { policy: WakingPolicy }>(
  { store, runtime }: Waker,
  current: () => T | undefined,
  { signal, arrived }: { signal: AbortSignal; arrived: boolean },
): Promise<{ offer: Offer; target: T } | undefined> {
  const notifier = new Notifier();
  const unwatch = store.watch(notifier.notify);
  let lastFault: string | undefined;
  try {
    while (!signal.aborted) {
      const target = current();
      let waitMs = LOOK_AGAIN_MS;
      try {
        const next =
          target &&
          (await store.write(async (tx) => {
            await stayAttached(tx, target.policy.consumer);
            return nextOffer(tx, target.policy, { backoff: arrived });
          }));
        if (next && "wake" in next) return { offer: next, target };
        waitMs = Math.min(waitMs, next?.waitMs ?? waitMs);
        lastFault = undefined;
      } catch (error) {
        if (error instanceof InboxError && error.code === "usage") throw error;
        if (messageOf(error) !== lastFault)
          runtime.logger.warn(`no wake can be offered: ${messageOf(error)}`);
        lastFault = messageOf(error);
      }
      await notifier.wait(runtime.clock, waitMs, signal);
    }
    return undefined;
  } finally {
    unwatch();
  }
}

interface PumpOptions {
  signal: AbortSignal;
  onWake(wake: WakeEntry): void;
}

/** Offers one consumer's wakes as they fall due, one at a time, until the signal aborts. */
export async function pump(
  waker: Waker,
  consumer: string,
  current: () => Target | undefined,
  { signal, onWake }: PumpOptions,
): Promise<void> {
  for (let arrived = true; ; arrived = false) {
    const due = await awaitOffer(waker, current, { signal, arrived });
    if (!due) return detach(waker, consumer);
    const { receiver, policy } = due.target;
    const entry = await deliver(waker, due.offer, { receiver, rules: policy.wake, stop: signal });
    if (entry) onWake(entry);
  }
}

/** The one-shot form: offers wakes until none is left or the receiver is unavailable. */
export async function pumpOnce(
  waker: Waker,
  { policy, receiver }: Target,
  options: PumpOptions,
): Promise<void> {
  const { signal, onWake } = options;
  let haste = { window: true, backoff: true };
  let offered = false;
  while (!signal.aborted) {
    const next = await waker.store.write((tx) => nextOffer(tx, policy, haste));
    if (!("wake" in next)) {
      if (next.waitMs === 0) continue;
      break;
    }
    offered = true;
    haste = { window: true, backoff: false };
    const entry = await deliver(waker, next, { receiver, rules: policy.wake, stop: signal });
    if (entry) onWake(entry);
    if (entry?.state === "unavailable") break;
  }
  if (offered) await detach(waker, policy.consumer);
}
