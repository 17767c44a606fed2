import { type Cut, isoTime, type Lapse, type Receipt } from "@linear-inbox/core";
import type { Holders } from "../holders.js";
import { isOpenState, type WakeEntry } from "../reports/wake-entry.js";
import type { Wake } from "./wake.js";

// A wake's states, as pure functions. Each gives the same object if nothing changes.
//
//     offered ─► consumed | delivered | unavailable | uncertain
//     delivered ─► consumed | uncertain
//     uncertain ─► consumed | offered
//     offered, delivered, uncertain ─► stopped

/** Why a wake went back before its receiver was called. It may also just have been cut short. */
export interface NotCalled {
  lapsed?: { seq: number; reason: Lapse }[];
  blockers?: string[];
}

/** A receipt. One with `notCalled` is `unavailable`, and says nothing of the receiver. */
export type Said = Receipt & { notCalled?: NotCalled | undefined };

/** A receipt, and whose it is. */
export interface Answer {
  id: string;
  attempt: number;
  holder: string;
  receipt: Said;
  /** How many records the wake had at this attempt. A resumed wake gains newer ones. */
  recordCount?: number | undefined;
  /** The receiver was cut off and has not ended yet, so it still holds back its lane. */
  stillRunning?: boolean;
  /** This process ended the receiver. */
  wasCut?: boolean;
  /** Set if the reason allows the work to be resumed. */
  cut?: Cut | undefined;
  /** The work may go on where no signal reaches it. */
  goesOnElsewhere?: boolean;
  /** Set if a command failed or timed out: how many such failures in a row pause its consumer. */
  pauseAfter?: number;
}

export function holdsLane(wake: Wake): boolean {
  return isOpenState(wake.state) || wake.holder !== null || wake.tellAt !== null;
}

/** It is uncertain, and is neither retried nor resumed unless someone says so. */
export function isUndecided({ state, attempt, maxAttempts }: Wake): boolean {
  return state === "uncertain" && attempt >= maxAttempts;
}

/** An uncertain wake, with one more attempt if its work can be taken up again. Only crashes are counted. */
function afterCut(wake: Wake, cut: Cut | undefined): Wake {
  const resumesLeft = (wake.resumesLeft ?? -1) - (cut === "crash" ? 1 : 0);
  if (!cut || resumesLeft < 0) return { ...wake, cut: null };
  return { ...wake, cut, resumesLeft, maxAttempts: Math.max(wake.maxAttempts, wake.attempt + 1) };
}

/** For a wake whose receiver has outlasted its timeout, and may still be at work. */
function withoutResume(wake: Wake): Wake {
  return wake.state === "uncertain" && wake.cut ? { ...wake, cut: null, maxAttempts: wake.attempt } : wake;
}

/** The wake once it is known that its holder has no receiver at work on it. */
export function withoutHolder(wake: Wake, now: number): Wake {
  if (!isOpenState(wake.state)) return { ...wake, holder: null, tellAt: wake.tellAt || null };
  const error = "the process that offered it ended or froze";
  return afterCut({ ...wake, state: "uncertain", settledAt: now, holder: null, error }, "crash");
}

/** The wake as it stands now, whether or not that has been written. A live holder keeps the timeout itself. */
export function asOf(wake: Wake, holders: Pick<Holders, "hasLost" | "find">, now: number): Wake {
  if (wake.holder !== null) {
    if (!holders.hasLost(wake.holder, wake.deadline)) return wake;
    const lost = withoutHolder(wake, now);
    return holders.find(wake.holder)?.life === "alive" ? withoutResume(lost) : lost;
  }
  if (!holdsLane(wake) || now < wake.deadline) return wake;
  if (wake.state === "stopped") return { ...wake, tellAt: null };
  return {
    ...wake,
    state: "uncertain",
    settledAt: now,
    cut: null,
    error: "it was not finished within the timeout",
  };
}

export function afterAnswer(wake: Wake, answer: Answer, now: number): Wake {
  const { receipt } = answer;
  if (wake.holder !== answer.holder || wake.attempt !== answer.attempt) {
    const didAll = receipt.state === "consumed" && wake.seqs.length <= (answer.recordCount ?? Infinity);
    return didAll && wake.state !== "unavailable" && wake.state !== "stopped" ? afterAck(wake, now) : wake;
  }

  const holder = answer.stillRunning ? wake.holder : null;
  if (wake.state === "stopped") {
    if (answer.stillRunning) return wake;
    return {
      ...wake,
      holder,
      tellAt: answer.goesOnElsewhere ? now : null,
    };
  }
  // It was settled while its receiver ran.
  if (!isOpenState(wake.state))
    return holder === wake.holder ? wake : { ...(answer.cut ? wake : withoutResume(wake)), holder };
  if (receipt.state === "delivered") return { ...wake, state: "delivered", holder };
  const error = "error" in receipt ? receipt.error : undefined;
  const settled = { ...wake, state: receipt.state, error, settledAt: now, holder };
  if (receipt.state === "uncertain") return afterCut(settled, answer.cut);
  if (receipt.state !== "unavailable" || wake.attempt === 1) return settled;
  // An earlier attempt may have been taken, so the records must not go into another wake. The attempt is given back.
  return { ...settled, state: "uncertain", maxAttempts: wake.maxAttempts + 1 };
}

/** The wake once someone other than its current attempt says that it is done. */
export function afterAck(wake: Wake, now: number): Wake {
  if (wake.state === "consumed") return wake;
  // It stays stopped, but nobody is left to tell.
  if (wake.state === "stopped") return wake.tellAt === null ? wake : { ...wake, tellAt: null, holder: null };
  // A session has finished when it says so. A receiver that was called holds its lane until it ends.
  const holder = wake.state === "delivered" ? null : wake.holder;
  return { ...wake, state: "consumed", error: undefined, settledAt: now, holder };
}

/** A receiver at work holds the lane until it has ended, or has been told. */
export function afterStop(wake: Wake, reason: string, now: number): Wake {
  const tellAt = wake.holder === null ? now : 0;
  return {
    ...wake,
    state: "stopped",
    error: reason,
    settledAt: now,
    tellAt: wake.state === "delivered" ? tellAt : null,
  };
}

export function entryOf(wake: Wake): WakeEntry {
  const { id, consumer, lane, issue, state, attempt, maxAttempts, seqs, offeredAt, settledAt, error } = wake;
  return {
    id,
    position: wake.n,
    consumer,
    lane,
    ...(issue !== null && { issue }),
    ...(wake.turn !== null && { turn: wake.turn }),
    state,
    attempt,
    seqs,
    offeredAt: isoTime(offeredAt),
    ...(settledAt !== null && { settledAt: isoTime(settledAt) }),
    retrying: state === "uncertain" && attempt < maxAttempts,
    ...(state === "uncertain" && attempt < maxAttempts && wake.cut && { resuming: wake.cut }),
    ...(error !== undefined && { error }),
  };
}
