import type { InboxRecord } from "@linear-inbox/core";
import { sql } from "kysely";
import { recordsAt } from "../log/history.js";
import { pageAt } from "../log/page.js";
import type { Tx } from "../store.js";

const STEP = 100;

/** Consumed records of a source that are to be marked read, those that were tried least lately first. */
export async function dueMarks(
  tx: Tx,
  source: string,
  consumers: readonly string[],
  pauseMs: number,
): Promise<InboxRecord[]> {
  const rows = await tx.db
    .selectFrom("deliveries")
    .select("seq")
    .where((eb) => eb.and({ mark: "wanted", state: "done", source }))
    .where("consumer", "in", consumers)
    // A record that replaced a consumed one may be unread again, which only the scan can tell.
    .where("seq", "<=", (eb) =>
      eb
        .selectFrom("cursors")
        .select("cursors.seq")
        .whereRef("cursors.consumer", "=", "deliveries.consumer")
        .whereRef("cursors.source", "=", "deliveries.source"),
    )
    .where((eb) =>
      eb("marked_at", "is", null)
        .or("marked_at", "<=", tx.now - pauseMs)
        .or("marked_at", ">", tx.now),
    )
    .orderBy(sql`coalesce(marked_at, 0)`)
    .orderBy("seq")
    .limit(STEP)
    .execute();
  const order = rows.map(({ seq }) => seq);
  return pageAt(tx, order);
}

export async function noteMarkAttempt(tx: Tx, record: InboxRecord, worked: boolean): Promise<void> {
  // A notification may have joined the record while it was being marked.
  const [current] = await recordsAt(tx, [record.seq]);
  const done = worked && JSON.stringify(current) === JSON.stringify(record);
  await tx.db
    .updateTable("deliveries")
    .set({ mark: done ? "done" : "wanted", marked_at: tx.now })
    .where((eb) => eb.and({ seq: record.seq, mark: "wanted", state: "done" }))
    .execute();
}
