import { insertEach } from "./batch.js";
import type { Tx } from "./store.js";

const insertWrites = insertEach(
  "outbox",
  {
    key: "text",
    kind: "text",
    source: "text",
    seq: "int",
    consumer: "text",
    queue: "text",
    state: "text",
    created_at: "int",
  },
  "on conflict (key) do update set state = 'due', done_at = null, retry_at = null, revision = outbox.revision + 1",
);

/** Asks for these records to be marked read at their source, also if that was done before. */
export async function queueReadMarks(
  tx: Tx,
  marks: readonly { consumer: string; source: string; seq: number }[],
): Promise<void> {
  if (marks.length === 0) return;
  const rows = marks.map(({ consumer, source, seq }) => ({
    key: `read/${consumer}/${seq}`,
    kind: "read",
    source,
    seq,
    consumer,
    queue: `read/${seq}`,
    state: "due",
    created_at: tx.now,
  }));
  await insertWrites(tx, rows);
  tx.changed = true;
}
