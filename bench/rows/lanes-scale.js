import assert from "node:assert/strict";
import { EventEmitter, once } from "node:events";
import { linear, openInbox } from "linear-inbox";
import { createSimulator } from "linear-inbox/testing";
import { inboxWithLanes, recordsOnIssues } from "../harness/lanes.js";
import { figure, interleave, ratio, series, timed } from "../harness/measure.js";
import { openServer } from "../harness/postgres.js";
import { slimRecords } from "../harness/records.js";
import { number } from "../harness/report.js";

export const title = "what lanes cost while they wait, and while there are none";

const FEW = 200;
const ROUNDS = 150;

/** Returns a function that ends the wake at work, and gives the time until the next has begun. */
async function startTurns(scope, database, lanes, onceStored) {
  const events = new EventEmitter();
  const handler = (_, { signal }) => {
    const ended = once(events, "end", { signal });
    events.emit("begun");
    return ended;
  };
  // Two records an issue, so that as many lanes wait at the last turn as at the first.
  const records = recordsOnIssues(lanes + 2 * ROUNDS, lanes, slimRecords);
  const inbox = await inboxWithLanes(scope, database, records, { handler, concurrency: 1, shutdownGrace: 0 });
  await onceStored?.();
  inbox.start({ poll: false });
  await once(events, "begun");
  return () =>
    timed(() => {
      events.emit("end");
      return once(events, "begun");
    });
}

async function idleRequests(scope) {
  const simulator = createSimulator();
  const inbox = await openInbox({
    database: scope.file(),
    sources: [linear({ apiKey: simulator.apiKey, apiUrl: simulator.url })],
    consumers: { coder: { wake: { handler() {}, per: "issue" } } },
    fetch: simulator.fetch,
  });
  scope.defer(() => inbox.close());
  await inbox.sync();
  const before = simulator.requests.length;
  assert.equal((await inbox.sync()).runs[0].outcome, "ok");
  return simulator.requests.length - before;
}

export async function measure({ quick, scope, postgres }) {
  const many = quick ? 1000 : 20_000;
  const server = postgres && (await openServer(scope, postgres));
  const all = [];
  const figures = [];
  for (const engine of server ? ["SQLite", "Postgres"] : ["SQLite"]) {
    const contenders = {};
    for (const lanes of [FEW, many]) {
      const { schema, database } = engine === "SQLite" ? { database: scope.file() } : server.newSchema(scope);
      contenders[lanes] = await startTurns(scope, database, lanes, () => schema && server.analyze(schema));
    }
    const times = await interleave({ rounds: ROUNDS, warmUp: 20 }, contenders);
    const [few, large] = [FEW, many].map((lanes) =>
      series(`${engine}, ${number(lanes)} lanes waiting`, "ms", times[lanes]),
    );
    all.push(few, large);
    figures.push(ratio(`${engine}, ${number(many)} lanes / ${FEW}`, large, few, { atMost: 1.5 }));
  }
  figures.push(
    figure("requests of an idle poll with lanes on", await idleRequests(scope), "", { atMost: 1 }),
  );
  return {
    method:
      "From the end of one wake to the start of the next: one transaction that stores the receipt and claims the next lane.",
    series: all,
    figures,
  };
}
