import type { Fault } from "./errors.js";

type RunOutcome = "baseline" | "ok" | "failed" | "backing-off" | "busy";

/** A period whose events were left out in the last week, and are not imported yet. */
export interface SkippedPeriod {
  from: string;
  to: string;
  /** The `since` of a sync that imports it now. */
  since: string;
  /** That sync, as a command. */
  command: string;
}

export interface RunResult {
  source: string;
  /**
   * - `baseline`: a starting point was marked, as on the first run
   * - `ok`: the poll finished
   * - `failed`: see `error`. Batches that were stored before it stay
   * - `backing-off`: not tried before `retryAt`, because of an earlier failure
   * - `busy`: another process is polling this source
   */
  outcome: RunOutcome;
  /** Events that the source reported, kept or not. */
  fetched: number;
  /** New records, notices among them. */
  stored: number;
  /** Events that a rule left out. */
  dropped: number;
  /** The summaries of the notices that this run stored. */
  notices: string[];
  /** The source's, after this run. */
  health: Health;
  /** Why it failed, or on `backing-off` the failure that caused the wait. */
  error?: Fault;
  /** When the backoff ends. */
  retryAt?: string;
  /** Oldest first, from this run or an earlier one. Absent if there is none. */
  skipped?: SkippedPeriod[];
  /** With `assigned`: how many of the stored records are adopted issues. */
  adopted?: number;
  /** On a baseline, if a consumer has a wake: how many issues `assigned` would adopt. With `capped`, at least. */
  adoptable?: { count: number; capped: boolean };
}

/** `degraded` after 2 failures in a row, `failing` after 5, or after 2 if the key was refused. */
export type Health = "healthy" | "degraded" | "failing";

/** Each kind of write in the outbox, as messages name it. */
export const WRITE_NAMES = {
  read: "read mark",
  seen: "reaction",
  start: "move to started",
  reply: "reply",
  failure: "failure comment",
  link: "link",
  move: "move",
} as const;

export type WriteKind = keyof typeof WRITE_NAMES;

export const COMMENT_KINDS: readonly WriteKind[] = ["reply", "failure"];
/** What a wake ends with. When one is refused it is kept, and sent again once the cause may have gone. */
export const KEPT_KINDS: readonly WriteKind[] = [...COMMENT_KINDS, "link", "move"];

export type ReceiverKind = "function" | "command" | "http" | "mcp";

/** A wake is `offered` until it has one of the four receipts, or is stopped. */
export const WAKE_STATES = [
  "offered",
  "delivered",
  "consumed",
  "unavailable",
  "uncertain",
  "stopped",
] as const;
/**
 * - `offered`: stored, and the receiver has not answered yet
 * - `delivered`: the receiver is still at work, and the lane waits until the wake is acknowledged
 * - `consumed`: done, and its records are acknowledged
 * - `unavailable`: the receiver did nothing, so its records go into a new wake
 * - `uncertain`: the work may or may not have been done. Newer records still wake the receiver
 * - `stopped`: its work was stopped. It is never retried or marked read
 */
export type WakeState = (typeof WAKE_STATES)[number];
