import type { InboxRecord } from "@linear-inbox/core";
import { type DeliveryRow, insertEach, labelColumn, type Tx } from "@linear-inbox/store";
import { isRequest } from "../feedback/requests.js";
import { queueSeen } from "../feedback/seen.js";
import { enqueue, placementOf } from "../lanes.js";
import { withdrawalsOf } from "../stops/withdrawal.js";
import type { Subscriptions } from "../subscriptions/subscriptions.js";

export interface NewDelivery {
  consumer: string;
  record: InboxRecord;
  since: number;
  unseen?: number;
  shown?: number;
  /** The loop guard holds it. */
  held?: boolean;
}

export function isWaiting({ state }: Pick<DeliveryRow, "state">): boolean {
  return state === "pending" || state === "held";
}

const insertRows = insertEach(
  "deliveries",
  {
    consumer: "text",
    seq: "int",
    source: "text",
    lane: "text",
    state: "text",
    issue_id: "text",
    since: "int",
    created_at: "int",
    unseen: "int",
    shown: "int",
    can_move: "int",
    is_request: "int",
    reason: "text",
    done_at: "int",
  },
  "on conflict do nothing",
);

/** Makes records pending and queues their lanes, or withdraws them. A consumer's delivery that exists is left as it is. */
export async function addDeliveries(
  tx: Tx,
  subscriptions: Subscriptions,
  added: readonly NewDelivery[],
  { isRepeat = false } = {},
): Promise<void> {
  if (added.length === 0) return;
  const whyWithdrawn = await withdrawalsOf(tx, subscriptions, added, isRepeat);
  const rows = added.map((delivery) => {
    const { consumer, record, since, unseen = 0, shown = 0, held } = delivery;
    const reason = whyWithdrawn(delivery) ?? null;
    return {
      consumer,
      seq: record.seq,
      source: record.source,
      ...placementOf(subscriptions.lanesOf(consumer), record),
      state: reason ? "withdrawn" : held ? "held" : "pending",
      reason,
      done_at: reason ? tx.now : null,
      issue_id: record.event === "notice" ? null : labelColumn(record.scope?.issue?.id),
      since,
      created_at: Date.parse(record.createdAt),
      unseen,
      shown,
      is_request: isRequest(record) ? 1 : 0,
      can_move: subscriptions.canMove(consumer, record) ? 1 : 0,
    };
  });
  await insertRows(tx, rows);
  await enqueue(
    tx,
    rows.filter(({ reason }) => reason === null),
  );
  // What is only put back has been seen before.
  if (!isRepeat)
    await queueSeen(
      tx,
      subscriptions,
      added.filter((_, at) => rows[at]?.reason === null),
    );
  tx.changed = true;
}
