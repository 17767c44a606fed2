import type { InboxRecord } from "@linear-inbox/core";
import { sql } from "kysely";
import type { Tx } from "../store.js";
import { RECORD_COLUMNS, type Selected, toRecord } from "./row.js";

// A count alone does not bound a list of records: a thousand of the largest would be ten gigabytes.

const MAX_PAGE_BYTES = 20_000_000;
/** The longest page of bodies this small is still within the limit, so they come with the first query. */
const SMALL_BODY = `case when octet_length(body) <= ${MAX_PAGE_BYTES / 1000} then body end`;
/** Neither engine reads a text to tell this. */
const BYTES = "octet_length(body)";
const PLAIN_COLUMNS = ["seq", "source", "supersedes", "route", "routed_from"] as const;

export const BODY_BYTES = sql.raw<number>(BYTES).as("bytes");
export const PAGE_COLUMNS = [
  ...PLAIN_COLUMNS,
  sql.raw<string | null>(SMALL_BODY).as("body"),
  BODY_BYTES,
] as const;
/** The same for a batch statement. */
export const PAGE_COLUMNS_SQL = `${PLAIN_COLUMNS}, ${SMALL_BODY} as body, ${BYTES} as bytes`;

export type PageRow = Omit<Selected, "body"> & { body: string | null; bytes: number };

/** The first rows that fit in a page, and always one. */
export function fitting<Row extends { bytes: number }>(rows: readonly Row[]): Row[] {
  let total = 0;
  return rows.filter(({ bytes }, at) => {
    total += bytes;
    return at === 0 || total <= MAX_PAGE_BYTES;
  });
}

/** The first of these rows as records, as many as fit in a page. */
export async function pageOf(tx: Tx, rows: readonly PageRow[]): Promise<InboxRecord[]> {
  const page = fitting(rows);
  if (page.every((row): row is PageRow & Selected => row.body !== null))
    return page.map((row) => toRecord(row));
  const seqs = page.map(({ seq }) => seq);
  const whole = await tx.db.selectFrom("records").select(RECORD_COLUMNS).where("seq", "in", seqs).execute();
  return inOrderOf(seqs, whole).map((row) => toRecord(row));
}

/** The same for the records at `seqs`, in that order. One that was removed is absent. */
export async function pageAt(tx: Tx, seqs: readonly number[]): Promise<InboxRecord[]> {
  if (seqs.length === 0) return [];
  const rows = await tx.db.selectFrom("records").select(PAGE_COLUMNS).where("seq", "in", seqs).execute();
  return pageOf(tx, inOrderOf(seqs, rows));
}

function inOrderOf<Row extends { seq: number }>(seqs: readonly number[], rows: readonly Row[]): Row[] {
  const bySeq = new Map(rows.map((row) => [row.seq, row]));
  return [...new Set(seqs)].flatMap((seq) => bySeq.get(seq) ?? []);
}
