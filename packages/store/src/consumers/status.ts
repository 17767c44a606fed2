import { type ConsumerStatus, isoTime } from "@linear-inbox/core";
import { fromTime } from "../columns.js";
import { isLive } from "../lease.js";
import type { Tx } from "../store.js";
import { countUnread, positionOf } from "./position.js";
import { readUnread } from "./read.js";

async function storedAt(tx: Tx, seq: number): Promise<string | undefined> {
  const row = await tx.db.selectFrom("records").select("stored_at").where("seq", "=", seq).executeTakeFirst();
  return fromTime(row?.stored_at ?? null);
}

export async function consumerStatuses(tx: Tx): Promise<Omit<ConsumerStatus, "configured">[]> {
  const statuses: Omit<ConsumerStatus, "configured">[] = [];
  for (const row of await tx.db.selectFrom("consumers").selectAll().orderBy("name").execute()) {
    const reader = { consumer: row.name };
    const position = await positionOf(tx, reader);
    const [oldest] = await readUnread(tx, reader, position, 1);
    statuses.push({
      name: row.name,
      ...countUnread(position),
      oldestUnreadAt: oldest && (await storedAt(tx, oldest.seq)),
      missed: row.missed,
      attached: isLive(row.lease_until, tx.now) || isLive(row.attached_until, tx.now),
      lastSeenAt: isoTime(row.seen_at),
      lastConsumedAt: fromTime(row.consumed_at),
      cursors: Object.fromEntries(position.cursors.map(({ source, seq }) => [source, seq])),
    });
  }
  return statuses;
}
