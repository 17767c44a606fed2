import assert from "node:assert/strict";
import PgBoss from "pg-boss";
import { interleave, perSecond, ratio, series } from "../harness/measure.js";
import { openServer } from "../harness/postgres.js";
import { inBatchesOf50, oneAtATime, readingRate } from "../harness/reading.js";
import { BATCH, keysOf, makeRecords, RECORD_BYTES } from "../harness/records.js";
import { number } from "../harness/report.js";
import { scoped } from "../harness/scope.js";

export const title = "read and acknowledge, on Postgres";
export const needsPostgres = true;

const QUEUE = "records";

async function bossRate(scope, { server, postgres }, records, batchSize) {
  const { schema } = server.newSchema(scope);
  const boss = new PgBoss({ connectionString: postgres, schema });
  boss.on("error", console.error);
  await boss.start();
  scope.defer(() => boss.stop({ graceful: false }));
  await boss.createQueue(QUEUE);
  await boss.insert(records.map((data) => ({ name: QUEUE, data })));
  await server.analyze(schema);

  const keys = [];
  const rate = await perSecond(records.length, async () => {
    for (;;) {
      const jobs = await boss.fetch(QUEUE, { batchSize });
      if (jobs.length === 0) return;
      keys.push(...jobs.map(({ data }) => data.key));
      const ids = jobs.map(({ id }) => id);
      await boss.complete(QUEUE, ids);
    }
  });
  // It keeps no order among jobs that were inserted together.
  assert.deepEqual(keys.sort(), keysOf(records).sort());
  const done = await server.query(`select count(*)::int from ${schema}.job where state = 'completed'`);
  assert.deepEqual(done, [{ count: records.length }]);
  return rate;
}

export async function measure({ quick, scope, postgres }) {
  const server = await openServer(scope, postgres);
  const many = makeRecords(quick ? 500 : 5000);
  const some = many.slice(0, many.length / 5);
  const few = many.slice(0, many.length / 10);
  const ours = (records, read) => () =>
    scoped((trial) => {
      const { schema, database } = server.newSchema(trial);
      return readingRate(trial, database, records, read, () => server.analyze(schema));
    });
  const theirs = (records, size) => () =>
    scoped((trial) => bossRate(trial, { server, postgres }, records, size));
  const rates = await interleave(
    { rounds: quick ? 1 : 5, warmUp: quick ? 0 : 1 },
    {
      batches: ours(many, inBatchesOf50),
      bossBatches: theirs(many, BATCH),
      someBatches: ours(some, inBatchesOf50),
      bossSomeBatches: theirs(some, BATCH),
      single: ours(few, oneAtATime),
      bossSingle: theirs(few, 1),
    },
  );
  const batches = series("read() then ack(), 50 at a time", "/s", rates.batches);
  const bossBatches = series("pg-boss fetch() then complete(), 50 at a time", "/s", rates.bossBatches);
  const someBatches = series(`the same with ${number(some.length)} records`, "/s", rates.someBatches);
  const bossSomeBatches = series(`pg-boss with ${number(some.length)} records`, "/s", rates.bossSomeBatches);
  const single = series("records(), one at a time", "/s", rates.single);
  const bossSingle = series("pg-boss, one at a time", "/s", rates.bossSingle);
  return {
    method: `${number(many.length)} stored records of ${number(RECORD_BYTES)} bytes in batches, and
      ${number(few.length)} one at a time, in a new, analyzed schema each round on one Postgres ${server.version} with fsync
      and synchronous_commit on. pg-boss slows as its backlog grows, so the ratio depends on that size.`,
    series: [batches, bossBatches, someBatches, bossSomeBatches, single, bossSingle],
    figures: [
      ratio("batches of 50 / pg-boss", batches, bossBatches, { atLeast: 3 }),
      ratio(`the same with ${number(some.length)} records`, someBatches, bossSomeBatches, { atLeast: 3 }),
      ratio("one at a time / pg-boss", single, bossSingle),
    ],
  };
}
