import { InboxError } from "@linear-inbox/core";
import { sql } from "kysely";
import { prepared } from "../prepared.js";
import type { Tx } from "../store.js";
import { isWanted, type Reader } from "./position.js";
import { unknownConsumer } from "./register.js";

function refuseFuture(tx: Tx, seq: number): void {
  if (seq <= tx.lastSeq) return;
  throw new InboxError("usage", `there is no record ${seq} yet: the newest is ${tx.lastSeq}`, {
    fix: "Give the seq of a record that `read` showed.",
  });
}

const moveOn = prepared<Reader & { seq: number }>()((db, param) => {
  const seq = param(({ seq }) => seq);
  const passed = sql<number>`(select count(*) from records
    where records.source = cursors.source and records.seq > cursors.seq and records.seq <= ${seq})`;
  return db
    .updateTable("cursors")
    .set((eb) => ({ seq, unread: eb("unread", "-", passed) }))
    .where(
      "consumer",
      "=",
      param(({ consumer }) => consumer),
    )
    .where(isWanted("source", param))
    .where("seq", "<", seq);
});

/** Moves cursors forward to `seq`, and leaves those that are past it. Tells whether any moved. */
export async function advance(tx: Tx, reader: Reader, seq: number): Promise<boolean> {
  return Boolean((await moveOn(tx, { ...reader, seq })).numAffectedRows);
}

const noteConsumed = prepared<{ consumer: string; now: number; moved: boolean }>()((db, param) => {
  const consumedAt = sql<number>`coalesce(${param(({ now, moved }) => (moved ? now : null))}, consumed_at)`;
  const waits = sql<number>`(select count(*) from (select 1 from deliveries
    where consumer = consumers.name and state in ('pending', 'held') limit 1) as one)`;
  return db
    .updateTable("consumers")
    .set({ seen_at: param(({ now }) => now), consumed_at: consumedAt, missed: 0 })
    .where(
      "name",
      "=",
      param(({ consumer }) => consumer),
    )
    .returning(waits.as("waits"));
});

/** Acknowledges up to `seq`. Records in a wake are left to that wake's receipt. */
export async function acknowledge(tx: Tx, reader: Reader, seq: number): Promise<void> {
  const { consumer, source } = reader;
  refuseFuture(tx, seq);
  const moved = await advance(tx, reader, seq);
  const [noted] = (await noteConsumed(tx, { consumer, now: tx.now, moved })).rows;
  if (!noted) throw unknownConsumer(consumer);
  if (noted.waits === 0) return;
  const { numUpdatedRows: finished } = await tx.db
    .updateTable("deliveries")
    .set({ state: "done", done_at: tx.now })
    .where((eb) => eb.and({ consumer, source, unseen: 0 }))
    .where("state", "in", ["pending", "held"])
    .where("seq", "<=", seq)
    .executeTakeFirstOrThrow();
  if (finished === 0n) return;
  if (!moved) await noteConsumed(tx, { consumer, now: tx.now, moved: true });
  // They may now be due to be marked read.
  tx.news = true;
}

/** Makes exactly what follows `seq` unread. What it passes over does not count as consumed. */
export async function seek(tx: Tx, { consumer, source }: Reader, seq: number): Promise<void> {
  refuseFuture(tx, seq);
  const following = sql<number>`(select count(*) from records
    where records.source = cursors.source and records.seq > ${seq})`;
  await tx.db
    .updateTable("cursors")
    .set({ seq, unread: following })
    .where((eb) => eb.and({ consumer, source }))
    .execute();
  await tx.db
    .deleteFrom("deliveries")
    .where((eb) => eb.and({ consumer, source }))
    .where((eb) => eb("state", "in", ["pending", "held"]).or(eb("state", "=", "done").and("seq", ">", seq)))
    .execute();
  // A running loop loses its lease, so that its next acknowledgement cannot undo this.
  await tx.db
    .updateTable("consumers")
    .set({ seen_at: tx.now, lease_owner: null })
    .where("name", "=", consumer)
    .execute();
  tx.news = true;
}
