import { HOUR, type InboxRecord, type ReadResult } from "@linear-inbox/core";
import {
  acknowledge,
  countUnread,
  noteRead,
  type Position,
  positionOf,
  type Reader,
  readUnread,
  type Tx,
} from "@linear-inbox/store";
import type { Host } from "./host.js";

export interface Page {
  records: InboxRecord[];
  position: Position;
}

async function pageIn(tx: Tx, reader: Reader, limit: number): Promise<Page> {
  const position = await positionOf(tx, reader);
  return { position, records: await readUnread(tx, reader, position, limit) };
}

/** The first unread records. It consumes nothing. */
export async function peek({ store }: Host, reader: Reader, limit: number): Promise<Page> {
  const { page, now } = await store.read(async (tx) => ({
    page: await pageIn(tx, reader, limit),
    now: tx.now,
  }));
  // A consumer that only ever finds nothing is not idle, but that need not cost each read a commit.
  if (page.position.seenAt < now - HOUR) await store.write((tx) => noteRead(tx, reader.consumer, []));
  return page;
}

export function ackIn(tx: Tx, _host: Host, reader: Reader, seq: number): Promise<void> {
  return acknowledge(tx, reader, seq);
}

/** Reads and acknowledges in one transaction, so that two such readers never get the same record. */
export function take({ store }: Host, reader: Reader, limit: number): Promise<Page> {
  return store.write(async (tx) => {
    const page = await pageIn(tx, reader, limit);
    const last = page.records.at(-1);
    if (last) await acknowledge(tx, reader, last.seq);
    else if (page.position.seenAt < tx.now - HOUR) await noteRead(tx, reader.consumer, []);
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
