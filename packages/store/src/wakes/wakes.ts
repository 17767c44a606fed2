import type { WakeState } from "@linear-inbox/core";
import type { Selectable } from "kysely";
import { fromJson, textColumn } from "../columns.js";
import { isLive } from "../lease.js";
import type { Tx } from "../store.js";
import type { WakeRow } from "../tables.js";

/** Times are epoch milliseconds by the database's clock. */
export interface Wake {
  id: string;
  consumer: string;
  state: WakeState;
  attempt: number;
  /** An uncertain wake is offered again while `attempt` is below this. */
  maxAttempts: number;
  seqs: number[];
  offeredAt: number;
  settledAt: number | null;
  /** Null while nobody is waiting for the receipt. */
  leaseUntil: number | null;
  deadline: number;
  error: string | undefined;
}

const KEPT_WAKES = 50_000;

function toWake(row: Selectable<WakeRow>): Wake {
  return {
    id: row.id,
    consumer: row.consumer,
    state: row.state,
    attempt: row.attempt,
    maxAttempts: row.max_attempts,
    seqs: JSON.parse(row.seqs),
    offeredAt: row.offered_at,
    settledAt: row.settled_at,
    leaseUntil: row.lease_until,
    deadline: row.deadline,
    error: fromJson(row.error),
  };
}

function toRow(wake: Wake): Omit<WakeRow, "n"> {
  return {
    id: wake.id,
    consumer: wake.consumer,
    state: wake.state,
    attempt: wake.attempt,
    max_attempts: wake.maxAttempts,
    seqs: JSON.stringify(wake.seqs),
    offered_at: wake.offeredAt,
    settled_at: wake.settledAt,
    lease_until: wake.leaseUntil,
    deadline: wake.deadline,
    error: wake.error === undefined ? null : JSON.stringify(wake.error),
  };
}

const wakes = (tx: Tx) => tx.db.selectFrom("wakes").selectAll();

export async function insertWake(tx: Tx, wake: Wake): Promise<void> {
  await tx.db.insertInto("wakes").values(toRow(wake)).execute();
}

export async function updateWake(tx: Tx, wake: Wake): Promise<void> {
  if (wake.state === "unavailable") {
    // Only the latest refusal is kept, or a receiver that is down would fill the log.
    await tx.db
      .deleteFrom("wakes")
      .where((eb) => eb.and({ consumer: wake.consumer, state: "unavailable" }))
      .execute();
  }
  await tx.db.updateTable("wakes").set(toRow(wake)).where("id", "=", wake.id).execute();
}

export async function findWake(tx: Tx, id: string): Promise<Wake | undefined> {
  const row = await wakes(tx).where("id", "=", textColumn(id)).executeTakeFirst();
  return row && toWake(row);
}

/** The one wake of a consumer that has no final receipt, if there is one. */
export async function openWake(tx: Tx, consumer: string): Promise<Wake | undefined> {
  const query = wakes(tx).where("consumer", "=", consumer).where("state", "in", ["offered", "delivered"]);
  const row = await query.executeTakeFirst();
  return row && toWake(row);
}

/** Whether a caller is waiting for the consumer's receiver, even if that wake has been acknowledged meanwhile. */
export async function isBeingCalled(tx: Tx, consumer: string): Promise<boolean> {
  const query = tx.db.selectFrom("wakes").select("lease_until").where("consumer", "=", consumer);
  const rows = await query.where("lease_until", ">", tx.now).execute();
  return rows.some(({ lease_until }) => isLive(lease_until, tx.now));
}

/** The uncertain wake with attempts left that has waited longest. */
export async function nextRetry(tx: Tx, consumer: string): Promise<Wake | undefined> {
  const row = await wakes(tx)
    .where((eb) => eb.and({ consumer, state: "uncertain" }))
    .whereRef("attempt", "<", "max_attempts")
    .orderBy("settled_at")
    .orderBy("n")
    .limit(1)
    .executeTakeFirst();
  return row && toWake(row);
}

/** Newest first. */
export async function listWakes(
  tx: Tx,
  { consumer, states, limit }: { consumer?: string | undefined; states: readonly WakeState[]; limit: number },
): Promise<Wake[]> {
  const query = wakes(tx).where("state", "in", states).orderBy("n", "desc").limit(limit);
  const rows = await (consumer === undefined ? query : query.where("consumer", "=", consumer)).execute();
  return rows.map(toWake);
}

export async function countUncertain(tx: Tx, consumer: string): Promise<number> {
  const { count } = await tx.db
    .selectFrom("wakes")
    .select((eb) => eb.fn.countAll<number>().as("count"))
    .where((eb) => eb.and({ consumer, state: "uncertain" }))
    .executeTakeFirstOrThrow();
  return count;
}

/** A wake that is not settled is never dropped. */
export async function pruneWakes(tx: Tx): Promise<void> {
  const newestTooOld = tx.db.selectFrom("wakes").select((eb) => eb(eb.fn.max("n"), "-", KEPT_WAKES).as("n"));
  await tx.db.deleteFrom("wakes").where("n", "<=", newestTooOld).where("state", "=", "consumed").execute();
}
