import type { InboxRecord } from "@linear-inbox/core";
import { recordsAt } from "../log/history.js";
import { RECORD_COLUMNS, toRecord } from "../log/row.js";
import type { Tx } from "../store.js";
import { type Position, type Reader, waitingDeliveries } from "./position.js";

export function after(tx: Tx, cursor: Position["cursors"][number], limit: number) {
  return (
    tx.db
      .selectFrom("records")
      .where("source", "=", cursor.source)
      .where("seq", ">", cursor.seq)
      // What commits between these queries must wait, or an acknowledgement would pass over part of it.
      .where("seq", "<=", tx.lastSeq)
      .orderBy("seq")
      .limit(limit)
  );
}

/** The first unread records, oldest first. */
export async function readUnread(
  tx: Tx,
  reader: Reader,
  position: Position,
  limit: number,
): Promise<InboxRecord[]> {
  const behind = position.cursors.filter(({ unread }) => unread > 0);
  const [only] = behind;
  if (only && behind.length === 1 && position.waiting === 0) {
    return (await after(tx, only, limit).select(RECORD_COLUMNS).execute()).map(toRecord);
  }
  const rows =
    position.waiting > 0
      ? await waitingDeliveries(tx, reader).select("seq").orderBy("seq").limit(limit).execute()
      : [];
  for (const cursor of behind) rows.push(...(await after(tx, cursor, limit).select("seq").execute()));
  const seqs = rows.map(({ seq }) => seq).sort((a, b) => a - b);
  return recordsAt(tx, seqs.slice(0, limit));
}

/** Notes that the consumer is still around, and that it has been shown these records. */
export async function noteRead(tx: Tx, consumer: string, seqs: readonly number[]): Promise<void> {
  await tx.db.updateTable("consumers").set({ seen_at: tx.now }).where("name", "=", consumer).execute();
  if (seqs.length === 0) return;
  await tx.db
    .updateTable("deliveries")
    .set({ unseen: 0 })
    .where("consumer", "=", consumer)
    .where("seq", "in", seqs)
    .where("unseen", "=", 1)
    .execute();
}
