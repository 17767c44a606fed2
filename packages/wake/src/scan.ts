import { addDeliveries, advance, cursorsBehind, type Store, type Tx, unscanned } from "@linear-inbox/store";
import type { Policy } from "./policy.js";

const STEP = 500;

/** Moves the cursors on, leaving a delivery for each record that is the consumer's. Tells whether it got to the end. */
export async function scan(tx: Tx, policy: Policy): Promise<boolean> {
  const { consumer } = policy;
  let finished = true;
  for (const cursor of await cursorsBehind(tx, consumer)) {
    const page = await unscanned(tx, cursor, STEP);
    const last = page.at(-1);
    if (!last) continue;
    const records = page
      .filter(({ record }) => policy.passOver(record) === undefined)
      .map((scanned) => ({ ...scanned, markRead: policy.marksRead(scanned.record) }));
    await addDeliveries(tx, { consumer, records, again: policy.wake === undefined });
    await advance(tx, { consumer, source: cursor.source }, last.record.seq);
    if (page.length < cursor.unread) finished = false;
  }
  return finished;
}

/** Scans all that is stored, in short transactions, and returns a `seq` up to which that is done. */
export async function catchUp(store: Store, policy: Policy): Promise<number> {
  const { cursors, lastSeq } = await store.read(async (tx) => ({
    cursors: await cursorsBehind(tx, policy.consumer),
    lastSeq: tx.lastSeq,
  }));
  let finished = cursors.length === 0;
  while (!finished) finished = await store.write((tx) => scan(tx, policy));
  return lastSeq;
}
