import { InboxError, SECOND, type WakeEntry } from "@linear-inbox/core";
import {
  findWake,
  finishDeliveries,
  openWake,
  receiverState,
  rewindDeliveries,
  seqsInWake,
  type Tx,
  updateReceiver,
  updateWake,
  type Wake,
} from "@linear-inbox/store";
import { afterAck, afterReceipt, asOf, entryOf, type Receipt } from "./receipt.js";

export const MAX_REFUSAL_WAIT_MS = 30 * SECOND;

/** Stores a wake's new state, and does to its records what that state means. */
async function save(tx: Tx, before: Wake, after: Wake): Promise<Wake> {
  if (after === before) return before;
  await updateWake(tx, after);
  if (after.state === "unavailable") await rewindDeliveries(tx, after.id);
  if (after.state === "consumed" && before.state !== "consumed") {
    await finishDeliveries(tx, after.id);
    await updateReceiver(tx, after.consumer, { consumedAt: tx.now, seenAt: tx.now });
  }
  tx.news = true;
  return after;
}

async function noteAnswer(tx: Tx, consumer: string, receipt: Receipt): Promise<void> {
  if (receipt.state !== "unavailable") {
    return updateReceiver(tx, consumer, {
      seenAt: tx.now,
      unavailableSince: null,
      refusals: 0,
      retryAt: null,
    });
  }
  const { unavailableSince, refusals } = await receiverState(tx, consumer);
  await updateReceiver(tx, consumer, {
    unavailableSince: unavailableSince ?? tx.now,
    refusals: refusals + 1,
    retryAt: tx.now + Math.min(SECOND * 2 ** refusals, MAX_REFUSAL_WAIT_MS),
  });
}

/** Records a receiver's answer. Undefined if the consumer has been removed meanwhile. */
export async function settle(tx: Tx, offered: Wake, receipt: Receipt): Promise<WakeEntry | undefined> {
  const wake = await findWake(tx, offered.id);
  if (!wake) return undefined;
  await noteAnswer(tx, wake.consumer, receipt);
  return entryOf(await save(tx, wake, afterReceipt(wake, receipt, offered.attempt, tx.now)), tx.now);
}

/** The consumer's wake that is still open, after one whose caller has gone is marked uncertain. */
export async function stillOpen(tx: Tx, consumer: string): Promise<Wake | undefined> {
  const wake = await openWake(tx, consumer);
  return wake && (await save(tx, wake, asOf(wake, tx.now))) === wake ? wake : undefined;
}

async function named(tx: Tx, id: string): Promise<Wake> {
  const wake = await findWake(tx, id.trim());
  if (wake) return save(tx, wake, asOf(wake, tx.now));
  throw new InboxError("usage", `there is no wake ${JSON.stringify(id.slice(0, 100))}`, {
    fix: "`linear-inbox wakes` lists them.",
  });
}

export async function ackWake(tx: Tx, id: string, consumer?: string): Promise<WakeEntry> {
  const wake = await named(tx, id);
  if (consumer !== undefined && consumer !== wake.consumer) {
    throw new InboxError("usage", `wake ${wake.id} is for ${wake.consumer}, not ${consumer}`, {
      fix: "Give the id of a wake that this consumer took.",
    });
  }
  if (wake.state === "unavailable") {
    throw new InboxError("usage", `wake ${wake.id} was never taken`, {
      fix: "Its records are offered again in a new wake. `linear-inbox read --ack --consumer NAME` takes them instead.",
    });
  }
  return entryOf(await save(tx, wake, afterAck(wake, tx.now)), tx.now);
}

/** Allows an uncertain wake one more attempt. */
export async function retryWake(tx: Tx, id: string): Promise<WakeEntry> {
  const wake = await named(tx, id);
  if (wake.state !== "uncertain") {
    throw new InboxError("usage", `wake ${wake.id} is ${wake.state}`, {
      fix: "Only an uncertain wake can be retried.",
    });
  }
  if ((await seqsInWake(tx, wake.id)).length === 0) {
    throw new InboxError("usage", `the records of wake ${wake.id} were purged`, {
      fix: "Acknowledge it instead.",
    });
  }
  const maxAttempts = Math.max(wake.maxAttempts, wake.attempt + 1);
  return entryOf(await save(tx, wake, { ...wake, maxAttempts }), tx.now);
}
