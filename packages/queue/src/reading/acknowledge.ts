import { InboxError } from "@linear-inbox/core";
import type { Store, Tx } from "@linear-inbox/store";
import { prepared } from "@linear-inbox/store";
import { sql } from "kysely";
import { unknownConsumer } from "../consumers.js";
import { advanceCursors } from "../cursors.js";
import { finishWaitingDeliveries } from "../deliveries/transitions.js";
import { queueReadMarks } from "../outbox/add.js";
import { subscriptionsOf } from "../subscriptions/subscriptions.js";
import { countUnread, isWanted, positionOf, type Reader, type UnreadCount } from "./position.js";

export function refuseFuture(tx: Tx, seq: number): void {
  if (seq <= tx.lastSeq) return;
  throw new InboxError("usage", `there is no record ${seq} yet: the newest is ${tx.lastSeq}`, {
    fix: "Give the seq of a record that `linear-inbox read` showed.",
  });
}

/** It counts as consuming if a cursor is behind `seq`, so it must come before they move. */
const noteConsumed = prepared<Reader & { now: number; seq: number }>()((db, param) => {
  const isBehind = sql`exists (select 1 from cursors where consumer = consumers.name
    and ${isWanted("source", param)} and seq < ${param(({ seq }) => seq)})`;
  const consumedAt = sql<number>`case when ${isBehind} then ${param(({ now }) => now)} else consumed_at end`;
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

/** Tells whether the consumer has waiting deliveries too. The statements go out together. */
async function moveCursors(tx: Tx, reader: Reader, seq: number): Promise<boolean> {
  const args = { ...reader, seq, now: tx.now };
  const [
    {
      rows: [noted],
    },
  ] = await Promise.all([noteConsumed(tx, args), advanceCursors(tx, args)]);
  if (!noted) throw unknownConsumer(reader.consumer);
  return noted.waits > 0;
}

async function finishWaiting(tx: Tx, reader: Reader, seq: number): Promise<void> {
  const { consumer } = reader;
  const finished = await finishWaitingDeliveries(tx, reader, seq);
  if (finished.length === 0) return;
  await tx.db.updateTable("consumers").set({ consumed_at: tx.now }).where("name", "=", consumer).execute();
  if ((await subscriptionsOf(tx)).byConsumer.get(consumer)?.markRead)
    await queueReadMarks(
      tx,
      finished.sort((a, b) => a.seq - b.seq),
    );
}

/** Acknowledges up to `seq`. Records in a wake are left to that wake's receipt. */
export async function acknowledgeIn(tx: Tx, reader: Reader, seq: number): Promise<void> {
  refuseFuture(tx, seq);
  if (await moveCursors(tx, reader, seq)) await finishWaiting(tx, reader, seq);
}

/** The same as a transaction of its own. Returns what is left. */
export function acknowledge(store: Store, reader: Reader, seq: number): Promise<UnreadCount> {
  return store.write(async (tx) => {
    refuseFuture(tx, seq);
    // For a plain reader that is all, in one round trip.
    const [waits, position] = await Promise.all([moveCursors(tx, reader, seq), positionOf(tx, reader)]);
    if (!waits) return countUnread(position);
    await finishWaiting(tx, reader, seq);
    return countUnread(await positionOf(tx, reader));
  });
}
