import { type ConsumerStatus, isoTime } from "@linear-inbox/core";
import { fromTime } from "../columns.js";
import { isLive } from "../lease.js";
import type { Tx } from "../store.js";
import type { DeliveryRow } from "../tables.js";
import { countUnread, positionOf } from "./position.js";
import { readUnread } from "./read.js";

async function storedAt(tx: Tx, seq: number): Promise<string | undefined> {
  const row = await tx.db.selectFrom("records").select("stored_at").where("seq", "=", seq).executeTakeFirst();
  return fromTime(row?.stored_at ?? null);
}

/** The part of a consumer's status that does not come from the config. */
export type StoredStatus = Omit<
  ConsumerStatus,
  "configured" | "receiver" | "following" | "uncertain" | "openWake" | "unavailable" | "findings"
> & { unavailableSince: string | undefined };

async function countDeliveries(tx: Tx, consumer: string, which: Partial<DeliveryRow>): Promise<number> {
  const { state, mark } = which;
  const { count } = await tx.db
    .selectFrom("deliveries")
    .select((eb) => eb.fn.countAll<number>().as("count"))
    .where((eb) => eb.and({ consumer, state, mark }))
    .executeTakeFirstOrThrow();
  return count;
}

export async function consumerStatuses(tx: Tx): Promise<StoredStatus[]> {
  const statuses: StoredStatus[] = [];
  for (const row of await tx.db.selectFrom("consumers").selectAll().orderBy("name").execute()) {
    const reader = { consumer: row.name };
    const position = await positionOf(tx, reader);
    const [oldest] = await readUnread(tx, reader, position, 1);
    statuses.push({
      name: row.name,
      ...countUnread(position),
      oldestUnreadAt: oldest && (await storedAt(tx, oldest.seq)),
      missed: row.missed,
      waiting: await countDeliveries(tx, row.name, { state: "pending" }),
      held: await countDeliveries(tx, row.name, { state: "held" }),
      marksDue: await countDeliveries(tx, row.name, { state: "done", mark: "wanted" }),
      unavailableSince: fromTime(row.unavailable_since),
      attached: isLive(row.lease_until, tx.now) || isLive(row.attached_until, tx.now),
      lastSeenAt: isoTime(row.seen_at),
      lastConsumedAt: fromTime(row.consumed_at),
      cursors: Object.fromEntries(position.cursors.map(({ source, seq }) => [source, seq])),
    });
  }
  return statuses;
}
