import type { InboxRecord } from "@linear-inbox/core";
import { PAGE_COLUMNS_SQL, type PageRow, pageAt, pageOf, selectEach, type Tx } from "@linear-inbox/store";
import { noteShown } from "../deliveries/transitions.js";
import { fieldsOf, type Position, READER, type Reader, waitingDeliveries } from "./position.js";

const SPAN = { source: "text", seq: "int", lastSeq: "int", limit: "int" } as const;
// What commits after `lastSeq` was read must wait, or an acknowledgement would pass over part of it.
const IN_SPAN = `from records where source = @source and seq > @seq and seq <= @lastSeq
  and seq not in (select seq from addressed_records) order by seq limit @limit`;

const recordsAfter = selectEach<PageRow>()(SPAN, `select ${PAGE_COLUMNS_SQL} ${IN_SPAN}`);
const seqsAfter = selectEach<{ seq: number }>()(SPAN, `select seq ${IN_SPAN}`);

// A query for each state, so that each comes in the order of its index. A record can come to a consumer after later
// ones have: by a route's fallback, or back from a wake.
const waitingSeqs = (["pending", "held"] as const).map((state) =>
  selectEach<{ seq: number }>()(
    { ...READER, limit: "int", shownUpTo: "int" },
    `${waitingDeliveries(state)} and (deliveries.seq > @shownUpTo or deliveries.shown = 0)
     order by deliveries.seq limit @limit`,
  ),
);

/** The first unread records, oldest first, as many as fit in a page. It leaves out those shown up to `shownUpTo`. */
export async function readUnread(
  tx: Tx,
  reader: Reader,
  position: Position,
  limit: number,
  shownUpTo = 0,
): Promise<InboxRecord[]> {
  const spans = position.cursors
    .filter(({ unread }) => unread > 0)
    .map(({ source, seq }) => ({ source, seq: Math.max(seq, shownUpTo), lastSeq: tx.lastSeq, limit }));
  if (spans.length === 1 && position.waiting === 0) return pageOf(tx, await recordsAfter(tx, spans));
  const waiting = position.waiting > 0 ? [{ ...fieldsOf(reader), limit, shownUpTo }] : [];
  const found = await Promise.all([
    seqsAfter(tx, spans),
    ...waitingSeqs.map((select) => select(tx, waiting)),
  ]);
  const seqs = found.flatMap((rows) => rows.map(({ seq }) => seq)).sort((a, b) => a - b);
  return pageAt(tx, seqs.slice(0, limit));
}

/** Notes that the consumer is still around, and that it has been shown these records. */
export async function noteRead(tx: Tx, consumer: string, seqs: readonly number[]): Promise<void> {
  await tx.db.updateTable("consumers").set({ seen_at: tx.now }).where("name", "=", consumer).execute();
  await noteShown(tx, consumer, seqs);
}
