import type { RecordEvent } from "@linear-inbox/core";
import type { Generated } from "kysely";
import type { DeliveryTables } from "./delivery-tables.js";
import type { RunEntry } from "./reports.js";

// Times are epoch milliseconds by the database's clock. Structured values are JSON text, which
// escapes what Postgres refuses: NUL and half a surrogate pair.

export interface SourceRow {
  name: string;
  cursor: string | null;
  failures: Generated<number>;
  last_run_at: number | null;
  last_success_at: number | null;
  last_error: string | null;
  retry_at: number | null;
  credential: string | null;
  quota: string | null;
  /** When a record was last stored or a reply sent. */
  active_at: number | null;
  /** The state of its push connection. */
  live: string | null;
  /** What it has drawn from its quota share. */
  spending: string | null;
  /** The periods that it skipped and that are not imported yet. */
  skipped: string | null;
  started_at: number | null;
  lease_run: number | null;
  lease_until: number | null;
}

/** A process that polls a source on a schedule, or did so last. */
interface SchedulerRow {
  source: string;
  /** Also the name of its lock file. */
  process: string;
  plan: string;
  since: number;
  beat_at: number;
  /** 1 once it has stopped in order. */
  stopped: number;
}

export interface RecordRow {
  seq: number;
  source: string;
  key: string;
  event: RecordEvent;
  team: string | null;
  issue: string | null;
  issue_id: string | null;
  stored_at: number;
  /** What brought it, such as `run 12`. */
  origin: string;
  route: string | null;
  routed_from: string | null;
  supersedes: number | null;
  body: string;
}

interface ConsumerRow {
  name: string;
  seen_at: number;
  /** When a process last had it in its config. */
  configured_at: Generated<number>;
  missed: Generated<number>;
  /** The holder whose reading loop has its turn. */
  reader: string | null;
  consumed_at: number | null;
  unavailable_since: number | null;
  /** `unavailable` receipts in a row. */
  refusals: Generated<number>;
  retry_at: number | null;
  /** Wakes in a row whose command failed. */
  failures: Generated<number>;
  /** What those wakes were about, while it is one and the same issue. */
  failing_on: string | null;
  pause: string | null;
}

interface CursorRow {
  consumer: string;
  source: string;
  seq: number;
  /** How many records follow `seq`. Kept as a count, so that asking costs the same at any size. */
  unread: number;
  /** Where it stood when the consumer stopped following. */
  paused_seq: number | null;
}

interface RunRow {
  id: Generated<number>;
  source: string;
  outcome: RunEntry["outcome"];
  started_at: number;
  finished_at: number | null;
  fetched: Generated<number>;
  stored: Generated<number>;
  dropped: Generated<number>;
  /** 1 if it succeeded and found nothing. */
  idle: Generated<number>;
  error: string | null;
}

interface DecisionRow {
  id: Generated<number>;
  source: string;
  key: string;
  issue: string | null;
  decided_at: number;
  body: string;
}

/** Why a key is not stored. Each is the name of the rule that drops it. */
export type Retirement = "stored_before" | "own_reply" | "twin";

export interface Tables extends DeliveryTables {
  meta: { version: number; last_seq: number; changes: number; subscriptions_id: string };
  sources: SourceRow;
  schedulers: SchedulerRow;
  records: RecordRow;
  /** Records that only one consumer gets. */
  addressed_records: { seq: number; source: string; consumer: string };
  /** The earlier `seq` of each replaced record. */
  superseded: { seq: number; source: string; key: string; stored_at: number; origin: string };
  /** Keys that must not be stored again, though no record has them. */
  retired_keys: { source: string; key: string; reason: Retirement; issue: string | null; retired_at: number };
  /** The ids of one batch's events, kept or not, and the newest one's time by the source's clock. */
  handled: { id: Generated<number>; source: string; newest: number; ids: string };
  consumers: ConsumerRow;
  cursors: CursorRow;
  runs: RunRow;
  decisions: DecisionRow;
}
