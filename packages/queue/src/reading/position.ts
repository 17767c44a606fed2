import { requireSource, selectEach, type Tx } from "@linear-inbox/store";
import { unknownConsumer } from "../unknown-consumer.js";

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

/** A reader as the fields of a batch statement. A null source stands for all. */
export const READER = { consumer: "text", source: "text" } as const;

export function fieldsOf({ consumer, source }: Reader): { consumer: string; source: string | null } {
  return { consumer, source: source ?? null };
}

/** SQL that is true of a row's source if the reader wants it. */
export function isWanted(column: string): string {
  return `${column} = coalesce(@source, ${column})`;
}

/** SQL for the reader's deliveries that nobody has taken. One beyond the cursor is counted there. */
export function waitingDeliveries(state: "pending" | "held"): string {
  return `select deliveries.seq from deliveries
    where deliveries.consumer = @consumer and deliveries.state = '${state}' and ${isWanted("deliveries.source")}
      and deliveries.seq <= (select own.seq from cursors as own
        where own.consumer = deliveries.consumer and own.source = deliveries.source)`;
}

const countWaiting = (state: "pending" | "held"): string =>
  `(select count(*) from (${waitingDeliveries(state)} limit ${MAX_UNREAD + MAX_READ + 1}) as waiting)`;

interface PositionRow {
  missed: number;
  seen_at: number;
  waiting: number;
  source: string | null;
  seq: number | null;
  unread: number | null;
}

const selectPosition = selectEach<PositionRow>()(
  READER,
  `select missed, seen_at, ${countWaiting("pending")} + ${countWaiting("held")} as waiting, source, seq, unread
   from consumers left join cursors on consumer = name where name = @consumer`,
);

export function positionRows(tx: Pick<Tx, "runBatch">, reader: Reader): Promise<PositionRow[]> {
  return selectPosition(tx, [fieldsOf(reader)]);
}

/** `given` spares the query. */
export async function positionOf(tx: Tx, reader: Reader, given?: PositionRow[]): Promise<Position> {
  const rows = given ?? (await positionRows(tx, reader));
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
