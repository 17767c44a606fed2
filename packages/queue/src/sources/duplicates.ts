import type { DeliveryRow, Tx } from "@linear-inbox/store";
import { isWaiting } from "../deliveries/add.js";
import { moveDeliveries, removeDeliveries } from "../deliveries/transitions.js";
import { moveWrites } from "../outbox/add.js";
import { subscriptionsOf } from "../subscriptions/subscriptions.js";
import type { Renaming } from "./renaming.js";

// An event that was stored under both names becomes one record. A consumer that has taken either has taken it.

const PROGRESS: readonly DeliveryRow["state"][] = ["held", "pending", "withdrawn", "done", "in-wake"];

interface Pair {
  /** The earlier, which stays. */
  kept: number;
  dropped: number;
}

/** `cursors` is where each plain reader stands on both sources. */
async function joinPair(
  tx: Tx,
  { kept, dropped }: Pair,
  cursors: ReadonlyMap<string, number>,
): Promise<void> {
  const { db } = tx;
  const rows = await db
    .selectFrom("deliveries")
    .select(["consumer", "seq", "state"])
    .where("seq", "in", [kept, dropped])
    .orderBy("seq")
    .execute();
  for (const consumer of new Set(rows.map((row) => row.consumer))) {
    const own = rows.filter((row) => row.consumer === consumer);
    const best = own.reduce((a, b) => (PROGRESS.indexOf(b.state) > PROGRESS.indexOf(a.state) ? b : a));
    const wasAcknowledged = [kept, dropped].some(
      (seq) => seq <= (cursors.get(consumer) ?? 0) && !own.some((row) => row.seq === seq),
    );
    const losers = own.filter((row) => row !== best || (wasAcknowledged && isWaiting(row)));
    await removeDeliveries(tx, losers);
  }
  for (const move of [moveDeliveries, moveWrites]) await move(tx, [{ old: dropped, seq: kept }]);
  // Whoever was given the later `seq` can still answer it.
  const columns = ["seq", "source", "key", "stored_at", "origin"] as const;
  const record = db.selectFrom("records").select(columns).where("seq", "=", dropped);
  await db.insertInto("superseded").columns(columns).expression(record).execute();
  for (const table of ["addressed_records", "records"] as const)
    await db.deleteFrom(table).where("seq", "=", dropped).execute();
}

/** Call it once the consumers' cursors on the two sources are aligned. */
export async function joinDuplicates(tx: Tx, { from, to }: Renaming): Promise<void> {
  const { db } = tx;
  const pairs = await db
    .selectFrom("records as current")
    .innerJoin("records as old", "old.key", "current.key")
    .where("current.source", "=", to)
    .where("old.source", "=", from)
    .select(["current.seq as current", "old.seq as old"])
    .execute();
  const { byConsumer } = await subscriptionsOf(tx);
  const rows = await db.selectFrom("cursors").select(["consumer", "seq"]).where("source", "=", to).execute();
  const cursors = new Map(
    rows.flatMap(({ consumer, seq }) => (byConsumer.has(consumer) ? [] : [[consumer, seq]])),
  );
  for (const { old, current } of pairs)
    await joinPair(tx, { kept: Math.min(old, current), dropped: Math.max(old, current) }, cursors);
}
