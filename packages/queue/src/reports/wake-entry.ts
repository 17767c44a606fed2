import { type Cut, MINUTE, type WakeState } from "@linear-inbox/core";

/** A request that has waited this long for a receiver that cannot take it is reported as stuck. */
export const STALLED_AFTER_MS = 5 * MINUTE;

/** A wake is open until it has a final receipt. */
export function isOpenState(state: WakeState): boolean {
  return state === "offered" || state === "delivered";
}

/** A line of the wake log. */
export interface WakeEntry {
  id: string;
  /** Its place in the log. A newer wake has a higher one. */
  position: number;
  consumer: string;
  /** Its lane's key. */
  lane: string;
  /** The identifier of the issue, if it is about just one. */
  issue?: string;
  /** The identifiers of its issues, if it has no `issue`. Only `wakes` and `describeWake` give them. */
  issues?: string[];
  /** Counts the wakes that its lane has taken, from 1. */
  turn?: number;
  state: WakeState;
  /** Counts its offers, from 1. */
  attempt: number;
  /** Its records, as they were numbered when it was first offered. */
  seqs: number[];
  offeredAt: string;
  settledAt?: string;
  /** Whether it will be offered again under the same id. */
  retrying: boolean;
  /** Why it was cut short, if that next attempt takes up its work. */
  resuming?: Cut;
  /** Why it failed. On a stopped wake it is the reason for the stop, and no fault. */
  error?: string;
}

/** How a wake stood when someone looked at it. A `WakeEntry` will do. */
export type SeenWake = Pick<WakeEntry, "id" | "state" | "attempt" | "retrying">;
