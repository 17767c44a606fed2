import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";
import { openInbox } from "linear-inbox";
import { startChild } from "../harness/children.js";
import { interleave, now, pluck, ratio, series } from "../harness/measure.js";
import { openServer } from "../harness/postgres.js";
import { makeRecords } from "../harness/records.js";
import { startRelay } from "../harness/relay.js";
import { until } from "../harness/until.js";

export const title = "stored to woken, with Postgres far away";
export const needsPostgres = true;

const DELAY_MS = 20;
const MANY = 50;

/** Returns a function that stores one record, and gives the time until the last consumer is called with it. */
async function startWaking(scope, server, count) {
  const { database } = server.newSchema(scope);
  let record;
  async function* poll() {
    yield { records: [record], cursor: record.key };
  }
  const inbox = await openInbox({ database, sources: [{ name: "feed", poll }] });
  scope.defer(() => inbox.close());
  const relay = await startRelay(scope, database);
  const call = startChild(scope, "receivers.js");
  await call("start", relay.database, count);
  relay.delayMs = DELAY_MS;

  return async () => {
    // A steady beat could fall in step with the dispatcher's timers.
    await setTimeout(Math.random() * 300);
    [record] = makeRecords(1);
    let storedAt;
    await inbox.sync({ wake: false, onProgress: () => (storedAt = now()) });
    const calls = await until("the wakes", () => call("take", count));
    assert.equal(new Set(pluck(calls, "consumer")).size, count);
    assert.deepEqual(
      calls.map(({ key, attempt }) => ({ key, attempt })),
      Array(count).fill({ key: record.key, attempt: 1 }),
    );
    return Math.max(...pluck(calls, "at")) - storedAt;
  };
}

export async function measure({ quick, scope, postgres }) {
  const server = await openServer(scope, postgres);
  const times = await interleave(
    { rounds: quick ? 3 : 11, warmUp: 1 },
    { one: await startWaking(scope, server, 1), many: await startWaking(scope, server, MANY) },
  );
  const one = series("1 consumer", "ms", times.one);
  const many = series(`the last of ${MANY} consumers`, "ms", times.many);
  return {
    method: `From the commit of one record to the call of a function receiver in another process, which reaches Postgres
      through a relay that adds ${DELAY_MS} ms to each round trip. Every consumer takes the record, once. The
      coalescing window is zero.`,
    series: [one, many],
    figures: [ratio(`${MANY} consumers / 1`, many, one, { atMost: 1.5 })],
  };
}
