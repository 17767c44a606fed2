import type { Tx } from "../store.js";
import { GUARD_MS } from "./guard.js";

/** For records that are removed. What still counts is kept, or a short retention would switch the guard off. */
export async function removeDeliveries(tx: Tx, seqs: readonly number[]): Promise<void> {
  await tx.db
    .updateTable("deliveries")
    .set({ state: "removed", mark: null })
    .where("seq", "in", seqs)
    .where("state", "=", "done")
    .where("counted_at", ">", tx.now - GUARD_MS)
    .execute();
  await tx.db.deleteFrom("deliveries").where("seq", "in", seqs).where("state", "!=", "removed").execute();
}

export async function pruneDeliveries(tx: Tx): Promise<void> {
  await tx.db
    .deleteFrom("deliveries")
    .where("consumer", "in", tx.db.selectFrom("consumers").select("name"))
    .where("state", "=", "removed")
    .where((eb) => eb("counted_at", "is", null).or("counted_at", "<=", tx.now - GUARD_MS))
    .execute();
}
