import type { Tx } from "../store.js";

const STEP = 500;

/** A lead's pending records that no read has shown, were stored in a span of time and follow a `seq`. */
export async function abandonedSeqs(
  tx: Tx,
  lead: string,
  { from, to, after }: { from: number; to: number; after: number },
): Promise<number[]> {
  const rows = await tx.db
    .selectFrom("deliveries")
    .select("seq")
    .where((eb) => eb.and({ consumer: lead, state: "pending", shown: 0 }))
    .where("since", ">=", from)
    .where("since", "<=", to)
    .where("seq", ">", after)
    .orderBy("seq")
    .limit(STEP)
    .execute();
  return rows.map(({ seq }) => seq);
}

/** Takes records from their lead for good. */
export async function reroute(tx: Tx, seqs: readonly number[], lead: string, to: string): Promise<void> {
  await tx.db.deleteFrom("deliveries").where("consumer", "=", lead).where("seq", "in", seqs).execute();
  await tx.db.updateTable("records").set({ route: to, routed_from: lead }).where("seq", "in", seqs).execute();
  tx.news = true;
}
