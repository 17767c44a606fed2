import type { Draft } from "@linear-inbox/core";
import { insertEach, selectEach, updateEach } from "../batch.js";
import { textColumn } from "../columns.js";
import type { Tx } from "../store.js";
import type { RecordRow } from "../tables.js";
import { type DraftColumns, draftColumns } from "./row.js";

/** Records are written out a few at a time, so that the texts of a whole batch are never in memory together. */
const PART_LENGTH = 100_000;

/** A draft that has its place in the log. */
export interface Placed {
  draft: Draft;
  place: Omit<RecordRow, keyof DraftColumns>;
}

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

export async function insert(tx: Tx, records: readonly Placed[]): Promise<void> {
  if (records.length === 0) return;
  const part: RecordRow[] = [];
  let length = 0;
  for (const { draft, place } of records) {
    const row = Object.assign(draftColumns(draft), place);
    part.push(row);
    length += row.body.length;
    if (length < PART_LENGTH) continue;
    await insertRows(tx, part.splice(0));
    length = 0;
  }
  await insertRows(tx, part);
  await setLastSeq(tx, [{ seq: tx.lastSeq }]);
  tx.changed = true;
}
