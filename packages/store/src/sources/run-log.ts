import { isoTime } from "@linear-inbox/core";
import { fromJson, fromTime } from "../columns.js";
import { deleteSome } from "../delete-some.js";
import type { RunEntry } from "../reports.js";
import type { Tx } from "../store.js";
import { sourceNames } from "./register.js";

// Counted apart for each source, so that frequent idle polls push out no run that found or failed something.
const KEPT_RUNS = [
  { idle: 0, count: 10_000 },
  { idle: 1, count: 1000 },
];

/** Newest first. `eventful` leaves out unfinished runs and polls that found nothing. */
export async function listRuns(
  tx: Tx,
  source: string | undefined,
  limit: number,
  { eventful = false } = {},
): Promise<RunEntry[]> {
  let query = tx.db.selectFrom("runs").selectAll().orderBy("id", "desc").limit(limit);
  if (source !== undefined) query = query.where("source", "=", source);
  if (eventful) query = query.where("idle", "=", 0).where("outcome", "!=", "running");
  return (await query.execute()).map((row) => ({
    id: row.id,
    source: row.source,
    outcome: row.outcome,
    startedAt: isoTime(row.started_at),
    finishedAt: fromTime(row.finished_at),
    fetched: row.fetched,
    stored: row.stored,
    dropped: row.dropped,
    error: fromJson(row.error),
  }));
}

/** Deletes at most `limit` runs that are too old, and returns how many. */
export async function pruneRuns(tx: Tx, limit: number): Promise<number> {
  let total = 0;
  for (const source of await sourceNames(tx)) {
    for (const { idle, count } of KEPT_RUNS) {
      const kind = { source, idle };
      const firstTooOld = tx.db
        .selectFrom("runs")
        .select("id")
        .where((eb) => eb.and(kind))
        .orderBy("id", "desc")
        .limit(1)
        .offset(count);
      total += await deleteSome(tx, "runs", ["id"], limit - total, (eb) =>
        eb.and(kind).and("id", "<=", firstTooOld),
      );
      if (total === limit) return total;
    }
  }
  return total;
}
