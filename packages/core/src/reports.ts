import type { LiveState } from "./abilities.js";
import { MINUTE } from "./duration.js";
import type { Fault } from "./errors.js";
import type { Receipt } from "./receiver.js";
import type { InboxRecord } from "./record.js";
import type { Drop } from "./rules.js";
import type { Finding, Quota } from "./source.js";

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
  outcome: RunOutcome;
  /** Events that the source reported, kept or not. */
  fetched: number;
  /** New records, notices among them. */
  stored: number;
  /** Events that a rule left out. */
  dropped: number;
  /** The summaries of the notices that this run stored. */
  notices: string[];
  health: Health;
  /** Why it failed, or on `backing-off` the failure that caused the wait. */
  error?: Fault;
  /** When the backoff ends. */
  retryAt?: string;
  /** Oldest first, from this run or an earlier one. Absent if there is none. */
  skipped?: SkippedPeriod[];
}

export interface RunProgress {
  source: string;
  fetched: number;
  stored: number;
  total?: number;
}

/** A line of the run log. */
export interface RunEntry {
  id: number;
  source: string;
  outcome: Exclude<RunOutcome, "backing-off"> | "running";
  startedAt: string;
  finishedAt?: string;
  fetched: number;
  stored: number;
  dropped: number;
  error?: Fault;
}

/** `degraded` after 2 failures in a row, `failing` after 5, or after 2 if the key was refused. */
export type Health = "healthy" | "degraded" | "failing";

export interface SourceHealth {
  name: string;
  health: Health;
  /** Failed runs in a row. */
  failures: number;
  /** Whether some process is polling it now. */
  running: boolean;
  lastRunAt?: string;
  lastSuccessAt?: string;
  lastError?: Fault;
  /** When the backoff ends. */
  retryAt?: string;
  quota?: Omit<Quota, "cost">;
  /** Oldest first. Absent if there is none. */
  skipped?: SkippedPeriod[];
  /** The state of its push connection, as last seen. */
  live?: LiveState & { at: string };
}

/** A wake that holds its lane. One that is stopped or settled does so until its receiver has ended. */
export interface RunningWake {
  id: string;
  lane: string;
  issue?: string;
  turn: number;
  state: WakeState;
  attempt: number;
  /** When its latest attempt was offered. */
  since: string;
  /** What frees the lane: the receiver's end, an acknowledgement, or word of the stop reaching whoever has it. */
  awaits: "end" | "ack" | "stop-message";
  /** The process that has it sends no heartbeat: it is frozen, or out of reach. */
  silent?: true;
}

/** A request that has waited this long for a receiver that cannot take it is reported as stuck. */
export const STALLED_AFTER_MS = 5 * MINUTE;

/** Why a lane with work has no wake for it yet. `ready` is for no reason: it goes next. */
export const QUEUE_REASONS = [
  "following-off",
  "open-wake",
  "stopping",
  "paused",
  "backoff",
  "concurrency",
  "no-receiver",
  "retry",
  "coalescing",
  "ready",
] as const;
export type QueueReason = (typeof QUEUE_REASONS)[number];

export interface QueuedLane {
  lane: string;
  issue?: string;
  reason: QueueReason;
  /** The lane's own wake that it waits for. */
  behind?: string;
  /** When its oldest waiting record arrived. */
  since?: string;
}

/** An issue whose records the loop guard holds. */
export interface HeldIssue {
  /** Its identifier. */
  issue: string;
  issueId: string;
  records: number;
  /** The `seq` of the oldest of them, and when that arrived. */
  firstSeq: number;
  since: string;
}

export interface QueueStatus {
  /** Lanes with a record or a retry that waits. */
  lanes: number;
  /** There are more than `lanes`, which stops at about 1,000. */
  capped: boolean;
  reasons: Partial<Record<QueueReason, number>>;
  /** Those behind a wake of their own, and then the first ten of the rest, in the order that they go. */
  first: QueuedLane[];
}

/** Each kind of write in the outbox, as messages name it. */
export const WRITE_NAMES = {
  read: "read mark",
  seen: "reaction",
  start: "move to started",
  reply: "reply",
  failure: "failure comment",
} as const;

export type WriteKind = keyof typeof WRITE_NAMES;

export interface FailedWrite {
  kind: WriteKind;
  /** The record that it is about. */
  seq: number;
  wake?: string;
  /** Whether it is given up. */
  refused: boolean;
  queuedAt: string;
  error: Fault;
}

export interface ConsumerStatus {
  name: string;
  /** Named in the config. Such a consumer always holds records back from retention. */
  configured: boolean;
  unread: number;
  /** There are more than `unread`, which stops at 10,000. */
  unreadCapped: boolean;
  /** When the oldest unread record was stored. */
  oldestUnreadAt?: string;
  /** Records removed before it acknowledged them. Reset by its next acknowledgement. */
  missed: number;
  /** What the config wakes. */
  receiver?: ReceiverKind;
  /** False if the config has paused its wakes. */
  following: boolean;
  /** Records that wait for a wake or a read. Counted only for a consumer with a policy. */
  waiting: number;
  /** Records that the loop guard holds. */
  held: number;
  /** The 20 issues that it has held longest. */
  heldIssues: HeldIssue[];
  /** Wakes that may or may not have been dealt with. */
  uncertain: number;
  /** The oldest wake that has no final receipt. */
  openWake?: string;
  /** The most wakes that it has at once. */
  concurrency: number;
  /** Oldest first. */
  running: RunningWake[];
  queued: QueueStatus;
  /** Set while its command keeps failing, or has said when it can work again. `cause` is the last failure. */
  pause?: { since: string; cause: string; nextTryAt: string };
  /** Set while its receiver does not take wakes. */
  unavailable?: { since: string; error?: string };
  /** Consumed records that are still to be marked read. */
  marksDue: number;
  /** Its newest 20 writes to a source that were refused, or have failed and are tried again. */
  failedWrites: FailedWrite[];
  /** What needs attention, each with its fix. `about` names the field above that a finding repeats. */
  findings: (Finding & { about?: "uncertain" | "held" | "pause" | "following" })[];
  /** Whether some process is waiting to take its records now. */
  attached: boolean;
  lastSeenAt: string;
  lastConsumedAt?: string;
  /** The last acknowledged `seq` of each source. */
  cursors: Record<string, number>;
}

export interface ReadResult<Data = unknown> {
  /** Oldest first. */
  records: InboxRecord<Data>[];
  /** What is unread after this call, so it counts `records` unless they were acknowledged. */
  unread: number;
  unreadCapped: boolean;
  /** Records removed before this consumer acknowledged them. */
  missed: number;
  /** How to acknowledge `records`. Absent if there are none, or they were acknowledged. */
  ack?: { seq: number; consumer: string; source?: string };
}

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
export type WakeState = (typeof WAKE_STATES)[number];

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
  /** Counts the wakes that its lane has taken, from 1. */
  turn?: number;
  state: WakeState;
  attempt: number;
  /** Its records, as they were numbered when it was first offered. */
  seqs: number[];
  offeredAt: string;
  settledAt?: string;
  /** Whether it will be offered again under the same id. */
  retrying: boolean;
  /** Why it failed, or was stopped. */
  error?: string;
}

/** How a wake stood when someone looked at it. A `WakeEntry` will do. */
export type SeenWake = Pick<WakeEntry, "id" | "state" | "attempt" | "retrying">;

/** What the inbox has written, or is to write, to the source about a wake or one of its records. */
export interface WakeWrite {
  kind: WriteKind;
  /** The record that it is about. */
  seq: number;
  state: "due" | "sent" | "refused";
  queuedAt: string;
  /** When it was sent or given up. */
  doneAt?: string;
  /** What a comment says. */
  text?: string;
  /** Why its last try failed. */
  error?: Fault;
}

export interface WakeAttempt {
  attempt: number;
  state: WakeState;
  offeredAt: string;
  endedAt?: string;
  error?: string;
  /** The end of what a command printed, without secrets or terminal codes. */
  output?: NonNullable<Receipt["output"]>;
}

export interface WakeDetails<Data = unknown> {
  wake: WakeEntry;
  /** Those that are still stored, oldest first. */
  records: InboxRecord<Data>[];
  /** Oldest first. */
  attempts: WakeAttempt[];
  /** Oldest first. A write is kept for as long as its record. */
  writes: WakeWrite[];
  /** The receiver's answer, if the source has refused it or has not taken it yet. */
  unsentReply?: string;
}

/** What became of an event that made no new record, or of a webhook request. It holds none of the event's text. */
export interface DecisionEntry extends Drop {
  source: string;
  at: string;
  action: "dropped" | "merged" | "received";
  /** What brought the event: `webhook`, or such as `run 12`. */
  origin: string;
}
