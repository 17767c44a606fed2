import type { InboxRecord } from "@linear-inbox/core";
import { selectEach, type Tx } from "@linear-inbox/store";
import { addDeliveries } from "./deliveries/add.js";
import { removeDeliveries } from "./deliveries/transitions.js";
import { queueReadMarks } from "./outbox/add.js";
import { cancelMarks } from "./outbox/cancel.js";
import type { Subscriptions } from "./subscriptions/subscriptions.js";

// What it means for a consumer that has finished with a record when another event joins that record.

const finishedWith = selectEach<{ consumer: string; source: string; seq: number; wake: string | null }>()(
  { seq: "int" },
  "select consumer, source, seq, wake from deliveries where seq = @seq and state = 'done'",
);

/** The notification that joined is behind the record too, so it is marked read. */
export async function followAmended(
  tx: Tx,
  subscriptions: Subscriptions,
  seqs: readonly number[],
): Promise<void> {
  const done = await finishedWith(
    tx,
    [...new Set(seqs)].map((seq) => ({ seq })),
  );
  await queueReadMarks(
    tx,
    done.filter(({ consumer }) => subscriptions.byConsumer.get(consumer)?.markRead),
  );
}

/**
 * A source can send a comment and its mention separately. A reader that acknowledged the comment gets
 * the mention. A consumer that was woken for the comment is not woken again.
 */
export async function followReplaced(
  tx: Tx,
  subscriptions: Subscriptions,
  records: readonly InboxRecord[],
  onlyFor?: string,
): Promise<void> {
  const replacing = new Map(records.flatMap((record) => (record.supersedes ? [[record.seq, record]] : [])));
  for (const row of await finishedWith(tx, [...replacing.values()])) {
    const { consumer } = row;
    const record = replacing.get(row.seq);
    const subscription = subscriptions.byConsumer.get(consumer);
    if (!record || !subscription || consumer !== (onlyFor ?? consumer)) continue;
    await cancelMarks(tx, [row]);
    if (row.wake === null && !subscription.wake && subscriptions.passOver(consumer, record) === undefined) {
      await removeDeliveries(tx, [row]);
      // As if shown, so that it does not fall back to a consumer who would answer the same comment.
      await addDeliveries(tx, subscriptions, [{ consumer, record, since: tx.now, shown: 1 }]);
    } else if (subscription.markRead) await queueReadMarks(tx, [row]);
  }
}
