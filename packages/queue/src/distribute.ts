import type { Draft, Source, Batch as SourceBatch } from "@linear-inbox/core";
import { type Append, append, type Tx } from "@linear-inbox/store";
import { countStored, passSubscribedCursors } from "./cursors.js";
import { addDeliveries } from "./deliveries/add.js";
import { moveDeliveries } from "./deliveries/transitions.js";
import { moveWrites } from "./outbox/add.js";
import { followAmended, followReplaced } from "./replaced.js";
import { applyStops } from "./stops/stop.js";
import { subscriptionsOf } from "./subscriptions/subscriptions.js";
import { followIssues } from "./watching.js";

/**
 * Stores drafts and, in the same transaction, acts on stops and gives each new record to the subscribed consumers whose it is.
 * Returns the drafts that got a new `seq`.
 */
export async function storeAndDistribute(
  tx: Tx,
  { onlyFor, ...drafts }: Omit<Append, "route"> & { source: Pick<Source, "rules">; onlyFor?: string },
  { stops = [], issues = [] }: Pick<SourceBatch, "stops" | "issues"> = {},
): Promise<Draft[]> {
  const seqBefore = tx.lastSeq;
  const subscriptions = await subscriptionsOf(tx);
  const { records, amended } = await append(tx, { ...drafts, route: subscriptions.router?.routeOf });
  const moves = records.flatMap(({ seq, supersedes }) => (supersedes ? { old: supersedes, seq } : []));
  await countStored(tx, drafts.source.name, records, onlyFor);
  await moveDeliveries(tx, moves);
  await moveWrites(tx, moves);
  if (subscriptions.byConsumer.size === 0) return records;

  await applyStops(tx, subscriptions, { source: drafts.source.name, stops, records, seqBefore });
  await followIssues(tx, subscriptions, drafts.source, issues);
  await followAmended(tx, subscriptions, amended);
  await followReplaced(tx, subscriptions, records);
  const consumers = [...subscriptions.byConsumer.keys()];
  const deliveries = records.flatMap((record) =>
    consumers.flatMap((consumer) =>
      subscriptions.passOver(consumer, record) ? [] : { consumer, record, since: tx.now },
    ),
  );
  await addDeliveries(tx, subscriptions, deliveries);
  if (records.length > 0) await passSubscribedCursors(tx, [{ source: drafts.source.name, seq: tx.lastSeq }]);
  return records;
}
