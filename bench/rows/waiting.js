import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";
import { openInbox } from "linear-inbox";
import { startChild } from "../harness/children.js";
import { figure, interleave, now, series } from "../harness/measure.js";
import { openEngines } from "../harness/postgres.js";
import { makeRecords } from "../harness/records.js";
import { until } from "../harness/until.js";
import { startWaiter } from "../harness/waiter.js";

export const title = "stored to a waiting consumer";

/** The quickest timer that looks at the database runs every 50 ms, and would show as a median of 25. */
const NO_POLLING_MS = 10;

async function inThisProcess(_scope, inbox) {
  return startWaiter(inbox, "waiter");
}

async function inAnother(scope, _inbox, database) {
  const call = startChild(scope, "consumer.js");
  await call("start", database);
  return () => call("take");
}

/** Returns a function that stores one record, and gives the time until the consumer has it. */
async function startHandover(scope, database, startConsumer) {
  let record;
  async function* poll() {
    yield { records: [record], cursor: record.key };
  }
  const inbox = await openInbox({ database, sources: [{ name: "feed", poll }] });
  scope.defer(() => inbox.close());
  const take = await startConsumer(scope, inbox, database);

  return async () => {
    // A steady beat could fall in step with the consumer's timer.
    await setTimeout(10 + Math.random() * 50);
    [record] = makeRecords(1);
    let storedAt;
    await inbox.sync({ onProgress: () => (storedAt = now()) });
    const { key, at } = await until("the consumer", take);
    assert.equal(key, record.key);
    return at - storedAt;
  };
}

export async function measure({ quick, scope, postgres }) {
  const engines = await openEngines(scope, postgres);
  const contenders = {};
  for (const [engine, newDatabase] of Object.entries(engines)) {
    contenders[`${engine}, the same process`] = await startHandover(scope, newDatabase(), inThisProcess);
    contenders[`${engine}, another process`] = await startHandover(scope, newDatabase(), inAnother);
  }
  const times = await interleave({ rounds: quick ? 5 : 41, warmUp: 2 }, contenders);
  const all = Object.entries(times).map(([name, samples]) => series(name, "ms", samples));
  return {
    method: `From the commit of one record, at a random moment, to the body of a records() loop that was waiting.
      "No polling delay" is taken as at most ${NO_POLLING_MS} ms.
      ${postgres ? "" : "Postgres is skipped, since TEST_DATABASE_URL is not set."}`,
    series: all,
    figures: all.map(({ name, median }) =>
      figure(`median, ${name}`, median, "ms", { atMost: name.includes("same") ? NO_POLLING_MS : 100 }),
    ),
  };
}
