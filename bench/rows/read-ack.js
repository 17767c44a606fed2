import assert from "node:assert/strict";
import Sqlite from "better-sqlite3";
import { better, defineQueue, defineWorker, JobStatus } from "plainjob";
import { assertDurable, makeDurable } from "../harness/bare-sqlite.js";
import { interleave, perSecond, ratio, series } from "../harness/measure.js";
import { inBatchesOf50, oneAtATime, readingRate } from "../harness/reading.js";
import { keysOf, makeRecords, RECORD_BYTES } from "../harness/records.js";
import { number } from "../harness/report.js";
import { scoped } from "../harness/scope.js";

export const title = "read and acknowledge, on SQLite";

// By default it prints four lines a job.
const logger = { debug() {}, info() {}, warn: console.error, error: console.error };

async function plainjobRate(scope, records) {
  const sqlite = new Sqlite(scope.file("queue.db"));
  const queue = defineQueue({ connection: better(sqlite), logger });
  scope.defer(() => queue.close());
  // `defineQueue` has just set `synchronous` to NORMAL.
  makeDurable(sqlite);
  queue.addMany("record", records);

  const keys = [];
  const worker = defineWorker("record", async (job) => void keys.push(JSON.parse(job.data).key), {
    queue,
    logger,
    onCompleted: () => keys.length === records.length && worker.stop(),
  });
  const rate = await perSecond(records.length, () => worker.start());
  assertDurable(sqlite);
  assert.deepEqual(keys, keysOf(records));
  assert.equal(queue.countJobs({ status: JobStatus.Done }), records.length);
  return rate;
}

export async function measure({ quick }) {
  const records = makeRecords(quick ? 200 : 2000);
  const ours = (read) => () => scoped((scope) => readingRate(scope, scope.file(), records, read));
  const rates = await interleave(
    { rounds: quick ? 2 : 7, warmUp: 1 },
    {
      batches: ours(inBatchesOf50),
      single: ours(oneAtATime),
      plainjob: () => scoped((scope) => plainjobRate(scope, records)),
    },
  );
  const batches = series("read() then ack(), 50 at a time", "/s", rates.batches);
  const single = series("records(), one at a time", "/s", rates.single);
  const plainjob = series("a plainjob worker", "/s", rates.plainjob);
  return {
    method: `${number(records.length)} stored records of ${number(RECORD_BYTES)} bytes, each parsed and
      acknowledged, with WAL and synchronous=FULL on both sides. plainjob has no batch form, and commits twice a
      job: to claim it and to finish it.`,
    series: [batches, single, plainjob],
    figures: [
      ratio("batches of 50 / plainjob", batches, plainjob, { atLeast: 5 }),
      ratio("one at a time / plainjob", single, plainjob, { atLeast: 1 }),
    ],
  };
}
