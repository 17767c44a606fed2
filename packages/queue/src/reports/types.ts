import type {
  Fault,
  Finding,
  InboxRecord,
  Receipt,
  ReceiverKind,
  WakeState,
  WriteKind,
} from "@linear-inbox/core";
import type { WakeEntry } from "./wake-entry.js";

/** A wake that holds its lane. One that is stopped or settled does so until its receiver has ended. */
export interface RunningWake {
  id: string;
  lane: string;
  issue?: string;
  /** The identifiers of its issues, if it has no `issue`. */
  issues?: string[];
  turn: number;
  state: WakeState;
  attempt: number;
  /** When its latest attempt was offered. */
  since: string;
  /** What frees the lane: the receiver's end, an acknowledgement, or word of the stop reaching whoever has it. */
  awaits: "end" | "ack" | "stop-message";
  /** The process that has it sends no heartbeat: it is frozen, or out of reach. */
  silent?: true;
  /** The other unfinished records of its issues, which stopping it also ends: how many, and the newest `seq`. */
  stopEnds?: { records: number; upTo: number };
}

/** Why a lane with work has no wake for it yet. `QueuedLane` describes each. */
export const QUEUE_REASONS = [
  "following-off",
  "open-wake",
  "stopping",
  "blocked",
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
  /**
   * What it waits for:
   * - `following-off`: `following` to be true
   * - `open-wake`: the wake that is open in this lane
   * - `stopping`: a stopped wake, whose receiver has not been told or has not ended
   * - `blocked`: its issue's `blockers` to close
   * - `paused`: the paused consumer's next try
   * - `backoff`: a receiver that was unavailable
   * - `concurrency`: a wake of another lane to end
   * - `no-receiver`: `run`, `sync` or a session
   * - `retry`: an uncertain wake to be offered again
   * - `coalescing`: more records, until `coalesce` has passed. Only a process whose config has the consumer says so
   * - `ready`: nothing. It goes next
   */
  /** The issues of its first 100 records, if it has no `issue`. */
  issues?: string[];
  reason: QueueReason;
  /** The lane's own wake that it waits for. */
  behind?: string;
  /** The open issues that it waits for. */
  blockers?: string[];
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
  /** From when the hour's count lets them flow again. */
  until: string;
}

export interface QueueStatus {
  /** Lanes with a record or a retry that waits. */
  lanes: number;
  /** There are more than `lanes`, which stops at about 1,000. */
  capped: boolean;
  /** How many of those lanes wait for each reason. `QueuedLane` describes them. */
  reasons: Partial<Record<QueueReason, number>>;
  /** Those behind a wake of their own, and then the first ten of the rest, in the order that they go. */
  first: QueuedLane[];
}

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
  /** Those of them that need a decision, since they are not to be retried or resumed. */
  undecided: number;
  /** The oldest wake that has no final receipt. */
  openWake?: string;
  /** The most wakes that it has at once. */
  concurrency: number;
  /** Oldest first. */
  running: RunningWake[];
  /** The lanes whose work has no wake yet, and why. */
  queued: QueueStatus;
  /** Set while its command keeps failing, or has said when it can work again. `cause` is the last failure. */
  pause?: { since: string; cause: string; nextTryAt: string };
  /** Set while its receiver does not take wakes. */
  unavailable?: { since: string; error?: string };
  /** Consumed records that are still to be marked read. */
  marksDue: number;
  /** Its newest 20 writes to a source that were refused, or have failed and are tried again. */
  failedWrites: FailedWrite[];
  /** What needs attention, each with its fix. `problem` is the message without the consumer's name, and `about` the field above that it repeats. */
  findings: (Finding & { problem: string; about?: "uncertain" | "held" | "pause" | "following" })[];
  /** Whether some process is waiting to take its records now. */
  attached: boolean;
  /** When it was last used. */
  lastSeenAt: string;
  /** When it last acknowledged. */
  lastConsumedAt?: string;
  /**
   * The last acknowledged `seq` of each source. For a consumer with a wake, a match or a route, it is the last that
   * was checked against those.
   */
  cursors: Record<string, number>;
}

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
  /**
   * The end of what a command printed, without secrets or terminal codes. It is kept for 30 days. An agent's has its
   * `usage`.
   */
  output?: NonNullable<Receipt["output"]>;
}

export interface WakeDetails<Data = unknown> {
  wake: WakeEntry;
  /** Those that are still stored, oldest first. */
  records: InboxRecord<Data>[];
  /** Oldest first. */
  attempts: WakeAttempt[];
  /** Its last attempt ended uncertain, and someone then acknowledged or stopped it, at `wake.settledAt`. */
  settledByHand?: true;
  /** For an open wake, the oldest 50 other unfinished records of its issues, which stopping it also ends. */
  stopEnds?: InboxRecord<Data>[];
  /** Oldest first. A write is kept for as long as its record. */
  writes: WakeWrite[];
  /** The receiver's answer, if the source has refused it or has not taken it yet. */
  unsentReply?: string;
}
