import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";
import { openInbox } from "linear-inbox";
import { startChild } from "../harness/children.js";
import { issueOf } from "../harness/lanes.js";
import { interleave, now, pluck, ratio, series } from "../harness/measure.js";
import { openEngines } from "../harness/postgres.js";
import { makeRecords } from "../harness/records.js";
import { startStoppable } from "../harness/stoppable.js";
import { until } from "../harness/until.js";

export const title = "a stored stop to the receiver's signal, and a correction to its next start";

async function inAnother(scope, options) {
  const call = startChild(scope, "stoppable.js");
  await call("start", options.database);
  return { inbox: await openInbox(options), take: () => call("take") };
}

/** Returns a function that wakes the receiver for a new issue, corrects it and stops it, and gives the delays. */
async function startPair(scope, database, start) {
  let record;
  async function* poll() {
    yield { records: [record], cursor: record.key };
  }
  const { inbox, take } = await start(scope, { database, sources: [{ name: "feed", poll }] });
  scope.defer(() => inbox.close());

  async function delay(fields, ...expected) {
    // A steady beat could fall in step with the consumer's timer.
    await setTimeout(10 + Math.random() * 50);
    record = { ...makeRecords(1)[0], ...fields };
    let storedAt;
    await inbox.sync({ wake: false, onProgress: () => (storedAt = now()) });
    let note;
    for (const event of expected) {
      note = await until("the receiver", take, 5);
      assert.equal(note.event, event);
    }
    return note.at - storedAt;
  }
  let issues = 0;
  return async () => {
    const fields = { scope: { issue: issueOf(++issues) }, createdAt: new Date().toISOString() };
    return {
      woken: await delay(fields, "woken"),
      corrected: await delay({ ...fields, event: "mentioned", aside: undefined }, "stopped", "woken"),
      stopped: await delay({ ...fields, asksToStop: true }, "stopped"),
    };
  };
}

export async function measure({ quick, scope, postgres }) {
  const engines = await openEngines(scope, postgres);
  const contenders = {};
  for (const [engine, newDatabase] of Object.entries(engines)) {
    contenders[`${engine}, the same process`] = await startPair(scope, newDatabase(), (_, options) =>
      startStoppable(options),
    );
    contenders[`${engine}, another process`] = await startPair(scope, newDatabase(), inAnother);
  }
  const times = await interleave({ rounds: quick ? 5 : 41, warmUp: 2 }, contenders);
  const pairs = Object.entries(times).map(([name, samples]) => ({
    name,
    woken: series(`${name}: woken`, "ms", pluck(samples, "woken")),
    stopped: series(`${name}: stopped`, "ms", pluck(samples, "stopped")),
    corrected: series(`${name}: corrected`, "ms", pluck(samples, "corrected")),
  }));
  return {
    method: `From the commit of a comment that says stop to the abort of a function's signal, beside the same from a record's commit to the function's call.
      A correction is timed from its commit to the function's next call, beside the sum of those two.`,
    series: pairs.flatMap(({ woken, stopped, corrected }) => [woken, stopped, corrected]),
    figures: pairs.flatMap(({ name, woken, stopped, corrected }) => [
      ratio(`${name}: stopped / woken`, stopped, woken, { atMost: 2 }),
      ratio(
        `${name}: corrected / both`,
        corrected,
        { median: stopped.median + woken.median },
        { atMost: 1.5 },
      ),
    ]),
  };
}
