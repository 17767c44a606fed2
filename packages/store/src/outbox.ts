import { insertEach } from "./batch.js";
import type { OutboxRow } from "./delivery-tables.js";
import type { Tx } from "./store.js";

export type NewWrite = Pick<OutboxRow, "key" | "kind" | "source" | "seq" | "consumer" | "queue"> &
  Partial<Pick<OutboxRow, "wake" | "retry_at">> & { text?: string };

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
