import { DAY } from "@linear-inbox/core";
import { insertEach, type OutboxRow, type Tx, updateEach } from "@linear-inbox/store";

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

/** For a record that has got a new `seq`. */
export const moveWrites = updateEach(
  "outbox",
  { old: "int", seq: "int" },
  { set: "seq = @seq", where: "seq = @old" },
);
