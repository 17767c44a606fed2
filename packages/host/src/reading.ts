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
import { catchUp, scan } from "@linear-inbox/wake";
import type { Host } from "./host.js";
import { policyOf } from "./wakes/policies.js";

export interface Page {
  records: InboxRecord[];
  position: Position;
}

/** A consumer with a policy reads only what its scan has left for it, so the scan goes first. */
async function scanned({ store, settings }: Host, { consumer }: Reader): Promise<number | undefined> {
  const policy = policyOf(settings, consumer);
  return policy && catchUp(store, policy);
}

interface PageQuery {
  reader: Reader;
  limit: number;
  scannedTo: number | undefined;
}

async function pageAt(tx: Tx, found: Position, { reader, limit, scannedTo }: PageQuery): Promise<Page> {
  const position = scannedTo === undefined ? found : { ...found, cursors: [] };
  const records = await readUnread(tx, reader, position, limit);
  // Beyond that, a rival's scan may be further on one source than on another, and an ack would pass over the gap.
  return { position, records: records.filter(({ seq }) => seq <= (scannedTo ?? seq)) };
}

/** A consumer that only ever finds nothing is not idle, but that need not cost each read a commit. */
function isWorthNoting({ waiting, seenAt }: Position, now: number): boolean {
  return waiting > 0 || seenAt < now - HOUR;
}

/** The page and the note of it share a transaction, so that no record falls back in between. */
async function notedPage(tx: Tx, query: PageQuery): Promise<Page> {
  const page = await pageAt(tx, await positionOf(tx, query.reader), query);
  const seqs = page.records.map(({ seq }) => seq);
  if (isWorthNoting(page.position, tx.now)) await noteRead(tx, query.reader.consumer, seqs);
  return page;
}

/** The first unread records. It consumes nothing. */
export async function peek(host: Host, reader: Reader, limit: number): Promise<Page> {
  const query = { reader, limit, scannedTo: await scanned(host, reader) };
  const unnoted = await host.store.read(async (tx) => {
    const position = await positionOf(tx, reader);
    return isWorthNoting(position, tx.now) ? undefined : pageAt(tx, position, query);
  });
  return unnoted ?? host.store.write((tx) => notedPage(tx, query));
}

export async function unreadOf(host: Host, reader: Reader): Promise<ReturnType<typeof countUnread>> {
  await scanned(host, reader);
  return countUnread(await host.store.read((tx) => positionOf(tx, reader)));
}

export async function ackIn(tx: Tx, { settings }: Host, reader: Reader, seq: number): Promise<void> {
  const policy = policyOf(settings, reader.consumer);
  // What is acknowledged without having been read must still be marked.
  while (policy && !(await scan(tx, policy)));
  await acknowledge(tx, reader, seq);
}

/** Reads and acknowledges in one transaction, so that two such readers never get the same record. */
export async function take(host: Host, reader: Reader, limit: number): Promise<Page> {
  const scannedTo = await scanned(host, reader);
  return host.store.write(async (tx) => {
    const page = await notedPage(tx, { reader, limit, scannedTo });
    const last = page.records.at(-1);
    if (last) await acknowledge(tx, reader, last.seq);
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
