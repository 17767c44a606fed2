import type { Db, Param, Tx } from "@linear-inbox/store";
import { prepared, requireSource } from "@linear-inbox/store";
import { type RawBuilder, sql } from "kysely";
import { unknownConsumer } from "../consumers.js";

/** Whose records, and from where. */
export interface Reader {
  consumer: string;
  source?: string | undefined;
}

/**
 * What a consumer has left to read: the records after its cursors, and, if it is subscribed, the
 * deliveries that wait behind them.
 */
export interface Position {
  cursors: { source: string; seq: number; unread: number }[];
  /** Counted only so far that the cap can be told. */
  waiting: number;
  missed: number;
  seenAt: number;
}

const MAX_UNREAD = 10_000;
export const MAX_READ = 1000;

/** True of a row's source if the reader wants it. */
export function isWanted(column: string, param: Param<Reader>): RawBuilder<boolean> {
  return sql`${sql.ref(column)} = coalesce(${param(({ source }) => source ?? null)}, ${sql.ref(column)})`;
}

/** The deliveries that nobody has taken. One beyond the cursor is counted there. */
export function waitingDeliveries(db: Db, param: Param<Reader>, state: "pending" | "held") {
  return db
    .selectFrom("deliveries")
    .select("deliveries.seq")
    .where(
      "deliveries.consumer",
      "=",
      param(({ consumer }) => consumer),
    )
    .where("deliveries.state", "=", sql.lit(state))
    .where(isWanted("deliveries.source", param))
    .where("deliveries.seq", "<=", (eb) =>
      eb
        .selectFrom("cursors")
        .select("cursors.seq")
        .whereRef("cursors.consumer", "=", "deliveries.consumer")
        .whereRef("cursors.source", "=", "deliveries.source"),
    );
}

const selectPosition = prepared<Reader>()((db, param) => {
  const count = (state: "pending" | "held") =>
    sql`(select count(*) from ${waitingDeliveries(db, param, state).limit(sql.lit(MAX_UNREAD + MAX_READ + 1))} as waiting)`;
  return db
    .selectFrom("consumers")
    .leftJoin("cursors", "cursors.consumer", "consumers.name")
    .select(["missed", "seen_at", "cursors.source", "cursors.seq", "cursors.unread"])
    .select(sql<number>`${count("pending")} + ${count("held")}`.as("waiting"))
    .where(
      "name",
      "=",
      param(({ consumer }) => consumer),
    );
});

export async function positionOf(tx: Tx, reader: Reader): Promise<Position> {
  const { rows } = await selectPosition(tx, reader);
  const [first] = rows;
  if (!first) throw unknownConsumer(reader.consumer);
  const cursors = rows.flatMap(({ source, seq, unread }) =>
    source !== null && source === (reader.source ?? source)
      ? { source, seq: seq ?? 0, unread: unread ?? 0 }
      : [],
  );
  if (cursors.length === 0) await requireSource(tx, reader.source);
  return { cursors, waiting: first.waiting, missed: first.missed, seenAt: first.seen_at };
}

export interface UnreadCount {
  unread: number;
  unreadCapped: boolean;
}

/** `taken` is how many have been acknowledged since `position` was read. */
export function countUnread({ cursors, waiting }: Position, taken = 0): UnreadCount {
  const total = cursors.reduce((sum, { unread }) => sum + unread, waiting - taken);
  return { unread: Math.min(total, MAX_UNREAD), unreadCapped: total > MAX_UNREAD };
}
