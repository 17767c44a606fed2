import { InboxError, pasteable } from "@linear-inbox/core";
import { type Store, selectEach, type Tx, updateEach } from "@linear-inbox/store";
import { advanceCursors } from "../cursors.js";
import { finishWaitingDeliveries } from "../deliveries/transitions.js";
import { queueReadMarks } from "../outbox/add.js";
import { subscriptionsOf } from "../subscriptions/subscriptions.js";
import { unknownConsumer } from "../unknown-consumer.js";
import {
  countUnread,
  fieldsOf,
  isWanted,
  positionOf,
  positionRows,
  READER,
  type Reader,
  type UnreadCount,
} from "./position.js";

export function refuseFuture(tx: Tx, seq: number): void {
  if (seq <= tx.lastSeq) return;
  throw new InboxError("usage", `there is no record ${seq} yet: the newest is ${tx.lastSeq}`, {
    fix: `Give the seq of a record that ${pasteable("linear-inbox read")} showed.`,
  });
}

/** It counts as consuming if a cursor is behind `seq`, so it must come before they move. */
const noteConsumed = updateEach(
  "consumers",
  { ...READER, seq: "int" },
  {
    set: `seen_at = now_ms(), missed = 0, consumed_at = case
      when exists (select 1 from cursors where consumer = @consumer and ${isWanted("source")} and seq < @seq) then now_ms()
      else consumed_at end`,
    where: "name = @consumer",
  },
);

const selectWaits = selectEach<{ waits: number }>()(
  { consumer: "text" },
  `select case when exists (select 1 from deliveries where consumer = name and state in ('pending', 'held'))
   then 1 else 0 end as waits from consumers where name = @consumer`,
);

async function moveCursors(tx: Pick<Tx, "runBatch">, reader: Reader, seq: number): Promise<void> {
  const args = [{ ...fieldsOf(reader), seq }];
  await noteConsumed(tx, args);
  await advanceCursors(tx, args);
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
  await moveCursors(tx, reader, seq);
  const [found] = await selectWaits(tx, [reader]);
  if (!found) throw unknownConsumer(reader.consumer);
  if (found.waits) await finishWaiting(tx, reader, seq);
}

/** The same as a transaction of its own. Returns what is left. */
export function acknowledge(store: Store, reader: Reader, seq: number): Promise<UnreadCount> {
  // For a plain reader this is all the work, so it goes out with `begin`. A refusal rolls it back.
  let moved: ReturnType<typeof positionRows> | undefined;
  function first(tx: Pick<Tx, "runBatch">): void {
    moved = moveCursors(tx, reader, seq).then(() => positionRows(tx, reader));
    moved.catch(() => {});
  }
  async function finish(tx: Tx): Promise<UnreadCount> {
    const rows = await moved;
    refuseFuture(tx, seq);
    const position = await positionOf(tx, reader, rows);
    if (position.waiting === 0) return countUnread(position);
    await finishWaiting(tx, reader, seq);
    return countUnread(await positionOf(tx, reader));
  }
  return store.write(finish, { first });
}
