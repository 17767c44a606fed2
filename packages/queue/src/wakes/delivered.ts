import type { InboxRecord } from "@linear-inbox/core";
import { loadRecords, type Tx, toRecord } from "@linear-inbox/store";

/** A delivery with its record, as a claim reads them in one statement. */
export interface Delivered {
  seq: number;
  source: string;
  issue_id: string | null;
  supersedes: number | null;
  route: string | null;
  routed_from: string | null;
  /** Of the record as JSON, in bytes. */
  length: number;
  /** Null for a large record, which is read only if it goes in the wake. */
  body: string | null;
}

const SMALL_RECORD_BYTES = 20_000;

/** The third text of a statement whose second selects deliveries. */
export const ITS_RECORD = `select supersedes, route, routed_from, octet_length(body) as length,
    case when octet_length(body) <= ${SMALL_RECORD_BYTES} then body end as body
  from records where seq = @2.seq`;

/** Reads the large records, and returns a function that gives the records of any of these rows. */
export async function loadDelivered(
  tx: Tx,
  all: readonly Delivered[],
): Promise<(rows: readonly Delivered[]) => InboxRecord[]> {
  const large = await loadRecords(
    tx,
    all.flatMap(({ seq, body }) => (body === null ? seq : [])),
  );
  return (rows) =>
    rows.flatMap((row) => (row.body === null ? large([row.seq]) : toRecord({ ...row, body: row.body })));
}
