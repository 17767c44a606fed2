// Another process that wants the write lock, again and again.
import { setTimeout } from "node:timers/promises";
import { systemClock } from "../../dist/core/src/index.js";
import { openStore } from "../../dist/store/src/index.js";
import { now } from "../harness/measure.js";
import { serve } from "../harness/serve.js";

const APART_MS = 5;
let isWriting;
let writing;

/** Gives the time from asking for a transaction to being in it. */
function write(store) {
  const asked = now();
  return store.write(async (tx) => {
    const waited = now() - asked;
    await tx.db.updateTable("consumers").set({ seen_at: tx.now }).where("name", "=", "inbox").execute();
    return waited;
  });
}

async function keepWriting(store) {
  const waits = [];
  for (; isWriting; await setTimeout(APART_MS)) waits.push(await write(store));
  await store.close();
  return waits;
}

serve({
  async start(database) {
    const store = await openStore(database, systemClock);
    await write(store);
    isWriting = true;
    writing = keepWriting(store);
  },
  stop() {
    isWriting = false;
    return writing;
  },
});
