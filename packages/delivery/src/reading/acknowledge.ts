import { InboxError } from "@linear-inbox/core";
import {
  countReadable,
  prepared,
  queueReadMarks,
  type Store,
  type Tx,
  unknownConsumer,
} from "@linear-inbox/store";
import { sql } from "kysely";
import { subscriptionsOf } from "../subscriptions/subscriptions.js";
import { countUnread, isWanted, positionOf, type Reader, type UnreadCount } from "./position.js";

export function refuseFuture(tx: Tx, seq: number): void {
  if (seq <= tx.lastSeq) return;
  throw new InboxError("usage", `there is no record ${seq} yet: the newest is ${tx.lastSeq}`, {
    fix: "Give the seq of a record that `read` showed.",
  });
}

const moveOn = prepared<Reader & { seq: number }>()((db, param) => {
  const seq = param(({ seq }) => seq);
  const passed = countReadable(sql.ref("cursors.source"), sql.ref("cursors.seq"), seq);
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
async function advance(tx: Tx, reader: Reader, seq: number): Promise<boolean> {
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
export async function acknowledgeIn(tx: Tx, reader: Reader, seq: number): Promise<void> {
  const { consumer, source } = reader;
  refuseFuture(tx, seq);
  const moved = await advance(tx, reader, seq);
  const [noted] = (await noteConsumed(tx, { consumer, now: tx.now, moved })).rows;
  if (!noted) throw unknownConsumer(consumer);
  if (noted.waits === 0) return;
  const finished = await tx.db
    .updateTable("deliveries")
    .set({ state: "done", done_at: tx.now })
    .where((eb) => eb.and({ consumer, source, unseen: 0 }))
    .where("state", "in", ["pending", "held"])
    .where("seq", "<=", seq)
    .returning(["consumer", "source", "seq"])
    .execute();
  if (finished.length === 0) return;
  if (!moved) await noteConsumed(tx, { consumer, now: tx.now, moved: true });
  if ((await subscriptionsOf(tx)).byConsumer.get(consumer)?.markRead)
    await queueReadMarks(
      tx,
      finished.sort((a, b) => a.seq - b.seq),
    );
}

/** The same as a transaction of its own. Returns what is left. */
export function acknowledge(store: Store, reader: Reader, seq: number): Promise<UnreadCount> {
  return store.write(async (tx) => {
    await acknowledgeIn(tx, reader, seq);
    return countUnread(await positionOf(tx, reader));
  });
}
