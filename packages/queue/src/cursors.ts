import type { InboxRecord } from "@linear-inbox/core";
import { type Tx, updateEach } from "@linear-inbox/store";
import { sql } from "kysely";
import { countReadable } from "./reading/count.js";
import { isWanted, READER, type Reader } from "./reading/position.js";

// Every change of a cursor. A cursor counts the records that follow it, so that asking costs the same at any size.

export async function addConsumerCursors({ db }: Tx, consumer: string, at: number): Promise<void> {
  const unread = sql.raw(countReadable("sources.name", at));
  await sql`insert into cursors (consumer, source, seq, unread)
    select ${consumer}, name, ${sql.lit(at)}, ${unread} from sources`.execute(db);
}

export async function addSourceCursors({ db }: Tx, source: string): Promise<void> {
  await sql`insert into cursors (consumer, source, seq, unread) select name, ${source}, 0, 0 from consumers`.execute(
    db,
  );
}

const addUnread = updateEach(
  "cursors",
  { source: "text", count: "int" },
  { set: "unread = unread + @count", where: "source = @source" },
);

/** New records are unread for every consumer, unless they are `onlyFor` one. What they replace no longer is. */
export async function countStored(
  tx: Tx,
  source: string,
  records: readonly InboxRecord[],
  onlyFor: string | undefined,
): Promise<void> {
  if (records.length === 0) return;
  for (const { supersedes } of records) {
    if (supersedes === undefined) continue;
    await tx.db
      .updateTable("cursors")
      .set((eb) => ({ unread: eb("unread", "-", 1) }))
      .where("source", "=", source)
      .where("seq", "<", supersedes)
      .execute();
  }
  if (onlyFor === undefined) await addUnread(tx, [{ source, count: records.length }]);
  else
    await tx.db
      .insertInto("addressed_records")
      .values(records.map(({ seq }) => ({ seq, source, consumer: onlyFor })))
      .execute();
}

const KEY = { consumer: "text", source: "text" } as const;
const ONE = "consumer = @consumer and source = @source";

export const subtractUnread = updateEach(
  "cursors",
  { ...KEY, count: "int" },
  { set: "unread = unread - @count", where: ONE },
);

/** Never moves one backward. */
export const advanceCursors = updateEach(
  "cursors",
  { ...READER, seq: "int" },
  {
    set: `seq = @seq, unread = unread - ${countReadable("cursors.source", "cursors.seq", "@seq")}`,
    where: `consumer = @consumer and ${isWanted("source")} and seq < @seq`,
  },
);

/** Moves either way. */
export async function setCursors({ db }: Tx, { consumer, source }: Reader, seq: number): Promise<void> {
  const at = sql.lit(seq);
  await db
    .updateTable("cursors")
    .set({
      seq,
      unread: sql.raw(countReadable("cursors.source", seq)),
      paused_seq: sql`case when paused_seq is not null then ${at} end`,
    })
    .where((eb) => eb.and({ consumer, source }))
    .execute();
}

/** Up to the source's newest record. What the consumer has left of them is in its deliveries. */
export const passCursors = updateEach(
  "cursors",
  { ...KEY, seq: "int" },
  { set: "seq = @seq, unread = 0", where: `${ONE} and seq < @seq` },
);

/** The same for every subscribed consumer. */
export const passSubscribedCursors = updateEach(
  "cursors",
  { source: "text", seq: "int" },
  {
    set: "seq = @seq, unread = 0",
    where: "source = @source and consumer in (select consumer from subscriptions)",
  },
);

/** While a consumer is not following, its cursors remember where that began. */
export async function markPaused({ db }: Tx, consumer: string, isPaused: boolean): Promise<void> {
  await db
    .updateTable("cursors")
    .set((eb) => ({ paused_seq: isPaused ? eb.fn.coalesce("paused_seq", "seq") : null }))
    .where("consumer", "=", consumer)
    .execute();
}

/** Call `recountUnread` afterwards. */
export const placeCursors = updateEach(
  "cursors",
  { ...KEY, seq: "int", paused_seq: "int" },
  { set: "seq = @seq, paused_seq = @paused_seq", where: ONE },
);

export async function recountUnread({ db }: Tx, source: string): Promise<void> {
  const unread = sql.raw<number>(countReadable("cursors.source", "cursors.seq"));
  await db.updateTable("cursors").set({ unread }).where("source", "=", source).execute();
}

/** Leaves no record of the source unread, for anyone. */
export async function skipSource({ db, lastSeq }: Tx, source: string): Promise<void> {
  await db
    .updateTable("cursors")
    .set({ seq: lastSeq, unread: 0, paused_seq: null })
    .where("source", "=", source)
    .execute();
}
