import { DAY } from "@linear-inbox/core";
import { sql } from "kysely";
import { insertEach } from "./batch.js";
import type { OutboxRow } from "./delivery-tables.js";
import type { Tx } from "./store.js";

export type NewWrite = Pick<OutboxRow, "key" | "kind" | "source" | "seq" | "consumer" | "queue"> &
  Partial<Pick<OutboxRow, "wake" | "retry_at">> & { text?: string };

/** A write that has failed more often than this, and for a day, is set aside as refused. */
export const GIVE_UP_TRIES = 10;
/** An unsent write holds its record this long, and a refused comment is tried again by itself for as long. */
export const WRITE_TTL_MS = 30 * DAY;

const FIELDS = {
  key: "text",
  kind: "text",
  source: "text",
  seq: "int",
  consumer: "text",
  wake: "text",
  queue: "text",
  payload: "text",
  state: "text",
  retry_at: "int",
  created_at: "int",
} as const;

const insertOnce = insertEach("outbox", FIELDS, "on conflict (key) do nothing");
const insertAgain = insertEach(
  "outbox",
  FIELDS,
  "on conflict (key) do update set state = 'due', done_at = null, retry_at = null, revision = outbox.revision + 1",
);

async function queue(tx: Tx, insert: typeof insertOnce, writes: readonly NewWrite[]): Promise<void> {
  if (writes.length === 0) return;
  const rows = writes.map(({ text, wake = null, retry_at = null, ...write }) => ({
    ...write,
    wake,
    retry_at,
    payload: text === undefined ? null : JSON.stringify(text),
    state: "due",
    created_at: tx.now,
  }));
  await insert(tx, rows);
  tx.changed = true;
}

/** The key of the comment that a wake ends with. */
export function commentKey(kind: "reply" | "failure", wake: string): string {
  return `${kind}/${wake}`;
}

/** Each is sent once, however often its key is queued. */
export function queueWrites(tx: Tx, writes: readonly NewWrite[]): Promise<void> {
  return queue(tx, insertOnce, writes);
}

/** Asks for these records to be marked read at their source, also if that was done before. */
export function queueReadMarks(
  tx: Tx,
  marks: readonly { consumer: string; source: string; seq: number }[],
): Promise<void> {
  const writes = marks.map(
    ({ consumer, source, seq }): NewWrite => ({
      key: `read/${consumer}/${seq}`,
      kind: "read",
      source,
      seq,
      consumer,
      queue: `read/${seq}`,
    }),
  );
  return queue(tx, insertAgain, writes);
}

/** Makes refused answers and failure notes due again, and returns the ids of their wakes. Each keeps its error until it is sent. */
export async function requeueRefused(
  tx: Tx,
  { wake, consumer }: { wake?: string | undefined; consumer?: string | undefined },
): Promise<string[]> {
  let update = tx.db
    .updateTable("outbox")
    .set({ state: "due", done_at: null, retry_at: null, tries: 0 })
    .where("state", "=", "refused")
    .where("kind", "in", ["reply", "failure"]);
  if (wake !== undefined) update = update.where("wake", "=", wake);
  if (consumer !== undefined) update = update.where("consumer", "=", consumer);
  const rows = await update.returning("wake").execute();
  if (rows.length > 0) tx.changed = true;
  return [...new Set(rows.flatMap((row) => row.wake ?? []))];
}

const WAS_KEY = `error like '{"code":"auth"%'`;
/** Why a comment was refused, as SQL: for the key, for something that may pass, or for anything. */
export const REFUSED_FOR = {
  key: WAS_KEY,
  passing: `(${WAS_KEY} or tries > ${GIVE_UP_TRIES})`,
  any: "1 = 1",
} as const;

/** Makes a source's refused comments due again, if the cause of their refusal may have gone. */
export async function requeueSetAside(
  tx: Tx,
  source: string,
  cause: keyof typeof REFUSED_FOR,
): Promise<void> {
  const { numUpdatedRows } = await tx.db
    .updateTable("outbox")
    .set({
      state: "due",
      done_at: null,
      retry_at: null,
      tries: sql.raw<number>(`case when ${WAS_KEY} then 0 else tries end`),
    })
    .where((eb) => eb.and({ state: "refused", source }))
    .where("kind", "in", ["reply", "failure"])
    .where("created_at", ">", tx.now - WRITE_TTL_MS)
    .where(sql.raw<boolean>(REFUSED_FOR[cause]))
    .executeTakeFirstOrThrow();
  if (numUpdatedRows > 0n) tx.changed = true;
}

/** Ends the wait of the writes that failed for the key. */
export async function retryWrites(tx: Tx, source: string): Promise<void> {
  const { numUpdatedRows } = await tx.db
    .updateTable("outbox")
    .set({ retry_at: null })
    .where((eb) => eb.and({ state: "due", source }))
    .where(sql.raw<boolean>(WAS_KEY))
    .executeTakeFirstOrThrow();
  if (numUpdatedRows > 0n) tx.changed = true;
}
