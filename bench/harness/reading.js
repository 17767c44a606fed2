import assert from "node:assert/strict";
import { perSecond } from "./measure.js";
import { BATCH, inboxFedWith, keysOf } from "./records.js";

export async function inBatchesOf50(consumer, keys) {
  for (;;) {
    const { records } = await consumer.read({ limit: BATCH });
    if (records.length === 0) return;
    keys.push(...keysOf(records));
    await consumer.ack(records.at(-1).seq);
  }
}

export async function oneAtATime(consumer, keys, count) {
  // A `break` would leave the last record unacknowledged.
  const stop = new AbortController();
  for await (const record of consumer.records({ signal: stop.signal })) {
    if (keys.push(record.key) === count) stop.abort();
  }
}

/** Stores the records, and gives how many a second `read` reads and acknowledges. */
export async function readingRate(scope, database, records, read, onceStored) {
  const inbox = await inboxFedWith(scope, database, records);
  await inbox.sync();
  await onceStored?.();
  const consumer = await inbox.consumer();
  const keys = [];
  const rate = await perSecond(records.length, () => read(consumer, keys, records.length));
  assert.deepEqual(keys, keysOf(records));
  assert.equal((await consumer.unread()).unread, 0);
  return rate;
}
