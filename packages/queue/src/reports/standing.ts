import type { InboxRecord } from "@linear-inbox/core";
import { fromTime, type Tx, type Withdrawal } from "@linear-inbox/store";
import { type Expression, sql } from "kysely";
import { type PassOver, subscriptionsOf } from "../subscriptions/subscriptions.js";
import type { ConsumerFacts } from "./consumer-facts.js";
import { describeLane } from "./queue-status.js";
import type { QueuedLane } from "./types.js";
import type { WakeEntry } from "./wake-entry.js";
import { entriesOf, listWakes } from "./wake-log.js";

type State =
  /** `acknowledged` is for a record that a cursor has passed, of which no more is kept. */
  | { state: "consumed" | "acknowledged" | "held" }
  | { state: "in-wake"; wake: WakeEntry }
  | { state: "withdrawn"; why: Withdrawal; stoppedIn: string | undefined }
  | { state: "waiting"; lane: QueuedLane }
  | { state: "passed-over"; why: PassOver }
  /** The consumer began after the record, or had other rules then. */
  | { state: "skipped" };

/** How a record stands for a consumer. */
export type Standing = State & {
  /** The wake that holds the record, or the last that was refused with it. */
  wake: WakeEntry | undefined;
  doneAt: string | undefined;
  /** Whether the consumer asked for such records, and does not merely read everything. */
  isChosen: boolean;
};

export async function standingOf(
  tx: Tx,
  { status, queue }: ConsumerFacts,
  record: InboxRecord,
): Promise<Standing> {
  const { name: consumer, cursors, lastConsumedAt } = status;
  const { seq, source } = record;
  const subscriptions = await subscriptionsOf(tx);
  const isSubscribed = subscriptions.byConsumer.has(consumer);
  const delivery = await tx.db
    .selectFrom("deliveries")
    .selectAll()
    .where((eb) => eb.and({ consumer, seq }))
    .executeTakeFirst();
  const [wake] = delivery?.wake
    ? await entriesOf(tx, [delivery.wake])
    : (await listWakes(tx, { consumer, state: "unavailable", limit: 1 })).filter(({ seqs }) =>
        seqs.includes(seq),
      );

  async function stateOf(): Promise<State> {
    if (delivery?.state === "done") return { state: "consumed" };
    if (delivery?.state === "held") return { state: "held" };
    if (delivery?.state === "in-wake" && wake) return { state: "in-wake", wake };
    if (delivery?.state === "withdrawn")
      return { state: "withdrawn", why: delivery.reason ?? "hand", stoppedIn: delivery.wake ?? undefined };
    const why = !delivery && subscriptions.passOver(consumer, record);
    if (why) return { state: "passed-over", why };
    if (delivery || seq > (cursors[source] ?? 0))
      return { state: "waiting", lane: await describeLane(tx, queue, delivery?.lane ?? "consumer") };
    return { state: !isSubscribed && lastConsumedAt ? "acknowledged" : "skipped" };
  }
  return {
    wake,
    doneAt: fromTime(delivery?.done_at || null),
    isChosen: isSubscribed || delivery !== undefined,
    ...(await stateOf()),
  };
}

/** Of these records, the newest that still needs someone in each wake or queue. */
export async function unfinishedAmong(
  { db }: Tx,
  seqs: Expression<{ seq: number }>,
  limit: number,
): Promise<number[]> {
  const rows = await db
    .selectFrom("deliveries")
    .where(sql<boolean>`seq in ${seqs}`)
    .where("state", "in", ["pending", "held", "in-wake"])
    .select((eb) => eb.fn.max("seq").as("newest"))
    .groupBy(["consumer", "state", "wake"])
    .orderBy("newest")
    .limit(limit)
    .execute();
  return rows.map(({ newest }) => newest);
}
