import type { Draft, Stop } from "@linear-inbox/core";
import { type Append, append, type Tx, updateEach } from "@linear-inbox/store";
import { addDeliveries } from "./deliveries.js";
import { followAmended, followReplaced } from "./replaced.js";
import { applyStops } from "./stops/stop.js";
import { subscriptionsOf } from "./subscriptions/subscriptions.js";

const MOVE = { set: "seq = @seq", where: "seq = @old" };
const moveDeliveries = updateEach("deliveries", { old: "int", seq: "int" }, MOVE);
const moveWrites = updateEach("outbox", { old: "int", seq: "int" }, MOVE);

const passCursors = updateEach(
  "cursors",
  { source: "text", seq: "int" },
  {
    set: "seq = @seq, unread = 0",
    where: "source = @source and consumer in (select consumer from subscriptions)",
  },
);

/**
 * Stores drafts and, in the same transaction, acts on stops and gives each new record to the subscribed consumers whose it is.
 * Returns the drafts that got a new `seq`.
 */
export async function storeAndDistribute(
  tx: Tx,
  drafts: Omit<Append, "route">,
  stops: readonly Stop[] = [],
): Promise<Draft[]> {
  const seqBefore = tx.lastSeq;
  const subscriptions = await subscriptionsOf(tx);
  const { records, amended } = await append(tx, { ...drafts, route: subscriptions.router?.routeOf });
  const moves = records.flatMap(({ seq, supersedes }) => (supersedes ? { old: supersedes, seq } : []));
  await moveDeliveries(tx, moves);
  await moveWrites(tx, moves);
  if (subscriptions.byConsumer.size === 0) return records;

  await applyStops(tx, subscriptions, { source: drafts.source.name, stops, records, seqBefore });
  await followAmended(tx, subscriptions, amended);
  await followReplaced(tx, subscriptions, records);
  const consumers = [...subscriptions.byConsumer.keys()];
  const deliveries = records.flatMap((record) =>
    consumers.flatMap((consumer) =>
      subscriptions.passOver(consumer, record) ? [] : { consumer, record, since: tx.now },
    ),
  );
  await addDeliveries(tx, subscriptions, deliveries);
  if (records.length > 0) await passCursors(tx, [{ source: drafts.source.name, seq: tx.lastSeq }]);
  return records;
}
