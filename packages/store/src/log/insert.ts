import { sql } from "kysely";
import { chunks, textColumn } from "../columns.js";
import { prepared, preparedByLength } from "../prepared.js";
import type { Tx } from "../store.js";
import type { RecordRow } from "../tables.js";

const selectKnown = preparedByLength((positions) =>
  prepared<{ source: string; keys: string[] }>()((db, param) => {
    const among = (table: "records" | "retired_keys") =>
      db
        .selectFrom(table)
        .select("key")
        .where(
          "source",
          "=",
          param(({ source }) => source),
        )
        .where(
          "key",
          "in",
          positions.map((at) => param(({ keys }) => keys[at] ?? "")),
        );
    return among("records").unionAll(among("retired_keys"));
  }),
);

/** Which of the keys are stored, or were and must not be again. */
export async function knownKeys(tx: Tx, source: string, keys: readonly string[]): Promise<Set<string>> {
  const known = new Set<string>();
  for (const chunk of chunks(keys)) {
    const columns = chunk.map(textColumn);
    const { rows } = await selectKnown(chunk.length)(tx, { source, keys: columns });
    const found = new Set(rows.map(({ key }) => key));
    for (const key of found.size > 0 ? chunk : []) if (found.has(textColumn(key))) known.add(key);
  }
  return known;
}

const COLUMNS = [
  "seq",
  "source",
  "key",
  "event",
  "team",
  "issue",
  "issue_id",
  "stored_at",
  "origin",
  "route",
  "routed_from",
  "supersedes",
  "body",
] as const satisfies (keyof RecordRow)[];

const insertRows = preparedByLength((positions) =>
  prepared<RecordRow[]>()((db, param) => {
    const rowAt = (at: number) =>
      sql`(${sql.join(COLUMNS.map((column) => param((rows) => rows[at]?.[column])))})`;
    const query = sql`insert into records (${sql.raw(COLUMNS.join())}) values ${sql.join(positions.map(rowAt))}`;
    return { compile: () => query.compile(db) };
  }),
);

const setLastSeq = prepared<number>()((db, param) =>
  db.updateTable("meta").set({ last_seq: param((seq) => seq) }),
);

/** Adds rows that have their `seq`. */
export async function insert(tx: Tx, rows: readonly RecordRow[]): Promise<void> {
  if (rows.length === 0) return;
  for (const chunk of chunks(rows)) await insertRows(chunk.length)(tx, chunk);
  await setLastSeq(tx, tx.lastSeq);
  tx.changed = true;
}
