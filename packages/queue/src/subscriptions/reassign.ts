import type { InboxRecord } from "@linear-inbox/core";
import { type DeliveryRow, pageAt, selectEach, type Tx, updateEach } from "@linear-inbox/store";
import { passCursors } from "../cursors.js";
import { addDeliveries, isWaiting, type NewDelivery } from "../deliveries/add.js";
import { removeDeliveries } from "../deliveries/transitions.js";
import { followReplaced } from "../replaced.js";
import type { Subscriptions } from "./subscriptions.js";

// Deciding anew whose each record is, after the subscriptions or a cursor have changed.

/** Where one consumer stands on one source. */
interface Span {
  consumer: string;
  source: string;
  /** What follows this has never been judged for it. */
  cursor: number;
  /** What follows this is judged again: it lies behind a waiting record, or came while following was off. */
  floor: number;
  /** Whether it has acknowledged as a plain reader, which leaves no deliveries. */
  hasRead: boolean;
}

interface Change {
  before: Subscriptions;
  after: Subscriptions;
  /** A seek gives a consumer its records again, stopped ones too, and takes none from another. */
  isSeek?: boolean;
  /** The sources that have never been polled. Each may be the new name of another. */
  unpolled?: readonly string[];
}

type Existing = Pick<DeliveryRow, "consumer" | "seq" | "state" | "since"> & { unseen: number; shown: number };

interface Stored {
  record: InboxRecord;
  storedAt: number;
}

const STEP = 500;

const deliveriesOf = selectEach<Existing>()(
  { seq: "int" },
  "select consumer, seq, state, since, unseen, shown from deliveries where seq = @seq",
);

const setRoute = updateEach(
  "records",
  { seq: "int", route: "text" },
  { set: "route = @route", where: "seq = @seq" },
);

function spanAtEnd({ lastSeq }: Tx, consumer: string): Span {
  return { consumer, source: "", cursor: lastSeq, floor: lastSeq, hasRead: false };
}

function isOrWasRouted({ before, after }: Change, consumer: string): boolean {
  return before.isRouted(consumer) || after.isRouted(consumer);
}

/** The record's route by today's rules, unless it is too late to change it. */
function routeFor(change: Change, record: InboxRecord, rows: Existing[], spans: Span[]): string | undefined {
  const { route, routedFrom, seq } = record;
  const { router } = change.after;
  const speaksFor = (consumer: string): boolean =>
    route ? consumer === route : isOrWasRouted(change, consumer);
  const isTaken = rows.some((row) => row.consumer === route && !isWaiting(row));
  const isOwed =
    rows.some((row) => speaksFor(row.consumer) && isWaiting(row)) ||
    spans.some(({ consumer, cursor }) => speaksFor(consumer) && seq > cursor);
  if (change.isSeek || isTaken || !isOwed) return route;

  const wanted = router && (router.routeOf(record) === routedFrom ? router.default : router.routeOf(record));
  const heir = wanted ?? change.before.routes?.default;
  // A lead that has left the routes keeps what nobody else would take, and so cannot be removed in silence.
  const isStranded = route && !change.after.isRouted(route) && (!heir || change.after.mismatch(heir, record));
  return isStranded ? route : wanted;
}

/** What matched as a comment is still owed once a mention has replaced it. */
function isStillOwed(change: Change, consumer: string, record: InboxRecord): boolean {
  const why = change.after.passOver(consumer, record);
  if (why?.by !== "match") return why === undefined;
  if (why.list === "sources") return mayBeRenamed(change, consumer, record);
  return record.supersedes !== undefined && (why.list === "events" || why.list === "types");
}

/** A config that renames a source renames it in `match.sources` too, before `sources rename` can be run. */
function mayBeRenamed(
  { before, after, unpolled = [] }: Change,
  consumer: string,
  record: InboxRecord,
): boolean {
  // It was kept when that list changed, or was in a wake then.
  if (before.mismatch(consumer, record)?.list === "sources") return true;
  return unpolled.some((source) => {
    const renamed = { ...record, source };
    return !after.passOver(consumer, renamed) && before.mismatch(consumer, renamed) !== undefined;
  });
}

/** Whether a consumer that has no delivery of the record gets one. `moved` is set if its route has just changed. */
function isGained(
  change: Change,
  span: Span,
  record: InboxRecord,
  moved: { from?: string } | undefined,
): boolean {
  const { consumer, cursor, floor, hasRead } = span;
  if (change.after.passOver(consumer, record) !== undefined) return false;
  if (record.seq > cursor) return true;
  if (!isOrWasRouted(change, consumer)) return record.seq > floor;
  if (moved) return moved.from !== undefined || !hasRead;
  return record.seq > floor && consumer === (record.route ?? consumer);
}

/** Brings the waiting deliveries of these records into line with the subscriptions. */
async function reassign(tx: Tx, change: Change, records: readonly Stored[], spans: Span[]): Promise<void> {
  const existing = new Map<number, Existing[]>(records.map(({ record }) => [record.seq, []]));
  for (const row of await deliveriesOf(
    tx,
    records.map(({ record }) => record),
  ))
    existing.get(row.seq)?.push(row);

  const routes: { seq: number; route: string | null }[] = [];
  const removed: Existing[] = [];
  const kept: NewDelivery[] = [];
  const added: NewDelivery[] = [];
  for (const { record: old, storedAt } of records) {
    const rows = existing.get(old.seq) ?? [];
    const record = { ...old, route: routeFor(change, old, rows, spans) };
    const moved = record.route === old.route ? undefined : { from: old.route };
    if (moved) routes.push({ seq: record.seq, route: record.route ?? null });
    for (const row of rows.filter(isWaiting)) {
      removed.push(row);
      if (isStillOwed(change, row.consumer, record))
        kept.push({ ...row, record, held: row.state === "held" });
    }
    // The new owner need not be among those whose settings have changed.
    const heir = moved?.from !== undefined && record.route;
    const isMissing = heir && !spans.some(({ consumer }) => consumer === heir);
    for (const span of isMissing ? [...spans, spanAtEnd(tx, heir)] : spans) {
      const { consumer } = span;
      if (rows.some((row) => row.consumer === consumer) || !isGained(change, span, record, moved)) continue;
      // A reader may have been shown a later record, and acknowledging that must not take this one.
      added.push({ consumer, record, since: storedAt, unseen: record.seq > span.cursor ? 0 : 1 });
    }
  }
  await setRoute(tx, routes);
  await removeDeliveries(tx, removed);
  // A record that waits has got past any stop already.
  await addDeliveries(tx, change.after, kept, { isRepeat: true });
  await addDeliveries(tx, change.after, added, { isRepeat: change.isSeek });
}

const firstWaiting = (state: string): string =>
  `(select min(seq) from deliveries where consumer = @consumer and state = '${state}' and source = cursors.source)`;

const selectSpans = selectEach<{
  consumer: string;
  source: string;
  seq: number;
  paused_seq: number | null;
  pending: number | null;
  held: number | null;
  consumed_at: number | null;
}>()(
  { consumer: "text" },
  `select consumer, source, seq, paused_seq, ${firstWaiting("pending")} as pending, ${firstWaiting("held")} as held,
     (select consumed_at from consumers where name = @consumer) as consumed_at
   from cursors where consumer = @consumer`,
);

async function spansOf(tx: Tx, { before, isSeek }: Change, consumers: readonly string[]): Promise<Span[]> {
  const rows = await selectSpans(
    tx,
    consumers.map((consumer) => ({ consumer })),
  );
  return rows.map(({ consumer, source, seq, paused_seq, pending, held, consumed_at }) => ({
    consumer,
    source,
    cursor: seq,
    floor: isSeek ? seq : Math.min(seq, paused_seq ?? seq, (pending ?? seq + 1) - 1, (held ?? seq + 1) - 1),
    hasRead: !before.byConsumer.has(consumer) && consumed_at !== null,
  }));
}

const seqsAfter = selectEach<{ seq: number; stored_at: number }>()(
  { source: "text", after: "int" },
  `select seq, stored_at from records where source = @source and seq > @after order by seq limit ${STEP}`,
);

/** Judges all that these subscribed consumers have not been offered, and leaves their cursors at the end. */
export async function reassignWaiting(
  tx: Tx,
  change: Change & { consumers: readonly string[] },
): Promise<void> {
  const all = await spansOf(tx, change, change.consumers);
  for (const source of new Set(all.map((span) => span.source))) {
    const spans = all.filter((span) => span.source === source);
    let after = Math.min(...spans.map(({ floor }) => floor));
    for (;;) {
      const rows = await seqsAfter(tx, [{ source, after }]);
      const storedAt = new Map(rows.map((row) => [row.seq, row.stored_at]));
      const page = await pageAt(tx, [...storedAt.keys()]);
      if (page.length === 0) break;
      after = page.at(-1)?.seq ?? after;
      for (const { consumer, cursor } of spans)
        await followReplaced(
          tx,
          change.after,
          page.filter(({ seq }) => seq > cursor),
          consumer,
        );
      await reassign(
        tx,
        change,
        page.map((record) => ({ record, storedAt: storedAt.get(record.seq) ?? tx.now })),
        spans,
      );
    }
    await passCursors(
      tx,
      spans.map((span) => ({ ...span, seq: after })),
    );
  }
}

/** The same for records that have come back from a wake, during which the subscriptions may have changed. */
export async function reassignReturned(
  tx: Tx,
  subscriptions: Subscriptions,
  seqs: readonly number[],
): Promise<void> {
  const spans = (subscriptions.router?.consumers ?? []).map((consumer) => spanAtEnd(tx, consumer));
  for (let rest = [...new Set(seqs)]; rest.length > 0; ) {
    const page = await pageAt(tx, rest.slice(0, STEP));
    await reassign(
      tx,
      { before: subscriptions, after: subscriptions },
      page.map((record) => ({ record, storedAt: tx.now })),
      spans,
    );
    rest = rest.slice(page.length || STEP);
  }
}
