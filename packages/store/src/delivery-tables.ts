import type { Cut, Lapse, StopKind, WakeState, WriteKind } from "@linear-inbox/core";
import type { Generated } from "kysely";

/** Why a delivery was withdrawn. */
export type Withdrawal = StopKind | Lapse | "hand" | "stop-comment" | "moved";

/** A record that is a subscribed consumer's. */
export interface DeliveryRow {
  consumer: string;
  seq: number;
  source: string;
  lane: string;
  state: "pending" | "held" | "in-wake" | "done" | "withdrawn";
  /** Null for a notice, which the loop guard never holds. */
  issue_id: string | null;
  since: number;
  /** When the event took place, by its source's clock. */
  created_at: number | null;
  wake: string | null;
  done_at: number | null;
  reason: Withdrawal | null;
  /** 1 if no read has shown it, though its `seq` is below what the reader has seen. */
  unseen: Generated<number>;
  /** 1 once a read has shown it. The reader may be at work on it, so it no longer falls back. */
  shown: Generated<number>;
  /** 1 if it is a lead's, and the default would take it. */
  can_move: Generated<number>;
  /** 1 if someone asks something of the consumer in it. */
  is_request: Generated<number>;
}

/** The unit of order. It is queued while it has `waiting_since` or `retry_at`, and no open wake. */
export interface LaneRow {
  consumer: string;
  key: string;
  source: string | null;
  /** The issue's newest identifier. */
  issue: string | null;
  /** The wake that has no final receipt, or whose receiver is still at work. */
  open_wake: string | null;
  /** When its oldest pending record arrived. It may stay set after that record has gone another way. */
  waiting_since: number | null;
  /** When its next retry is due. */
  retry_at: number | null;
  refused_until: number | null;
  /** `unavailable` receipts in a row. */
  refusals: Generated<number>;
  /** The queue is in the order of these three. */
  rank: Generated<number>;
  queue_seq: Generated<number>;
  queue_wake: Generated<number>;
  turn: Generated<number>;
  session: string | null;
  dir: string | null;
  previous: WakeState | null;
  used_at: number;
  /** The record that `issue` and `rank` are from. */
  newest_seq: Generated<number>;
  /** When word of its end is due. A new record takes that back. */
  end_due_at: number | null;
  /** While a process gives that word, no wake starts. */
  ending_until: number | null;
  /** The open blockers that its assignment waits for, as a list of identifiers. */
  blocked_by: string | null;
}

interface WakeRow {
  /** Orders the wakes. */
  n: Generated<number>;
  id: string;
  consumer: string;
  lane: string;
  issue: string | null;
  turn: number | null;
  state: WakeState;
  attempt: number;
  max_attempts: number;
  seqs: string;
  offered_at: number;
  settled_at: number | null;
  /** The process whose receiver is at work on it. */
  holder: string | null;
  /** On a stopped wake whose work goes on elsewhere: when to send word next. 0 if its holder has the session. */
  tell_at: number | null;
  deadline: number;
  resumes_left: number | null;
  cut: Cut | null;
  error: string | null;
}

interface HolderRow {
  id: string;
  /** Its host and process id, for people. */
  process: string;
  /** Those for whom it has a receiver. */
  consumers: string;
  beat_at: number;
  /** How often a rival has found it silent since then, and when last. */
  misses: Generated<number>;
  checked_at: Generated<number>;
}

interface AttemptRow {
  wake: string;
  attempt: number;
  offered_at: number;
  ended_at: number;
  state: WakeState;
  error: string | null;
  output: string | null;
}

interface StopRow {
  consumer: string;
  source: string;
  key: string;
  issue_id: string;
  kind: StopKind;
  created_at: number;
  /** Of records from the same millisecond, those up to this are older. */
  seq: number;
  stored_at: number;
}

export interface OutboxRow {
  id: Generated<number>;
  /** The same for the same write, however often it is asked for. */
  key: string;
  kind: WriteKind;
  source: string;
  /** The record that it is about. */
  seq: number;
  consumer: string | null;
  wake: string | null;
  /** The comments of one queue are sent in order. */
  queue: string;
  payload: string | null;
  state: "due" | "sent" | "refused";
  /** Rises when it is asked for again, so that a send already under way does not settle it. */
  revision: Generated<number>;
  tries: Generated<number>;
  retry_at: number | null;
  /** When its latest try ended, or will count as lost. */
  sending_until: number | null;
  created_at: number;
  done_at: number | null;
  error: string | null;
}

export interface DeliveryTables {
  subscriptions: { consumer: string; rules: string };
  /** At most one row. */
  routes: { id: number; rules: string };
  deliveries: DeliveryRow;
  lanes: LaneRow;
  wakes: WakeRow;
  attempts: AttemptRow;
  holders: HolderRow;
  /** What the loop guard counts. */
  issue_wakes: { consumer: string; issue_id: string; wake: string; offered_at: number };
  /** When the loop guard last held an issue. */
  loop_notices: { consumer: string; issue_id: string; held_at: number };
  stops: StopRow;
  outbox: OutboxRow;
  /** The thread that the first reply to a record started. The row with an empty key lists the source's former names. */
  threads: { source: string; key: string; root: string };
}
