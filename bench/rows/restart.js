import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:net";
import { openInbox } from "linear-inbox";
import { startDaemon } from "../harness/daemon.js";
import { issueOf } from "../harness/lanes.js";
import { startLinear } from "../harness/linear.js";
import { interleave, now, pluck, ratio, series } from "../harness/measure.js";
import { openServer } from "../harness/postgres.js";
import { makeRecords } from "../harness/records.js";
import { until } from "../harness/until.js";

export const title = "a restart to the resumed command's start";

/** Says which attempt it is, and works until it is answered. */
const SCRIPT = 'exec 3<>/dev/tcp/127.0.0.1/$0; echo "$LINEAR_INBOX_ATTEMPT" >&3; read -r _ <&3';

/** Returns a function that takes one record through three daemons, and gives each one's time to the command. */
async function startRestarts(scope, database, { apiKey, apiUrl }) {
  const starts = [];
  const server = createServer((socket) =>
    socket.on("error", () => {}).once("data", (line) => starts.push({ socket, at: now(), attempt: +line })),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  scope.defer(() => server.close());
  const exec = ["bash", "--norc", "-c", SCRIPT, String(server.address().port)];
  const wake = { exec, per: "issue", context: false, coalesce: "0s", on_uncertain: "resume" };
  const settings = {
    database,
    shutdown_grace: "0s",
    sync: { linear: { enabled: true, api_key: apiKey, api_url: apiUrl, schedule: "1h" } },
    consumers: { coder: { wake } },
  };

  let issues = 0;
  async function* poll() {
    const record = { ...makeRecords(1)[0], scope: { issue: issueOf(++issues) } };
    yield { records: [record], cursor: record.key };
  }
  const inbox = await openInbox({ database, sources: [{ name: "feed", poll }] });
  scope.defer(() => inbox.close());

  // A consumer gets only what is stored after its first start.
  const first = startDaemon(scope, settings);
  await until("the first poll", async () => (await inbox.runs()).length > 0);
  await first.stop();

  async function restart(expected, signal) {
    const spawnedAt = now();
    const daemon = startDaemon(scope, settings);
    const { socket, at, attempt } = await until("the command", () => starts.shift());
    assert.equal(attempt, expected);
    if (!signal) {
      socket.end("\n");
      await until("its receipt", async () => (await inbox.wakes())[0].state === "consumed");
    }
    await daemon.stop(signal);
    return at - spawnedAt;
  }
  return async () => {
    await inbox.sync({ wake: false });
    return {
      waiting: await restart(1, "SIGTERM"),
      SIGTERM: await restart(2, "SIGKILL"),
      SIGKILL: await restart(3),
    };
  };
}

export async function measure({ quick, scope, postgres }) {
  const { account } = await startLinear(scope);
  const contenders = { SQLite: await startRestarts(scope, scope.file(), account) };
  if (postgres) {
    const { database } = (await openServer(scope, postgres)).newSchema(scope);
    contenders.Postgres = await startRestarts(scope, database, account);
  }
  const times = await interleave(quick ? { rounds: 1 } : { rounds: 7, warmUp: 1 }, contenders);
  const engines = Object.entries(times).map(([name, samples]) => ({
    waiting: series(`${name}: a waiting record`, "ms", pluck(samples, "waiting")),
    resumed: ["SIGTERM", "SIGKILL"].map((signal) =>
      series(`${name}: resumed after ${signal}`, "ms", pluck(samples, signal)),
    ),
  }));
  return {
    method: `From the spawn of run, as soon as the last one has exited, to the start of the command that it resumes,
      beside the same for a record that was stored while no daemon ran.`,
    series: engines.flatMap(({ waiting, resumed }) => [waiting, ...resumed]),
    figures: engines.flatMap(({ waiting, resumed }) =>
      resumed.map((one) => ratio(`${one.name} / waiting`, one, waiting, { atMost: 1.5 })),
    ),
  };
}
