import { EventEmitter, once } from "node:events";
import { Logger, makeWorkerUtils, run } from "graphile-worker";
import { checkedWork, inboxWithLanes, recordsOnIssues } from "../harness/lanes.js";
import { figure, interleave, ratio, series, timed } from "../harness/measure.js";
import { openServer } from "../harness/postgres.js";
import { RECORD_BYTES } from "../harness/records.js";
import { startRelay } from "../harness/relay.js";
import { number } from "../harness/report.js";
import { scoped } from "../harness/scope.js";

export const title = "one job at a time for each issue, several issues at once";

const CONCURRENCY = 8;
const WORK_MS = 20;

/** From the start until the last receipt is committed. */
async function ours(scope, database, records, workMs, onceStored, concurrency = CONCURRENCY) {
  const { work, check } = checkedWork(records, { workMs, concurrency });
  const handler = ({ records: [record] }) => work(record);
  const inbox = await inboxWithLanes(scope, database, records, { handler, concurrency });
  await onceStored?.();
  const events = new EventEmitter();
  let left = records.length;
  const onWake = ({ state }) => state === "consumed" && --left === 0 && events.emit("done");
  const ms = await timed(() => {
    inbox.start({ poll: false, onWake });
    return once(events, "done");
  });
  check();
  return ms;
}

async function theirs(scope, { server, postgres }, records, workMs) {
  const { schema } = server.newSchema(scope);
  const shared = { connectionString: postgres, schema, logger: new Logger(() => () => {}) };
  const utils = await makeWorkerUtils(shared);
  await utils.migrate();
  await utils.addJobs(
    records.map((payload) => ({ identifier: "work", payload, queueName: payload.scope.issue.id })),
  );
  await utils.release();
  await server.analyze(schema);

  const { work, check, done } = checkedWork(records, { workMs, concurrency: CONCURRENCY });
  const events = new EventEmitter();
  const worker = {
    pollInterval: 10,
    completeJobBatchDelay: 0,
    failJobBatchDelay: 0,
    concurrentJobs: CONCURRENCY,
  };
  // Timed from its first job to its last, which leaves out its start-up and its last commit.
  let started;
  async function task(record) {
    started ??= performance.now();
    await work(record);
    if (done.length === records.length) events.emit("done");
  }
  const finished = once(events, "done");
  const runner = await run({
    ...shared,
    noHandleSignals: true,
    taskList: { work: task },
    preset: { worker },
  });
  await finished;
  const ms = performance.now() - started;
  await runner.stop();
  check();
  return ms;
}

/** With one place and no work, each record is one step. The two sizes cancel the start-up out, and rounding the upkeep that comes once a second. */
async function roundTripsOfStep(scope, server) {
  const tripsFor = (count) =>
    scoped(async (trial) => {
      const relay = await startRelay(trial, server.newSchema(scope).database);
      let before;
      await ours(
        trial,
        relay.database,
        recordsOnIssues(count, count),
        0,
        () => (before = relay.roundTrips),
        1,
      );
      return relay.roundTrips - before;
    });
  return Math.round(((await tripsFor(250)) - (await tripsFor(50))) / 200);
}

export async function measure({ quick, scope, postgres }) {
  const [count, issues] = quick ? [400, 40] : [2000, 200];
  const records = recordsOnIssues(count, issues);
  const contenders = { sqlite: () => scoped((trial) => ours(trial, trial.file(), records, WORK_MS)) };
  const server = postgres && (await openServer(scope, postgres));
  if (postgres) {
    for (const workMs of [WORK_MS, 0]) {
      contenders[`ours ${workMs}`] = () =>
        scoped((trial) => {
          const { schema, database } = server.newSchema(trial);
          return ours(trial, database, records, workMs, () => server.analyze(schema));
        });
      contenders[`theirs ${workMs}`] = () =>
        scoped((trial) => theirs(trial, { server, postgres }, records, workMs));
    }
  }
  const times = await interleave({ rounds: quick ? 2 : 3 }, contenders);

  const sqlite = series(`SQLite, ${WORK_MS} ms each`, "ms", times.sqlite);
  const idealMs = (count * WORK_MS) / CONCURRENCY;
  const all = [sqlite];
  const figures = [figure("SQLite / the ideal", sqlite.median / idealMs, "×", { atMost: 1.2 })];
  for (const [workMs, atLeast] of postgres
    ? [
        [WORK_MS, 1.2],
        [0, 2],
      ]
    : []) {
    const own = series(`Postgres, ${workMs} ms each`, "ms", times[`ours ${workMs}`]);
    const peer = series(`graphile-worker, ${workMs} ms each`, "ms", times[`theirs ${workMs}`]);
    all.push(own, peer);
    figures.push(ratio(`rate on Postgres / graphile-worker's, ${workMs} ms each`, peer, own, { atLeast }));
  }
  if (postgres)
    figures.push(
      figure("round trips of a step on Postgres", await roundTripsOfStep(scope, server), "", { atMost: 3 }),
    );
  return {
    method: `${number(count)} stored records of ${number(RECORD_BYTES)} bytes on ${issues} issues, one a wake, ${CONCURRENCY} at once.
      The ideal is ${number(idealMs)} ms. graphile-worker has the issue as queueName, pollInterval 10, completeJobBatchDelay 0 and no
      localQueue, which would run two jobs of one queue at once. Both sides are checked for that.
      ${postgres ? "" : "Postgres is skipped, since TEST_DATABASE_URL is not set."}`,
    series: all,
    figures,
  };
}
