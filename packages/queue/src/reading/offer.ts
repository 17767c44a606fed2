import { InboxError, type InboxRecord, pasteable } from "@linear-inbox/core";
import type { Tx } from "@linear-inbox/store";
import { addDeliveries } from "../deliveries/add.js";
import { WITHDRAWAL_TEXTS } from "../stops/withdrawal.js";
import { subscriptionsOf } from "../subscriptions/subscriptions.js";
import { countUnread, positionOf, type UnreadCount } from "./position.js";

/** Gives a consumer one record that it never had. Its other records and its cursors stay as they are. */
export async function offer(tx: Tx, consumer: string, stored: InboxRecord): Promise<UnreadCount> {
  const { seq } = stored;
  const refuse = (why: string, fix: string): InboxError =>
    new InboxError("usage", `#${seq} is not offered to ${consumer}: ${why}`, { fix });
  const trace = pasteable(`linear-inbox trace ${seq}`);
  const delivery = tx.db
    .selectFrom("deliveries")
    .select("reason")
    .where((eb) => eb.and({ consumer, seq }));

  await positionOf(tx, { consumer });
  const subscriptions = await subscriptionsOf(tx);
  if (!subscriptions.byConsumer.has(consumer)) {
    const seek = pasteable(`linear-inbox consumers seek ${consumer} ${seq - 1}`);
    throw refuse("it reads every record in order", `For this record and all that follow, run ${seek}.`);
  }
  if (await delivery.executeTakeFirst())
    throw refuse("it has been given that record already", `${trace} shows what became of it.`);

  // The stored route is by the rules of its day.
  const isRerouted = subscriptions.router?.routeOf(stored) === consumer && stored.route !== consumer;
  const record = isRerouted ? { ...stored, route: consumer, routedFrom: undefined } : stored;
  // The queue checks the rules again after a refused wake, so a record that fails them could be lost.
  if (subscriptions.passOver(consumer, record))
    throw refuse("its rules still pass that record over", `${trace} names the setting to change first.`);
  if (isRerouted)
    await tx.db
      .updateTable("records")
      .set({ route: consumer, routed_from: null })
      .where("seq", "=", seq)
      .execute();

  // A reader may have been shown later records, and acknowledging those must not take this one.
  await addDeliveries(tx, subscriptions, [{ consumer, record, since: tx.now, unseen: 1 }], {
    isRepeat: true,
  });
  const reason = (await delivery.executeTakeFirst())?.reason;
  if (reason) throw refuse(WITHDRAWAL_TEXTS[reason], "A new comment on the issue wakes the agent as usual.");
  return countUnread(await positionOf(tx, { consumer }));
}
