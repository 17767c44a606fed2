import type { Fault } from "./errors.js";
import type { InboxRecord } from "./record.js";
import type { Quota } from "./source.js";

export type RunOutcome = "baseline" | "ok" | "failed" | "backing-off" | "busy";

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

/** `degraded` after 2 failures in a row, `failing` after 5. */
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
