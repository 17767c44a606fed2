import {
  formatDuration,
  messageOf,
  type Runtime,
  repeat,
  SECOND,
  sleep,
  type WakeEntry,
} from "@linear-inbox/core";
import {
  findWake,
  LEASE_MS,
  RENEW_MS,
  type Store,
  type Tx,
  updateReceiver,
  updateWake,
} from "@linear-inbox/store";
import type { Offer } from "./offer.js";
import type { WakeRules } from "./policy.js";
import { promptOf } from "./prompt.js";
import type { Receipt } from "./receipt.js";
import type { Receiver, WakePayload } from "./receivers/receiver.js";
import { settle } from "./settle.js";

/** What every part of waking needs. */
export interface Waker {
  store: Store;
  runtime: Runtime;
  /** Takes secrets out of what a receiver said, before it is stored. */
  redact(text: string): string;
}

const SAVE_TRIES = 5;
const MAX_ERROR_LENGTH = 1000;

export function payloadOf({ wake: { id, consumer, attempt }, records }: Offer): WakePayload {
  return { id, consumer, attempt, records, prompt: promptOf(id, attempt, records) };
}

/** Tells whether this attempt still holds back the next wake. */
export async function renew(tx: Tx, { wake: offered }: Offer): Promise<boolean> {
  const wake = await findWake(tx, offered.id);
  const open = wake?.attempt === offered.attempt && (wake.state === "delivered" || wake.leaseUntil !== null);
  if (!open) return false;
  if (wake.leaseUntil !== null && Math.abs(tx.now + LEASE_MS - wake.leaseUntil) < SECOND) return true;
  await updateWake(tx, { ...wake, leaseUntil: tx.now + LEASE_MS });
  await updateReceiver(tx, wake.consumer, { seenAt: tx.now, attachedUntil: tx.now + LEASE_MS });
  return true;
}

/** If the receipt cannot be stored, the lease runs out and the wake is uncertain, which loses nothing. */
export async function saveReceipt(
  waker: Waker,
  { wake }: Offer,
  given: Receipt,
): Promise<WakeEntry | undefined> {
  const { store, runtime } = waker;
  const receipt =
    "error" in given ? { ...given, error: waker.redact(given.error).slice(0, MAX_ERROR_LENGTH) } : given;
  for (let tries = 1; ; tries++) {
    try {
      return await store.write((tx) => settle(tx, wake, receipt));
    } catch (error) {
      runtime.logger.warn(`the receipt of ${wake.id} was not stored: ${messageOf(error)}`);
      if (tries === SAVE_TRIES) return undefined;
      await sleep(runtime.clock, SECOND);
    }
  }
}

/** Calls the receiver and stores its receipt. After `stop`, the receiver has the grace period to finish. */
export async function deliver(
  waker: Waker,
  offer: Offer,
  { receiver, rules, stop }: { receiver: Receiver; rules: WakeRules; stop: AbortSignal },
): Promise<WakeEntry | undefined> {
  const { clock, logger } = waker.runtime;
  const cutting = new AbortController();
  const cutAfter = (ms: number, why: string) => clock.setTimer(() => cutting.abort(new Error(why)), ms);
  const timers = [cutAfter(rules.timeoutMs, `it was not finished within ${formatDuration(rules.timeoutMs)}`)];
  const onStop = (): void => void timers.push(cutAfter(rules.graceMs, "it was cut short by a shutdown"));
  if (stop.aborted) onStop();
  else stop.addEventListener("abort", onStop);
  const stopRenewing = repeat(clock, RENEW_MS, async () => {
    await waker.store.write((tx) => renew(tx, offer)).catch((error) => logger.debug(messageOf(error)));
  });

  const answer = await receiver(payloadOf(offer), cutting.signal).catch(
    (error): Receipt => ({ state: "uncertain", error: messageOf(error) }),
  );
  for (const cancel of timers) cancel();
  stop.removeEventListener("abort", onStop);
  await stopRenewing();
  // A command may well exit 0 when it is told to end.
  const { aborted, reason } = cutting.signal;
  return saveReceipt(waker, offer, aborted ? { state: "uncertain", error: messageOf(reason) } : answer);
}
