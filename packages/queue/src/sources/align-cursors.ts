import { pageAt, type Tx } from "@linear-inbox/store";
import { placeCursors } from "../cursors.js";
import { addDeliveries } from "../deliveries/add.js";
import { subscriptionsOf } from "../subscriptions/subscriptions.js";
import type { Renaming } from "./renaming.js";

const STEP = 500;

/** Keeps unread, as deliveries, the records of a source that a consumer's cursor is about to pass. */
async function keepUnread(
  tx: Tx,
  { consumer, source, seq }: { consumer: string; source: string; seq: number },
  upTo: number,
): Promise<void> {
  const subscriptions = await subscriptionsOf(tx);
  for (let after = seq; ; ) {
    const rows = await tx.db
      .selectFrom("records")
      .select(["seq", "stored_at"])
      .where("source", "=", source)
      .where("seq", ">", after)
      .where("seq", "<=", upTo)
      .orderBy("seq")
      .limit(STEP)
      .execute();
    const storedAt = new Map(rows.map((row) => [row.seq, row.stored_at]));
    const page = await pageAt(tx, [...storedAt.keys()]);
    if (page.length === 0) return;
    after = page.at(-1)?.seq ?? upTo;
    const deliveries = page
      .filter((record) => subscriptions.passOver(consumer, record) === undefined)
      .map((record) => ({ consumer, record, since: storedAt.get(record.seq) ?? tx.now }));
    await addDeliveries(tx, subscriptions, deliveries, { isRepeat: true });
  }
}

/** Moves each consumer's cursors on two sources to the later of them, and changes nothing of what it has left to read. */
export async function alignCursors(tx: Tx, { from, to }: Renaming): Promise<void> {
  const { db } = tx;
  const all = await db
    .selectFrom("cursors")
    .selectAll()
    .where("source", "in", [from, to])
    .orderBy("seq")
    .execute();
  for (const consumer of new Set(all.map((cursor) => cursor.consumer))) {
    const [behind, ahead] = all.filter((cursor) => cursor.consumer === consumer);
    if (!behind || !ahead) continue;
    const { seq } = ahead;
    await keepUnread(tx, behind, seq);
    const paused = [behind, ahead].flatMap(({ paused_seq }) => paused_seq ?? []);
    await placeCursors(
      tx,
      [from, to].map((source) => ({
        consumer,
        source,
        seq,
        paused_seq: paused.length > 0 ? Math.min(...paused) : null,
      })),
    );
  }
}
