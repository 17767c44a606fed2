import { isoTime, type WakeEntry } from "@linear-inbox/core";
import { isLive, type Wake } from "@linear-inbox/store";

/** What a receiver made of a wake. */
export type Receipt =
  { state: "consumed" | "delivered" } | { state: "unavailable" | "uncertain"; error: string };

const isOpen = ({ state }: Wake): boolean => state === "offered" || state === "delivered";

/** The wake as it stands at `now`: an open one is uncertain once its caller has gone or its time is up. */
export function asOf(wake: Wake, now: number): Wake {
  if (!isOpen(wake)) return wake;
  const abandoned = wake.leaseUntil !== null && !isLive(wake.leaseUntil, now);
  if (!abandoned && now < wake.deadline) return wake;
  const error = abandoned
    ? "the process that offered it ended or froze"
    : "it was not finished within the timeout";
  return { ...wake, state: "uncertain", settledAt: now, leaseUntil: null, error };
}

/**
 * The wake after a receipt for one of its attempts; the same object if that changes nothing.
 *
 *     offered ─► consumed | delivered | unavailable | uncertain
 *     delivered ─► consumed | uncertain
 *     uncertain ─► consumed
 */
export function afterReceipt(wake: Wake, receipt: Receipt, attempt: number, now: number): Wake {
  const error = "error" in receipt ? receipt.error : undefined;
  const settled = { ...wake, state: receipt.state, error, settledAt: now, leaseUntil: null };
  // It was settled while its receiver ran, and now that has ended.
  if (wake.state === "consumed" && wake.leaseUntil !== null && attempt === wake.attempt)
    return { ...wake, leaseUntil: null };
  if (wake.state === "consumed" || wake.state === "unavailable") return wake;
  if (receipt.state === "consumed") return attempt === wake.attempt ? settled : afterAck(wake, now);
  if (attempt !== wake.attempt || !isOpen(wake)) return wake;
  if (receipt.state === "uncertain") return settled;
  if (wake.state === "delivered") return wake;
  if (receipt.state === "delivered") return { ...settled, settledAt: null };
  // An earlier attempt may have been taken, so the records must not go into another wake. The attempt is given back.
  return attempt === 1 ? settled : { ...settled, state: "uncertain", maxAttempts: wake.maxAttempts + 1 };
}

/** The wake once someone other than its current attempt says that it is done. */
export function afterAck(wake: Wake, now: number): Wake {
  if (wake.state === "consumed") return wake;
  // A receiver that still runs keeps its lease, and holds back the next wake.
  const leaseUntil = wake.state === "offered" ? wake.leaseUntil : null;
  return { ...wake, state: "consumed", error: undefined, settledAt: now, leaseUntil };
}

export function entryOf(stored: Wake, now: number): WakeEntry {
  const { id, consumer, state, attempt, maxAttempts, seqs, offeredAt, settledAt, error } = asOf(stored, now);
  return {
    id,
    consumer,
    state,
    attempt,
    seqs,
    offeredAt: isoTime(offeredAt),
    ...(settledAt !== null && { settledAt: isoTime(settledAt) }),
    retrying: state === "uncertain" && attempt < maxAttempts,
    ...(error !== undefined && { error }),
  };
}
