import type { Drop, Fault, Health, LiveState, Quota, RunResult, SkippedPeriod } from "@linear-inbox/core";

/** A line of the run log. */
export interface RunEntry {
  id: number;
  source: string;
  outcome: Exclude<RunResult["outcome"], "backing-off"> | "running";
  startedAt: string;
  finishedAt?: string;
  fetched: number;
  stored: number;
  dropped: number;
  error?: Fault;
}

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

/** What became of an event that made no new record, or of a webhook request. It holds none of the event's text. */
export interface DecisionEntry extends Drop {
  source: string;
  at: string;
  action: "dropped" | "merged" | "received";
  /** What brought the event: `webhook`, or such as `run 12`. */
  origin: string;
}
