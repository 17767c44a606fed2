import type { Tx } from "@linear-inbox/store";
import { sql } from "kysely";
import { subtractUnread } from "../cursors.js";
import { deleteRowsOfRecords } from "../owned-rows.js";

/**
 * Rows removed in one transaction, so that a large removal never holds up a poll for long. Keys are random,
 * so in a large inbox each row rewrites index pages of its own.
 */
export const REMOVAL_STEP = 100;

/**
 * Removes records, keeps their keys, and tells each consumer how many of them it had not acknowledged.
 * Returns how many there were.
 */
export async function removeRecords(tx: Tx, seqs: readonly number[]): Promise<number> {
  if (seqs.length === 0) return 0;
  const { db } = tx;
  const doomed = db.selectFrom("records").where("records.seq", "in", seqs);
  const count = sql<number>`count(*)`.as("count");

  const unread = await doomed
    .innerJoin("cursors", "cursors.source", "records.source")
    .whereRef("cursors.seq", "<", "records.seq")
    .where("records.seq", "not in", db.selectFrom("addressed_records").select("seq"))
    .select(["cursors.consumer", "cursors.source", count])
    .groupBy(["cursors.consumer", "cursors.source"])
    .execute();
  const waiting = await db
    .selectFrom("deliveries")
    .select(["consumer", count])
    .where("seq", "in", seqs)
    .where("state", "in", ["pending", "held"])
    .groupBy("consumer")
    .execute();
  await subtractUnread(tx, unread);
  for (const lost of [...unread, ...waiting]) {
    await db
      .updateTable("consumers")
      .set((eb) => ({ missed: eb("missed", "+", lost.count) }))
      .where("name", "=", lost.consumer)
      .execute();
  }

  const { numInsertedOrUpdatedRows: removed } = await db
    .insertInto("retired_keys")
    .columns(["source", "key", "issue", "reason", "retired_at"])
    .expression(
      doomed.select([
        "source",
        "key",
        "issue",
        sql.lit("stored_before").as("reason"),
        sql.lit(tx.now).as("retired_at"),
      ]),
    )
    .executeTakeFirstOrThrow();
  for (const table of ["superseded", "threads"] as const)
    await db
      .deleteFrom(table)
      .where(sql<boolean>`(key, source) in ${doomed.select(["key", "source"])}`)
      .execute();
  await deleteRowsOfRecords(tx, seqs);
  return Number(removed);
}
