import type { InboxRecord, RecordEvent } from "@linear-inbox/core";
import { selectEach } from "../batch.js";
import type { Tx } from "../store.js";
import { PAGE_COLUMNS, pageOf } from "./page.js";
import { RECORD_COLUMNS, type Selected, toRecord } from "./row.js";

interface HistoryQuery {
  source?: string | undefined;
  event?: RecordEvent | undefined;
  before?: number | undefined;
  limit: number;
}

/** Newest first, as many as fit in a page. */
export async function history(
  tx: Tx,
  { source, event, before, limit }: HistoryQuery,
): Promise<InboxRecord[]> {
  let query = tx.db.selectFrom("records").select(PAGE_COLUMNS).orderBy("seq", "desc").limit(limit);
  if (source !== undefined) query = query.where("source", "=", source);
  if (event !== undefined) query = query.where("event", "=", event);
  if (before !== undefined) query = query.where("seq", "<", before);
  return pageOf(tx, await query.execute());
}

/** The record at `seq`, or the one that replaced it. */
export async function findRecord(tx: Tx, seq: number): Promise<InboxRecord | undefined> {
  const [record] = (await loadRecords(tx, [seq]))([seq]);
  if (record) return record;
  const successor = await tx.db
    .selectFrom("superseded")
    .innerJoin("records", (join) =>
      join.onRef("records.key", "=", "superseded.key").onRef("records.source", "=", "superseded.source"),
    )
    .select(RECORD_COLUMNS)
    .where("superseded.seq", "=", seq)
    .executeTakeFirst();
  return successor && toRecord(successor);
}

const selectRows = selectEach<Selected>()(
  { seq: "int" },
  `select ${RECORD_COLUMNS} from records where seq = @seq`,
);

/** Fetches these records once. The result gives a caller its own copy of some, without those that were removed. */
export async function loadRecords(
  tx: Tx,
  seqs: readonly number[],
): Promise<(some: readonly number[]) => InboxRecord[]> {
  const rows = await selectRows(
    tx,
    [...new Set(seqs)].map((seq) => ({ seq })),
  );
  const bySeq = new Map(rows.map((row) => [row.seq, row]));
  return (some) => some.flatMap((seq) => bySeq.get(seq) ?? []).map((row) => toRecord(row));
}
