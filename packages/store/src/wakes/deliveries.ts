import type { InboxRecord } from "@linear-inbox/core";
import { sql } from "kysely";
import { chunks, labelColumn } from "../columns.js";
import type { Position } from "../consumers/position.js";
import { recordsAfter } from "../consumers/read.js";
import { pageOf } from "../log/page.js";
import type { Tx } from "../store.js";

interface Scanned {
  record: InboxRecord;
  storedAt: number;
}

/** The records that follow a cursor, as many as fit in a page. */
export async function unscanned(
  tx: Tx,
  cursor: Position["cursors"][number],
  limit: number,
): Promise<Scanned[]> {
  const { rows } = await recordsAfter(tx, { ...cursor, lastSeq: tx.lastSeq, limit });
  const storedAt = new Map(rows.map((row) => [row.seq, row.stored_at]));
  return (await pageOf(tx, rows)).map((record) => ({ record, storedAt: storedAt.get(record.seq) ?? tx.now }));
}

interface NewDeliveries {
  consumer: string;
  records: readonly (Scanned & { markRead: boolean })[];
  /** Whether a record that replaces a consumed one is pending again. */
  again: boolean;
  unseen?: boolean;
}

export async function addDeliveries(
  tx: Tx,
  { consumer, records, again, unseen }: NewDeliveries,
): Promise<void> {
  for (const chunk of chunks(records)) {
    const rows = chunk.map(({ record, storedAt, markRead }) => ({
      consumer,
      seq: record.seq,
      source: record.source,
      state: "pending" as const,
      // The loop guard must not hold its own notice.
      issue_id: record.event === "notice" ? null : labelColumn(record.scope?.issue?.id),
      since: storedAt,
      unseen: unseen ? 1 : 0,
      mark: markRead ? ("wanted" as const) : null,
    }));
    await tx.db
      .insertInto("deliveries")
      .values(rows)
      .onConflict((conflict) =>
        again
          ? conflict
              .columns(["seq", "consumer"])
              .doUpdateSet({ state: "pending", wake: null })
              .where("deliveries.state", "=", "done")
              .where("deliveries.wake", "is", null)
          : conflict.doNothing(),
      )
      .execute();
  }
}

interface Pending {
  seq: number;
  since: number;
  issueId: string | null;
  /** Of the record as JSON, in bytes. */
  length: number;
}

/** Oldest first. */
export function pendingDeliveries(tx: Tx, consumer: string, limit: number): Promise<Pending[]> {
  return tx.db
    .selectFrom("deliveries")
    .innerJoin("records", "records.seq", "deliveries.seq")
    .select([
      "deliveries.seq",
      "since",
      "deliveries.issue_id as issueId",
      sql<number>`octet_length(body)`.as("length"),
    ])
    .where("consumer", "=", consumer)
    .where("state", "=", "pending")
    .orderBy("deliveries.seq")
    .limit(limit)
    .execute();
}

export async function putInWake(
  tx: Tx,
  consumer: string,
  seqs: readonly number[],
  wake: string,
): Promise<void> {
  await tx.db
    .updateTable("deliveries")
    .set({ state: "in-wake", wake, counted_at: tx.now })
    .where("consumer", "=", consumer)
    .where("seq", "in", seqs)
    .execute();
}

export async function seqsInWake(tx: Tx, wake: string): Promise<number[]> {
  const rows = await tx.db.selectFrom("deliveries").select("seq").where("wake", "=", wake).execute();
  return rows.map(({ seq }) => seq);
}

export async function finishDeliveries(tx: Tx, wake: string): Promise<void> {
  await tx.db
    .updateTable("deliveries")
    .set({ state: "done", done_at: tx.now })
    .where("wake", "=", wake)
    .execute();
}

export async function rewindDeliveries(tx: Tx, wake: string): Promise<void> {
  await tx.db
    .updateTable("deliveries")
    .set({ state: "pending", wake: null, counted_at: null })
    .where("wake", "=", wake)
    .execute();
}
