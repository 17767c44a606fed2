import { countReadable, requireSource, type Store } from "@linear-inbox/store";
import { sql } from "kysely";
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
    const at = sql.lit(seq);
    await tx.db
      .updateTable("cursors")
      .set({
        seq,
        unread: countReadable(sql.ref("cursors.source"), at),
        paused_seq: sql`case when paused_seq is not null then ${at} end`,
      })
      .where((eb) => eb.and({ consumer, source }))
      .execute();
    await tx.db
      .deleteFrom("deliveries")
      .where((eb) => eb.and({ consumer, source }))
      .where((eb) =>
        eb("state", "in", ["pending", "held"]).or(eb("state", "!=", "in-wake").and("seq", ">", seq)),
      )
      .execute();
    // A running loop loses its lease, so that its next acknowledgement cannot undo this.
    await tx.db
      .updateTable("consumers")
      .set({ seen_at: tx.now, lease_owner: null })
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
