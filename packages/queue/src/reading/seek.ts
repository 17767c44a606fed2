import { requireSource, type Store } from "@linear-inbox/store";
import { setCursors } from "../cursors.js";
import { clearDeliveries } from "../deliveries/transitions.js";
import { refreshQueue } from "../lanes.js";
import { reassignWaiting } from "../subscriptions/reassign.js";
import { subscriptionsOf } from "../subscriptions/subscriptions.js";
import { refuseFuture } from "./acknowledge.js";
import { countUnread, positionOf, type Reader, type UnreadCount } from "./position.js";

/** Makes exactly what follows `to` unread. What it passes over does not count as consumed. */
export function seek(store: Store, reader: Reader, to: number | "earliest" | "latest"): Promise<UnreadCount> {
  const { consumer, source } = reader;
  return store.write(async (tx) => {
    await requireSource(tx, source);
    const seq = typeof to === "number" ? to : { earliest: 0, latest: tx.lastSeq }[to];
    refuseFuture(tx, seq);
    await setCursors(tx, reader, seq);
    await clearDeliveries(tx, reader, seq);
    // A running loop loses its turn, so that its next acknowledgement cannot undo this.
    await tx.db
      .updateTable("consumers")
      .set({ seen_at: tx.now, reader: null })
      .where("name", "=", consumer)
      .execute();
    const subscriptions = await subscriptionsOf(tx);
    if (subscriptions.byConsumer.has(consumer))
      await reassignWaiting(tx, {
        before: subscriptions,
        after: subscriptions,
        consumers: [consumer],
        isSeek: true,
      });
    await refreshQueue(tx, consumer);
    tx.changed = true;
    return countUnread(await positionOf(tx, reader));
  });
}
