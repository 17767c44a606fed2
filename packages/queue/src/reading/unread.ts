import type { InboxRecord } from "@linear-inbox/core";
import { type Db, PAGE_COLUMNS, type Param, pageAt, pageOf, prepared, type Tx } from "@linear-inbox/store";
import { noteShown } from "../deliveries/transitions.js";
import { type Position, type Reader, waitingDeliveries } from "./position.js";

interface Span {
  source: string;
  seq: number;
  lastSeq: number;
  limit: number;
}

function after(db: Db, param: Param<Span>) {
  return (
    db
      .selectFrom("records")
      .where(
        "source",
        "=",
        param(({ source }) => source),
      )
      .where(
        "seq",
        ">",
        param(({ seq }) => seq),
      )
      // What commits between these queries must wait, or an acknowledgement would pass over part of it.
      .where(
        "seq",
        "<=",
        param(({ lastSeq }) => lastSeq),
      )
      .where("seq", "not in", db.selectFrom("addressed_records").select("seq"))
      .orderBy("seq")
      .limit(param(({ limit }) => limit))
  );
}

const recordsAfter = prepared<Span>()((db, param) => after(db, param).select(PAGE_COLUMNS));
const seqsAfter = prepared<Span>()((db, param) => after(db, param).select("seq"));
// A query for each state, so that each comes in the order of its index.
const waitingSeqs = (["pending", "held"] as const).map((state) =>
  prepared<Reader & { limit: number; shownUpTo: number }>()((db, param) =>
    waitingDeliveries(db, param, state)
      // A record can come to a consumer after later ones have: by a route's fallback, or back from a wake.
      .where((eb) =>
        eb(
          "deliveries.seq",
          ">",
          param(({ shownUpTo }) => shownUpTo),
        ).or("deliveries.shown", "=", 0),
      )
      .orderBy("deliveries.seq")
      .limit(param(({ limit }) => limit)),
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
  const [only] = spans;
  if (only && spans.length === 1 && position.waiting === 0)
    return pageOf(tx, (await recordsAfter(tx, only)).rows);
  const rows: { seq: number }[] = [];
  for (const query of position.waiting > 0 ? waitingSeqs : [])
    rows.push(...(await query(tx, { ...reader, limit, shownUpTo })).rows);
  for (const span of spans) rows.push(...(await seqsAfter(tx, span)).rows);
  const seqs = rows.map(({ seq }) => seq).sort((a, b) => a - b);
  return pageAt(tx, seqs.slice(0, limit));
}

/** Notes that the consumer is still around, and that it has been shown these records. */
export async function noteRead(tx: Tx, consumer: string, seqs: readonly number[]): Promise<void> {
  await tx.db.updateTable("consumers").set({ seen_at: tx.now }).where("name", "=", consumer).execute();
  await noteShown(tx, consumer, seqs);
}
