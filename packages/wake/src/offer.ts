import { randomBytes } from "node:crypto";
import { type InboxRecord, SECOND } from "@linear-inbox/core";
import {
  insertWake,
  isBeingCalled,
  LEASE_MS,
  nextRetry,
  pendingDeliveries,
  putInWake,
  receiverState,
  recordsAt,
  seqsInWake,
  type Tx,
  updateWake,
  type Wake,
} from "@linear-inbox/store";
import { guardLoops } from "./loop-guard.js";
import type { WakingPolicy } from "./policy.js";
import { scan } from "./scan.js";
import { MAX_REFUSAL_WAIT_MS, stillOpen } from "./settle.js";

/** A wake that is committed as offered. Whoever gets one must call the receiver, or it becomes uncertain. */
export interface Offer {
  wake: Wake;
  records: InboxRecord[];
}

/** How long until there may be one, if nothing else happens. */
interface NoOffer {
  waitMs: number;
}

/** Which waits to skip. */
interface Haste {
  /** The coalescing window, and the pause before a retry. */
  window?: boolean;
  /** The backoff after `unavailable`. */
  backoff?: boolean;
}

const NOTHING: NoOffer = { waitMs: Number.POSITIVE_INFINITY };
const RETRY_PAUSE_MS = SECOND;

/** What is left of a wait of at most `ms`. One that ends further ahead was set before the clock jumped back. */
function left(until: number, ms: number, now: number): number {
  return until > now && until <= now + ms ? until - now : 0;
}

function asOffered(tx: Tx, { wake }: WakingPolicy) {
  const times = { offeredAt: tx.now, leaseUntil: tx.now + LEASE_MS, deadline: tx.now + wake.timeoutMs };
  return { state: "offered" as const, ...times, settledAt: null, error: undefined };
}

async function offerAgain(tx: Tx, policy: WakingPolicy, haste: Haste): Promise<Offer | NoOffer> {
  const last = await nextRetry(tx, policy.consumer);
  if (!last) return NOTHING;
  const waitMs = haste.window ? 0 : left((last.settledAt ?? 0) + RETRY_PAUSE_MS, RETRY_PAUSE_MS, tx.now);
  if (waitMs > 0) return { waitMs };
  const records = await recordsAt(tx, await seqsInWake(tx, last.id));
  if (records.length === 0) {
    await updateWake(tx, { ...last, maxAttempts: last.attempt, error: "its records were purged" });
    return { waitMs: 0 };
  }
  const wake = { ...last, ...asOffered(tx, policy), attempt: last.attempt + 1 };
  await updateWake(tx, wake);
  return { wake, records };
}

async function offerPending(tx: Tx, policy: WakingPolicy, haste: Haste): Promise<Offer | NoOffer> {
  const { consumer, wake: rules } = policy;
  const pending = await pendingDeliveries(tx, consumer, rules.maxRecords);
  if (pending.length === 0) return NOTHING;
  let length = 0;
  const seqs = pending
    .filter((delivery, at) => {
      length += delivery.length;
      return at === 0 || length <= rules.maxLength;
    })
    .map(({ seq }) => seq);
  const isFull = seqs.length < pending.length || seqs.length === rules.maxRecords;
  const first = Math.min(...pending.map(({ since }) => since));
  const waitMs = haste.window || isFull ? 0 : left(first + rules.coalesceMs, rules.coalesceMs, tx.now);
  if (waitMs > 0) return { waitMs };

  const id = `wake_${randomBytes(8).toString("hex")}`;
  const wake = { id, consumer, seqs, attempt: 1, maxAttempts: rules.maxAttempts, ...asOffered(tx, policy) };
  await insertWake(tx, wake);
  await putInWake(tx, consumer, seqs, id);
  return { wake, records: await recordsAt(tx, seqs) };
}

/** Opens the consumer's next wake, if one is due. In one transaction, so no two processes get the same. */
export async function nextOffer(tx: Tx, policy: WakingPolicy, haste: Haste): Promise<Offer | NoOffer> {
  if (!(await scan(tx, policy))) return { waitMs: 0 };
  if ((await stillOpen(tx, policy.consumer)) || !policy.wake.following) return NOTHING;
  if (await isBeingCalled(tx, policy.consumer)) return NOTHING;
  const { retryAt } = await receiverState(tx, policy.consumer);
  const backoffMs = haste.backoff ? 0 : left(retryAt ?? 0, MAX_REFUSAL_WAIT_MS, tx.now);
  if (backoffMs > 0) return { waitMs: backoffMs };

  const again = await offerAgain(tx, policy, haste);
  if ("wake" in again) return again;
  const seqBefore = tx.lastSeq;
  await guardLoops(tx, policy);
  if (tx.lastSeq > seqBefore) await scan(tx, policy);
  const fresh = await offerPending(tx, policy, haste);
  return "wake" in fresh ? fresh : { waitMs: Math.min(again.waitMs, fresh.waitMs) };
}
