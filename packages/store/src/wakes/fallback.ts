import type { Tx } from "../store.js";

const STEP = 500;

/** The pending records that were routed to a lead, were stored by a time, and follow a `seq`. */
export async function abandonedSeqs(
  tx: Tx,
  lead: string,
  { storedBy, after, shownToo }: { storedBy: number; after: number; shownToo: boolean },
): Promise<number[]> {
  const rows = await tx.db
    .selectFrom("deliveries")
    .innerJoin("records", "records.seq", "deliveries.seq")
    .select("deliveries.seq")
    .where((eb) => eb.and({ consumer: lead, state: "pending", route: lead }))
    .where("shown", "<=", shownToo ? 1 : 0)
    .where("since", "<=", storedBy)
    .where("deliveries.seq", ">", after)
    .orderBy("deliveries.seq")
    .limit(STEP)
    .execute();
  return rows.map(({ seq }) => seq);
}

export async function consumersWithPending(tx: Tx): Promise<string[]> {
  const rows = await tx.db
    .selectFrom("consumers")
    .select("name")
    .where(({ exists, selectFrom }) =>
      exists(
        selectFrom("deliveries")
          .select("seq")
          .whereRef("consumer", "=", "name")
          .where("state", "=", "pending"),
      ),
    )
    .execute();
  return rows.map(({ name }) => name);
}

/** Takes records from their lead for good. */
export async function reroute(tx: Tx, seqs: readonly number[], lead: string, to: string): Promise<void> {
  await tx.db.deleteFrom("deliveries").where("consumer", "=", lead).where("seq", "in", seqs).execute();
  await tx.db.updateTable("records").set({ route: to, routed_from: lead }).where("seq", "in", seqs).execute();
  tx.news = true;
}
