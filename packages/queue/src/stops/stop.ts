import type { InboxRecord, Stop, StopKind } from "@linear-inbox/core";
import { insertEach, labelColumn, selectEach, type Tx, textColumn } from "@linear-inbox/store";
import { dropStarts } from "../feedback/starts.js";
import { noteClosed } from "../lane-ends.js";
import { laneKeyOf } from "../lane-key.js";
import type { Subscriptions } from "../subscriptions/subscriptions.js";
import { endWork } from "./end-work.js";
import { isOlder } from "./withdrawal.js";

// Stops that come from a source.

const KEY = { consumer: "text", source: "text", key: "text" } as const;
const selectKnown = selectEach<{ key: string }>()(
  KEY,
  "select key from stops where consumer = @consumer and source = @source and key = @key",
);
const insertStops = insertEach("stops", {
  ...KEY,
  issue_id: "text",
  kind: "text",
  created_at: "int",
  seq: "int",
  stored_at: "int",
});

interface SourceStop extends Omit<Stop, "kind"> {
  kind: StopKind;
  /** Of records from the same millisecond, those up to this are older. */
  seq: number;
  consumers: string[];
}

async function applyStop(
  tx: Tx,
  subscriptions: Subscriptions,
  source: string,
  stop: SourceStop,
): Promise<void> {
  const { kind, issue, seq } = stop;
  const issueId = labelColumn(issue.id);
  for (const consumer of stop.consumers) {
    const row = {
      consumer,
      source,
      key: textColumn(stop.key),
      issue_id: issueId,
      kind,
      seq,
      created_at: Date.parse(stop.createdAt),
    };
    // A source may tell of it again, as when a mention follows its comment.
    if ((await selectKnown(tx, [row])).length > 0) continue;
    await insertStops(tx, [{ ...row, stored_at: tx.now }]);
    await dropStarts(tx, row);
    const lane = laneKeyOf(subscriptions.lanesOf(consumer).per, { source, scope: { issue } });
    await endWork(tx, {
      consumer,
      lane,
      reason: kind,
      covers: (delivery) =>
        delivery.source === source && delivery.issue_id === issueId && isOlder(delivery, row),
    });
    if (kind === "closed" && lane.startsWith("issue/"))
      await noteClosed(tx, [{ consumer, lane, now: tx.now }]);
  }
}

interface Arrived {
  source: string;
  stops: readonly Stop[];
  /** The new records of the same batch. A comment among them may be a stop. */
  records: readonly InboxRecord[];
  /** The newest `seq` before the batch. */
  seqBefore: number;
}

/** Acts on each stop once, for every consumer whose `stop_on` has it. */
export async function applyStops(
  tx: Tx,
  subscriptions: Subscriptions,
  { source, stops, records, seqBefore }: Arrived,
): Promise<void> {
  const names = [...subscriptions.byConsumer.keys()];
  for (const stop of stops) {
    const consumers = names.filter((name) => subscriptions.lanesOf(name).stopOn.includes(stop.kind));
    await applyStop(tx, subscriptions, source, { ...stop, seq: seqBefore, consumers });
  }
  for (const record of records) {
    const issue = record.scope?.issue;
    if (!issue || !record.asksToStop) continue;
    const consumers = names.filter((name) => subscriptions.isStoppedBy(name, record));
    await applyStop(tx, subscriptions, source, { ...record, kind: "comment", issue, consumers });
  }
}
