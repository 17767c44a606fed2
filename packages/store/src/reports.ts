import type { Drop, Fault, Health, LiveState, Quota, RunResult, SkippedPeriod } from "@linear-inbox/core";

/** A line of the run log, with the counts of a `RunResult`. A sync that started no run leaves none. */
export interface RunEntry {
  id: number;
  source: string;
  outcome: Exclude<RunResult["outcome"], "backing-off"> | "running";
  startedAt: string;
  /** Absent while it is `running`. */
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
  /** The hourly quotas, as the source last reported them. */
  quota?: Omit<Quota, "cost">;
  /** Oldest first. Absent if there is none. */
  skipped?: SkippedPeriod[];
  /** The state of its push connection, as last seen. */
  live?: LiveState & { at: string };
}

/** What became of an event that made no new record, or of a webhook request. It holds none of the event's text. */
export interface DecisionEntry extends Drop {
  source: string;
  /** When it was decided. `createdAt` is when the event happened. */
  at: string;
  /** `dropped`: a rule left it out. `merged`: it joined a stored record. `received`: a webhook request was accepted. */
  action: "dropped" | "merged" | "received";
  /** What brought the event: `webhook`, or such as `run 12`. */
  origin: string;
}
