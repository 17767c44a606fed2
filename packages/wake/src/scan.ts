import { addDeliveries, advance, positionOf, type Store, type Tx, unscanned } from "@linear-inbox/store";
import type { Policy } from "./policy.js";

const STEP = 500;

/** Moves the consumer's cursors on, leaving a delivery for each record that is for it. Tells whether it got to the end. */
export async function scan(tx: Tx, policy: Policy): Promise<boolean> {
  const { consumer } = policy;
  let finished = true;
  for (const cursor of (await positionOf(tx, { consumer })).cursors) {
    const page = cursor.unread > 0 ? await unscanned(tx, cursor, STEP) : [];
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

/** Scans all that is stored, in short transactions. With nothing new it writes nothing. Returns a `seq` up to which all is scanned. */
export async function catchUp(store: Store, policy: Policy): Promise<number> {
  const { cursors, lastSeq } = await store.read(async (tx) => ({
    ...(await positionOf(tx, { consumer: policy.consumer })),
    lastSeq: tx.lastSeq,
  }));
  let finished = cursors.every(({ unread }) => unread === 0);
  while (!finished) finished = await store.write((tx) => scan(tx, policy));
  return lastSeq;
}
