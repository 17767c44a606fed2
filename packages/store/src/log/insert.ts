import { insertEach, selectEach, updateEach } from "../batch.js";
import { textColumn } from "../columns.js";
import type { Tx } from "../store.js";
import type { RecordRow } from "../tables.js";

/** Postgres gets a statement's rows as one text, which has a limit. */
const MAX_STATEMENT_LENGTH = 10_000_000;

const selectKnown = selectEach<{ key: string }>()(
  { source: "text", key: "text" },
  `select key from records where key = @key and source = @source
   union all select key from retired_keys where key = @key and source = @source`,
);

/** Which of the keys are stored, or were and must not be again. */
export async function knownKeys(tx: Tx, source: string, keys: readonly string[]): Promise<Set<string>> {
  const rows = await selectKnown(
    tx,
    keys.map((key) => ({ source, key: textColumn(key) })),
  );
  const found = new Set(rows.map(({ key }) => key));
  return new Set(found.size > 0 ? keys.filter((key) => found.has(textColumn(key))) : []);
}

const insertRows = insertEach("records", {
  seq: "int",
  source: "text",
  key: "text",
  event: "text",
  team: "text",
  issue: "text",
  issue_id: "text",
  stored_at: "int",
  origin: "text",
  route: "text",
  routed_from: "text",
  supersedes: "int",
  body: "text",
} satisfies Record<keyof RecordRow, "int" | "text">);

const setLastSeq = updateEach("meta", { seq: "int" }, { set: "last_seq = @seq", where: "true" });

/** Adds rows that have their `seq`. */
export async function insert(tx: Tx, rows: readonly RecordRow[]): Promise<void> {
  if (rows.length === 0) return;
  const part: RecordRow[] = [];
  let length = 0;
  for (const row of rows) {
    length += row.body.length;
    if (length > MAX_STATEMENT_LENGTH) {
      await insertRows(tx, part.splice(0));
      length = row.body.length;
    }
    part.push(row);
  }
  await insertRows(tx, part);
  await setLastSeq(tx, [{ seq: tx.lastSeq }]);
  tx.changed = true;
}
