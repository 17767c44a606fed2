import assert from "node:assert/strict";
import { copyFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { openInbox } from "linear-inbox";
import { startDaemon } from "../harness/daemon.js";
import { startLinear } from "../harness/linear.js";
import { figure, now, pluck, ratio, series } from "../harness/measure.js";
import { openServer } from "../harness/postgres.js";
import { makeRecords } from "../harness/records.js";
import { startRelay } from "../harness/relay.js";
import { number } from "../harness/report.js";
import { until } from "../harness/until.js";
import { makeUsedInbox, routing } from "../harness/used-inbox.js";

export const title = "what an idle run costs";

const WAKE = { exec: ["true"] };
const CONSUMERS = [1, 50];
const POLL_SECONDS = 10;
/** V8 shrinks its heap once after a start, at a moment that would fall in the minute of only some daemons. */
const NODE_FLAGS = ["--no-memory-reducer"];
const SETTLE_MS = 4000;

/** Starts `run`, and waits for its first poll. `inbox` looks on, past any relay. */
async function startIdler(scope, { linear, database, through = database, schedule, ...settings }) {
  const [key] = await linear.call("addAccounts", 1);
  const account = { enabled: true, schedule, api_url: linear.account.apiUrl, api_key: key };
  const inbox = await openInbox({ database });
  scope.defer(() => inbox.close());
  const daemon = startDaemon(
    scope,
    { database: through, sync: { linear: account }, ...settings },
    NODE_FLAGS,
  );
  await until("the baseline", async () => pluck(await inbox.runs(), "outcome").includes("baseline"), 200);
  return { daemon, inbox };
}

async function cpuProbe(scope, linear, template, { refused = 0 }) {
  const database = scope.file();
  copyFileSync(template, database);
  const { consumers, routes } = routing(WAKE);
  const { daemon, inbox } = await startIdler(scope, {
    linear,
    database,
    schedule: `${POLL_SECONDS}s`,
    consumers,
    routes: { ...routes, fallback_after: "1s" },
  });
  return {
    read: async () => ({ cpuMs: await daemon.ask("cpuMs") }),
    async check() {
      const lead = await inbox.consumer("lead");
      assert.equal((await lead.read({ limit: 1 })).records[0]?.route, refused > 0 ? "lead" : undefined);
      assert.ok((await inbox.runs()).every(({ error }) => !error));
    },
  };
}

async function trafficProbe(scope, linear, server, count) {
  const { database } = server.newSchema(scope);
  const relay = await startRelay(scope, database);
  const names = Array.from({ length: count }, (_, n) => `agent${n}`);
  const consumers = Object.fromEntries(names.map((name) => [name, { wake: WAKE, mark_read: true }]));
  const settings = { linear, database, through: relay.database, schedule: "1h", consumers };
  await startIdler(scope, settings);
  return {
    read: () => ({ roundTrips: relay.roundTrips, packets: relay.packets }),
    // A daemon that had stopped listening would be the cheapest of all.
    async check() {
      async function* poll() {
        yield { records: makeRecords(1), cursor: "1" };
      }
      const inbox = await openInbox({ database, sources: [{ name: "feed", poll }] });
      scope.defer(() => inbox.close());
      await inbox.sync({ wake: false });
      await until("the wakes", async () => (await inbox.wakes({ state: "consumed" })).length === count, 200);
    },
  };
}

/** What each of a probe's counters gains in a minute. */
async function perMinute({ read }, seconds) {
  const [before, from] = [await read(), now()];
  await setTimeout(seconds * 1000);
  const [after, minutes] = [await read(), Math.round((now() - from) / 1000) / 60];
  return Object.fromEntries(Object.keys(after).map((key) => [key, (after[key] - before[key]) / minutes]));
}

function cpuResult([few, many, refusing], gains) {
  const cpu = (name, n) => series(`CPU time in a minute, ${name}`, "ms", pluck(gains[n], "cpuMs"));
  const small = cpu(`${number(few.consumed)} records`, 0);
  const large = cpu(`${number(many.consumed)} records`, 1);
  const refused = cpu(`${number(refusing.refused)} more refused`, 2);
  return {
    series: [small, large, refused],
    figures: [
      ratio("CPU time, large / small", large, small, { atMost: 1.2 }),
      ratio("CPU time, refused / small", refused, small, { atMost: 1.2 }),
    ],
  };
}

function trafficFigures([one, many]) {
  return [
    figure("round trips in a minute, 1 consumer", one.roundTrips, "", { atMost: 120 }),
    figure(`round trips in a minute, ${CONSUMERS[1]} consumers`, many.roundTrips, ""),
    figure(`round trips, ${CONSUMERS[1]} / 1`, many.roundTrips / one.roundTrips, "×", { atMost: 1.5 }),
    figure("packets in a minute, 1 consumer", one.packets, ""),
    figure(`packets in a minute, ${CONSUMERS[1]} consumers`, many.packets, ""),
  ];
}

export async function measure({ quick, scope, postgres }) {
  const { large, refused, copies, seconds } = quick
    ? { large: 2000, refused: 500, copies: 1, seconds: 10 }
    : { large: 100_000, refused: 20_000, copies: 3, seconds: 60 };
  const contents = [{ consumed: 1000 }, { consumed: large }, { consumed: 1000, refused }];
  const linear = await startLinear(scope);
  const templates = contents.map(() => scope.file());
  for (const [n, content] of contents.entries()) await makeUsedInbox(templates[n], content);

  const server = postgres && (await openServer(scope, postgres));
  const copiesOf = (content, n) =>
    Promise.all(Array.from({ length: copies }, () => cpuProbe(scope, linear, templates[n], content)));
  const groups = await Promise.all([
    ...contents.map(copiesOf),
    Promise.all(server ? CONSUMERS.map((count) => trafficProbe(scope, linear, server, count)) : []),
  ]);
  await setTimeout(SETTLE_MS);
  const gains = await Promise.all(
    groups.map((probes) => Promise.all(probes.map((probe) => perMinute(probe, seconds)))),
  );
  await Promise.all(groups.flat().map(({ check }) => check()));

  const cpu = cpuResult(contents, gains);
  return {
    method: `The built run command, all sides at once for ${seconds} s. CPU time is on SQLite, with an empty poll every
      ${POLL_SECONDS} s. A waking consumer has consumed the records; the refused ones wait for a lead that is away, and fail
      the default's match. Round trips are counted by a TCP relay before Postgres, between polls, for consumers with
      a command and mark_read. ${postgres ? "" : "They are skipped, since TEST_DATABASE_URL is not set."}`,
    series: cpu.series,
    figures: [...cpu.figures, ...(server ? trafficFigures(gains.at(-1)) : [])],
  };
}
