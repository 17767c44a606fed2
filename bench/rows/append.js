import assert from "node:assert/strict";
import { CompiledQuery } from "kysely";
import { systemClock } from "../../dist/core/src/index.js";
import { register, storeAndDistribute } from "../../dist/queue/src/index.js";
import { beginRun, moveCursor, openStore, saveCounts } from "../../dist/store/src/index.js";
import { FULL, inserter, openBare, storedKeys } from "../harness/bare-sqlite.js";
import { figure, interleave, perSecond, series } from "../harness/measure.js";
import { inBatches, inboxFedWith, keysOf, makeRecords, RECORD_BYTES, sample } from "../harness/records.js";
import { number } from "../harness/report.js";
import { scoped } from "../harness/scope.js";

export const title = "append in batches of 50";

/** The transaction that a run commits for each batch. */
async function byStore(scope, path, records) {
  const { source } = sample;
  const store = await openStore(path, systemClock);
  scope.defer(() => store.close());
  await register(store, { sources: [source.name], consumers: [] });
  const { rows } = await store.read(({ db }) => db.executeQuery(CompiledQuery.raw("pragma synchronous")));
  assert.deepEqual(rows, [{ synchronous: FULL }]);
  const run = await store.write((tx) => beginRun(tx, source.name));
  const batches = inBatches(records);
  return perSecond(records.length, async () => {
    let cursor;
    let stored = 0;
    for (const batch of batches) {
      await store.write(async (tx) => {
        assert.ok(await moveCursor(tx, run, cursor, batch.cursor));
        const drafts = { source, drafts: batch.records, origin: `run ${run.id}` };
        stored += (await storeAndDistribute(tx, drafts)).length;
        await saveCounts(tx, run, { fetched: stored, stored, dropped: 0 });
      });
      cursor = batch.cursor;
    }
  });
}

async function bySync(scope, path, records) {
  const inbox = await inboxFedWith(scope, path, records);
  return perSecond(records.length, () => inbox.sync());
}

async function byInserts(scope, path, records) {
  const insert = inserter(await openBare(scope, path));
  const batches = inBatches(records);
  return perSecond(records.length, () => {
    for (const batch of batches) insert(batch.records);
  });
}

export async function measure({ quick }) {
  const records = makeRecords(quick ? 500 : 10_000);
  const trial = (write) => () =>
    scoped(async (scope) => {
      const path = scope.file();
      const rate = await write(scope, path, records);
      assert.deepEqual(storedKeys(path), keysOf(records));
      return rate;
    });
  const rates = await interleave(
    { rounds: quick ? 3 : 7, warmUp: 1 },
    { store: trial(byStore), inserts: trial(byInserts), sync: trial(bySync) },
  );
  const store = series("the store's write path", "/s", rates.store);
  const inserts = series("prepared inserts", "/s", rates.inserts);
  return {
    method: `${number(records.length)} records of ${number(RECORD_BYTES)} bytes into an empty inbox, from the same
      objects, with WAL and synchronous=FULL. The store also checks and moves the cursor, looks for known keys
      and keeps counts; the baseline only inserts into the same table and indexes.`,
    series: [store, inserts, series("a whole sync(), with record checks and filters", "/s", rates.sync)],
    figures: [
      figure("store / prepared inserts", (100 * store.median) / inserts.median, "%", { atLeast: 70 }),
    ],
  };
}
