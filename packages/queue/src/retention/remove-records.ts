import { deleteEach, insertEach, type Tx, updateEach } from "@linear-inbox/store";
import { sql } from "kysely";
import { subtractUnread } from "../cursors.js";
import { deleteRowsOfRecords } from "../owned-rows.js";

const KEY = { source: "text", key: "text" } as const;
const retireKeys = insertEach("retired_keys", { ...KEY, issue: "text", reason: "text", retired_at: "int" });
const deletionsByKey = ["superseded", "threads"].map((table) =>
  deleteEach(table, KEY, "key = @key and source = @source"),
);
const addMissed = updateEach(
  "consumers",
  { consumer: "text", count: "int" },
  { set: "missed = missed + @count", where: "name = @consumer" },
);

/**
 * Removes records, keeps their keys, and tells each consumer how many of them it had not acknowledged.
 * Returns how many there were.
 */
export async function removeRecords(tx: Tx, seqs: readonly number[]): Promise<number> {
  if (seqs.length === 0) return 0;
  const { db } = tx;
  const doomed = db.selectFrom("records").where("records.seq", "in", seqs);
  const count = sql<number>`count(*)`.as("count");

  const countUnread = doomed
    .innerJoin("cursors", "cursors.source", "records.source")
    .whereRef("cursors.seq", "<", "records.seq")
    .where("records.seq", "not in", db.selectFrom("addressed_records").select("seq"))
    .select(["cursors.consumer", "cursors.source", count])
    .groupBy(["cursors.consumer", "cursors.source"]);
  const countWaiting = db
    .selectFrom("deliveries")
    .select(["consumer", count])
    .where("seq", "in", seqs)
    .where("state", "in", ["pending", "held"])
    .groupBy("consumer");
  const [records, unread, waiting] = await Promise.all([
    doomed.select(["seq", "source", "key", "issue"]).execute(),
    countUnread.execute(),
    countWaiting.execute(),
  ]);

  await subtractUnread(tx, unread);
  // One at a time, since a consumer can be there more than once.
  for (const lost of [...unread, ...waiting]) await addMissed(tx, [lost]);
  await retireKeys(
    tx,
    records.map((record) => ({ ...record, reason: "stored_before", retired_at: tx.now })),
  );
  for (const deleteRows of deletionsByKey) await deleteRows(tx, records);
  await deleteRowsOfRecords(tx, records);
  return records.length;
}
