import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { HOUR, shellWords } from "@linear-inbox/core";
import { describe, expect, test } from "vitest";
import { COMMAND, newSandbox } from "../../../test/support/command.js";
import { engines, newDatabase } from "../../../test/support/database.js";
import { newInbox } from "../../../test/support/inbox.js";
import { newSimulator } from "../../../test/support/simulator.js";
import { bodiesOf, newInstallation } from "./harness.js";
import { logging, wakeSandbox } from "./wake-sandbox.js";

const hasScript = spawnSync("script", ["--version"], { encoding: "utf8" }).stdout?.includes("util-linux");

test("the first sync is a baseline that says how to import the past, and the next stores what is new", async () => {
  const [simulator, { run, configure }] = [await newSimulator(), newSandbox()];
  configure(simulator);
  simulator.comment({ body: "before" });
  expect(await run("sync")).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/baseline.*--since/s),
    stderr: "",
  });
  simulator.mention();
  const bot = simulator.comment({ actor: { bot: "Deploy bot" } });
  const { code, json, stderr } = await run("sync --json");
  expect(code).toBe(0);
  expect(json.runs).toMatchObject([{ source: "linear", outcome: "ok", fetched: 2, stored: 1, dropped: 1 }]);
  expect(stderr).toContain(`dropped comment:${bot.comment.id} by include_bots`);
});

test("--quiet prints nothing when all is well", async () => {
  const { run, simulator, unread } = await newInstallation();
  simulator.assign();
  simulator.comment({ actor: { bot: "Deploy bot" } });
  expect(await run("sync --quiet")).toMatchObject({ code: 0, stdout: "", stderr: "" });
  expect(await unread()).toBe(1);
});

test.each([
  ["quota-spent", "rate-limited"],
  ["throttled", "rate-limited"],
  ["wrong-key", "auth"],
  ["bearer-key", "auth"],
  ["entity-missing", "api"],
  ["bad-argument", "api"],
  ["too-complex", "api"],
  ["partial", "api"],
  ["outage", "api"],
  ["cut-off", "api"],
  ["drop", "network"],
  ["hang", "timeout"],
])("the fault %s exits 1 as %s, and loses nothing", async (fault, code) => {
  const { run, simulator, inbox } = await newInstallation(fault === "hang" ? { timeout: "100ms" } : {});
  simulator.comment({ body: "during the fault" });
  simulator.fail(fault, { times: Infinity });
  const failed = await run("sync --json");
  expect(failed.code).toBe(1);
  expect(failed.json.runs).toMatchObject([{ outcome: "failed", stored: 0, error: { code } }]);
  expect(failed.stderr).toContain(`linear: failed (${code})`);
  simulator.recover();
  await inbox.sync({ force: true });
  expect(bodiesOf(await inbox.history())).toEqual(["during the fault"]);
});

test("a backoff is honoured with exit 0 until the source is failing, and --force ends it", async () => {
  const { run, simulator, inbox } = await newInstallation();
  simulator.fail("quota-spent", { times: 5 });
  await inbox.sync();
  expect(await run("sync")).toMatchObject({ code: 0, stdout: expect.stringContaining("backing off") });
  for (let more = 0; more < 4; more++) await inbox.sync({ force: true });
  const asked = simulator.requests.length;
  expect(await run("sync --quiet")).toMatchObject({ code: 1, stderr: expect.stringContaining("is failing") });
  expect(simulator.requests).toHaveLength(asked);
  expect((await run("sync --force")).code).toBe(0);
});

test("a weekend without a poll loses nothing by default", async () => {
  const { run, simulator } = await newInstallation();
  simulator.assign();
  simulator.advance(63 * HOUR);
  await run("sync");
  expect((await run("read --json")).json.records).toMatchObject([{ event: "assigned" }]);
});

test("a 64-hour outage gives max_gap and one notice, and --since 3d then gives just the rest", async () => {
  const { run, simulator } = await newInstallation({ max_gap: "25h" });
  for (let hour = 8; hour <= 64; hour += 8) {
    simulator.advance(8 * HOUR);
    simulator.comment({ body: `hour ${hour}` });
  }
  expect((await run("sync")).stdout).toMatch(/Notice: Skipped .*`linear-inbox sync linear --since 3d`/);
  const [notice, ...recent] = (await run("read --ack --json")).json.records;
  expect(notice).toMatchObject({ event: "notice", data: { notice: "gap" } });
  expect(bodiesOf(recent)).toEqual(["hour 40", "hour 48", "hour 56", "hour 64"]);
  expect((await run("sync --since 3d")).code).toBe(0);
  expect(bodiesOf((await run("read --json")).json.records)).toEqual([
    "hour 8",
    "hour 16",
    "hour 24",
    "hour 32",
  ]);
});

test("sync --quiet, status and doctor give the command that imports a skipped period, until it is run", async () => {
  const { run, spawn, simulator, config, folder } = await newInstallation({ max_gap: "25h" });
  simulator.comment({ body: "on Friday" });
  simulator.advance(64 * HOUR);
  await run("sync");
  const ask = () =>
    Promise.all(
      [["sync", "--quiet"], ["status"], ["doctor"]].map((args) => run([...args, "--config", config])),
    );
  const command = `linear-inbox sync linear --since 3d --config ${shellWords(config)}`;
  const said = expect.stringContaining(`Run \`${command}\` to import it.`);
  expect(await ask()).toMatchObject([
    { code: 0, stdout: "", stderr: said },
    { stdout: said },
    { stdout: said },
  ]);

  const pasted = command.replace("linear-inbox", shellWords(process.execPath, COMMAND));
  expect((await spawn("/bin/sh", ["-c", pasted], { cwd: dirname(folder) }).finished).stdout).toContain(
    "1 stored",
  );
  expect((await ask()).map(({ stdout, stderr }) => stdout + stderr).join()).not.toContain("--since");
});

test("a find of the audit is said even with --quiet", async () => {
  const { run, simulator, inbox, unread } = await newInstallation();
  simulator.assign({ visibleAfterMs: HOUR });
  simulator.advance(HOUR / 2);
  await inbox.sync();
  simulator.advance(HOUR);
  expect(await run("sync --quiet")).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("the audit found 1"),
  });
  expect(await unread()).toBe(1);
});

test("the key is in no output and no stored byte, whether it works or is refused", async () => {
  const { run, simulator, folder, inbox } = await newInstallation();
  simulator.assign();
  const results = [await run("sync --verbose")];
  simulator.revokeKey(simulator.apiKey);
  results.push(await run("sync --verbose --json"));
  results.push(...(await Promise.all(["doctor", "status --json", "runs --json"].map((args) => run(args)))));
  expect(results.map(({ code }) => code)).toEqual([0, 1, 1, 0, 0]);
  await inbox.close();
  const files = readdirSync(folder).map((name) => readFileSync(join(folder, name), "latin1"));
  const everything = [...files, ...results.flatMap(({ stdout, stderr }) => [stdout, stderr])].join("");
  expect(everything).toContain("Assigned to you");
  expect(everything.includes(simulator.apiKey.replace("lin_api_", ""))).toBe(false);
});

test.runIf(hasScript)("a catch-up shows progress on a terminal, and not in a pipe", async () => {
  const { run, spawn, simulator } = await newInstallation({ batch_size: 20 });
  const burst = () => Array.from({ length: 60 }, () => simulator.comment());
  burst();
  const line = shellWords(process.execPath, COMMAND, "sync");
  const { stdout } = await spawn("script", ["-qec", line, "/dev/null"]).finished;
  expect(stdout).toMatch(/linear: \d+ of 60 fetched/);
  expect(stdout).toContain("\r\x1b[Klinear: 60 fetched, 60 stored, 0 dropped\r\n");
  burst();
  expect(await run("sync")).toMatchObject({
    stdout: "linear: 60 fetched, 60 stored, 0 dropped\n",
    stderr: "",
  });
});

test("SIGINT during a request ends the run as interrupted, and frees the source", async () => {
  const { start, simulator, inbox } = await newInstallation();
  simulator.assign();
  simulator.fail("hang");
  const before = simulator.requests.length;
  const running = start("sync --json");
  await expect.poll(() => simulator.requests.length).toBeGreaterThan(before);
  const { code, json } = await running.stop("SIGINT");
  expect(code).toBe(1);
  expect(json.runs).toMatchObject([{ outcome: "failed", error: { code: "interrupted" } }]);
  expect((await inbox.sync()).runs).toMatchObject([{ outcome: "ok", stored: 1 }]);
});

describe.each(engines)("several processes on %s", (engine) => {
  async function shared() {
    const [simulator, sandbox] = [await newSimulator(), newSandbox()];
    const database = await newDatabase(engine, { realTime: true });
    sandbox.configure(simulator, { batch_size: 5 }, { database: database.location });
    return { ...sandbox, simulator, database };
  }

  test("race from an empty database through the migrations, and store each notification once", async () => {
    const { run, simulator, database } = await shared();
    const bodies = Array.from({ length: 40 }, (_, at) => `comment ${at}`);
    for (const [at, body] of bodies.entries())
      simulator.comment({ body, createdAt: simulator.now() - HOUR + at * 1000 });
    const results = await Promise.all(Array.from({ length: 6 }, () => run("sync --force --since 1d --json")));
    expect(results.map(({ code, stderr }) => ({ code, stderr }))).toEqual(
      Array(6).fill({ code: 0, stderr: "" }),
    );
    expect(results.reduce((sum, { json }) => sum + json.runs[0].stored, 0)).toBe(40);
    const consumer = await (await newInbox(database)).consumer();
    expect(bodiesOf((await consumer.read()).records)).toEqual(bodies);
  });

  test("a waiting loop gets what another process's sync stored", async () => {
    const { run, simulator, database } = await shared();
    const agent = await (await newInbox(database)).consumer("agent");
    const next = agent.records().next();
    simulator.comment({ body: "hello" });
    await run("sync --since 1h");
    expect(bodiesOf([(await next).value])).toEqual(["hello"]);
  });
});

test("sync --no-wake stores, and leaves the wake to the next sync", async () => {
  const { run, say, logged } = await wakeSandbox({ coder: { wake: logging() } });
  say("one");
  expect((await run("sync --no-wake --json")).json).toMatchObject({ runs: [{ stored: 1 }], wakes: [] });
  expect(logged()).toEqual([]);
  await run("sync");
  expect(logged()).toEqual([["one"]]);
});
