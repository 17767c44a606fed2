import type { Fault } from "@linear-inbox/core";
import { updateEach } from "../batch.js";
import { isLive, LEASE_MS } from "../lease.js";
import type { RunEntry } from "../reports.js";
import type { Tx } from "../store.js";

export interface Run {
  id: number;
  source: string;
}

export interface RunCounts {
  fetched: number;
  stored: number;
  dropped: number;
}

const DIED: Fault = { code: "interrupted", message: "the process ended or froze during the run" };

/** Takes the source's lease, whoever has it, and opens a line in the run log. */
export async function beginRun(tx: Tx, source: string): Promise<Run> {
  const { db, now } = tx;
  const last = await db
    .selectFrom("sources")
    .select(["lease_run", "lease_until"])
    .where("name", "=", source)
    .executeTakeFirstOrThrow();
  if (last.lease_run !== null) {
    // If its process is still there, it writes the true outcome over this.
    const outcome = isLive(last.lease_until, now)
      ? { outcome: "busy" as const }
      : { outcome: "failed" as const, error: JSON.stringify(DIED) };
    await db
      .updateTable("runs")
      .set({ ...outcome, finished_at: now })
      .where("id", "=", last.lease_run)
      .execute();
  }
  const { id } = await db
    .insertInto("runs")
    .values({ source, outcome: "running", started_at: now })
    .returning("id")
    .executeTakeFirstOrThrow();
  await db
    .updateTable("sources")
    .set({ started_at: now, lease_run: id, lease_until: now + LEASE_MS })
    .where("name", "=", source)
    .execute();
  return { id, source };
}

export async function renewRun(tx: Tx, run: Run): Promise<void> {
  await tx.db
    .updateTable("sources")
    .set({ lease_until: tx.now + LEASE_MS })
    .where("name", "=", run.source)
    .where("lease_run", "=", run.id)
    .execute();
}

/** Moves the cursor only if it is still `from`. This check, and not the lease, makes rival processes safe. */
export async function moveCursor(tx: Tx, run: Run, from: string | undefined, to: string): Promise<boolean> {
  const { numUpdatedRows } = await tx.db
    .updateTable("sources")
    .set({ cursor: JSON.stringify(to) })
    .where("name", "=", run.source)
    .where((eb) => (from === undefined ? eb("cursor", "is", null) : eb("cursor", "=", JSON.stringify(from))))
    .executeTakeFirstOrThrow();
  return numUpdatedRows > 0n;
}

export async function saveCounts(tx: Tx, run: Run, { fetched, stored, dropped }: RunCounts): Promise<void> {
  await tx.db.updateTable("runs").set({ fetched, stored, dropped }).where("id", "=", run.id).execute();
}

const closeRuns = updateEach(
  "runs",
  { id: "int", outcome: "text", now: "int", idle: "int", error: "text" },
  { set: "outcome = @outcome, finished_at = @now, idle = @idle, error = @error", where: "id = @id" },
);

const freeSources = updateEach(
  "sources",
  { id: "int", source: "text" },
  { set: "lease_run = null, lease_until = null", where: "name = @source and lease_run = @id" },
);

/** Closes the run's line and frees the source, unless another run has taken it over. */
export async function endRun(
  tx: Tx,
  run: Run,
  end: { outcome: RunEntry["outcome"]; fetched: number; error?: Fault | undefined },
): Promise<void> {
  const { outcome, fetched, error } = end;
  const idle = outcome === "ok" && fetched === 0 ? 1 : 0;
  await closeRuns(tx, [
    { id: run.id, outcome, now: tx.now, idle, error: error ? JSON.stringify(error) : null },
  ]);
  await freeSources(tx, [run]);
}
