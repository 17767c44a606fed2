import { HOUR, type InboxRecord } from "@linear-inbox/core";
import type { Store, Tx } from "@linear-inbox/store";
import { acknowledgeIn } from "./acknowledge.js";
import { countUnread, type Position, positionOf, type Reader } from "./position.js";
import type { ReadResult } from "./result.js";
import { noteRead, readUnread } from "./unread.js";

export interface Page {
  records: InboxRecord[];
  position: Position;
}

/** A consumer that only ever finds nothing is not idle, but that need not cost each read a commit. */
function isLongUnseen({ seenAt }: Position, now: number): boolean {
  return seenAt < now - HOUR;
}

function isWorthNoting(position: Position, now: number): boolean {
  return position.waiting > 0 || isLongUnseen(position, now);
}

/** The page and the note of it share a transaction, so that no record falls back in between. */
async function notedPage(tx: Tx, reader: Reader, limit: number, shownUpTo?: number): Promise<Page> {
  const position = await positionOf(tx, reader);
  const records = await readUnread(tx, reader, position, limit, shownUpTo);
  if (isWorthNoting(position, tx.now))
    await noteRead(
      tx,
      reader.consumer,
      records.map(({ seq }) => seq),
    );
  return { position, records };
}

/** The first unread records. It consumes nothing. */
export async function read(store: Store, reader: Reader, limit: number): Promise<Page> {
  const unnoted = await store.read(async (tx) => {
    const position = await positionOf(tx, reader);
    return isWorthNoting(position, tx.now)
      ? undefined
      : { position, records: await readUnread(tx, reader, position, limit) };
  });
  return unnoted ?? store.write((tx) => notedPage(tx, reader, limit));
}

/** The same without what has been shown up to a `seq`. Records that go on waiting cost it no commit. */
export async function readOn(store: Store, reader: Reader, limit: number, shownUpTo: number): Promise<Page> {
  const empty = await store.read(async (tx) => {
    const position = await positionOf(tx, reader);
    const records = await readUnread(tx, reader, position, 1, shownUpTo);
    return records.length > 0 || isLongUnseen(position, tx.now) ? undefined : { position, records };
  });
  return empty ?? store.write((tx) => notedPage(tx, reader, limit, shownUpTo));
}

/** In one transaction, so that two such readers never get the same record. */
export function readAndAcknowledge(store: Store, reader: Reader, limit: number): Promise<Page> {
  return store.write(async (tx) => {
    const page = await notedPage(tx, reader, limit);
    const last = page.records.at(-1);
    if (last) await acknowledgeIn(tx, reader, last.seq);
    return page;
  });
}

export function resultOf({ records, position }: Page, reader: Reader, acknowledged: boolean): ReadResult {
  const last = records.at(-1);
  return {
    records,
    ...countUnread(position, acknowledged ? records.length : 0),
    missed: position.missed,
    ...(last && !acknowledged && { ack: { seq: last.seq, ...reader } }),
  };
}
