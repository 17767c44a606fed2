import { appendFileSync, cpSync, mkdirSync, readFileSync, rmdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { newSandbox } from "./support/command.js";
import { newSimulator } from "./support/simulator.js";
import { root, userProject } from "./support/user-project.js";

/** A copy of the examples in a user's project, and a Linear for them alone. */
async function setUp(examples = "examples") {
  const { folder, spawn, write } = newSandbox();
  cpSync(join(root, examples), userProject(folder), { recursive: true });
  const linear = await newSimulator();
  const issue = linear.addIssue({ title: "Fix the login" });
  const env = { LINEAR_API_KEY: linear.apiKey, LINEAR_API_URL: linear.url, POLL_SCHEDULE: "100ms", WORK_MS };
  const node = (...args: string[]) => spawn(process.execPath, args, { env });
  return { folder, linear, issue, spawn, node, write };
}

test("the agent host handles events as they come, and resumes where it stopped", async () => {
  const { linear, issue, node } = await setUp();

  const first = node("agent-host.js");
  await expect.poll(() => first.stderr).toContain("Watching Linear");
  linear.mention({ issue, body: "Can you take this?" });
  await expect.poll(() => first.stdout).not.toBe("");
  expect(await first.stop("SIGTERM")).toMatchObject({
    code: 0,
    stdout: "ENG-1 mentioned: Can you take this?\n",
  });

  linear.comment({ issue, body: "Written while it was down" });
  const second = node("agent-host.js");
  await expect.poll(() => second.stdout).toContain("down");
  expect(await second.stop("SIGINT")).toMatchObject({
    code: 0,
    stdout: "ENG-1 commented: Written while it was down\n",
    stderr: "",
  });
});

/** The example's pretended work, a wait of this length, lasts until the process gets SIGUSR2. */
const WORK_MS = "123456";
const UNTIL_SIGNAL = `const timers = require("node:timers/promises");
const { setTimeout } = timers;
timers.setTimeout = (ms, value, options) =>
  ms === ${WORK_MS} ? require("node:events").once(process, "SIGUSR2", options) : setTimeout(ms, value, options);
require("node:module").syncBuiltinESMExports();`;

test("the lanes example works on two issues at once, on each in order, and obeys a stop", async () => {
  const { linear, issue, node, write } = await setUp();
  const other = linear.addIssue({ title: "Fix the billing" });
  const host = node("--require", write("until-signal.cjs", UNTIL_SIGNAL), "lanes.js");
  await expect.poll(() => host.stderr).toContain("Watching Linear");
  for (const each of [issue, other]) linear.assign({ issue: each });
  linear.advance(10);
  linear.comment({ issue });
  await expect.poll(() => host.stdout).toContain("ENG-2, turn 1: started");
  linear.unassign({ issue: other });
  await expect.poll(() => host.stdout).toContain("ENG-2, turn 1: stopped");
  host.child.kill("SIGUSR2");
  await expect.poll(() => host.stdout).toContain("ENG-1, turn 2: started");

  const lines = host.stdout.trim().split("\n");
  expect([...lines.slice(0, 2).sort(), ...lines.slice(2)]).toEqual([
    "ENG-1, turn 1: started (assigned)",
    "ENG-2, turn 1: started (assigned)",
    "ENG-2, turn 1: stopped",
    "ENG-1, turn 1: done",
    "ENG-1, turn 2: started (commented)",
  ]);
});

test("the many-tenant host takes tenants on and off while it runs", async () => {
  const { folder, linear, issue, node } = await setUp();
  const globex = linear.addUser();
  const host = node("many-tenants.js");
  const tell = async (line: string, answer: string) => {
    host.child.stdin?.write(`${line}\n`);
    await expect.poll(() => host.stderr).toContain(answer);
  };
  writeFileSync(join(folder, "acme.key"), linear.apiKey);
  writeFileSync(join(folder, "globex.key"), linear.addKey(globex));
  await tell("add acme acme.key", "Watching linear:acme");
  await tell("add globex globex.key", "Watching linear:globex");
  await tell("add acme acme.key", "already");
  linear.comment({ issue, body: "For the first" });
  await expect.poll(() => host.stdout).toContain("first");
  await tell("remove acme", "Removed linear:acme");
  linear.comment({ issue, body: "For nobody" });
  linear.comment({ issue, to: globex, body: "For the second" });
  await expect.poll(() => host.stdout).toContain("second");
  await tell("forget acme", "Forgot linear:acme; records removed: 1");
  host.child.stdin?.end();
  expect(await host.finished).toMatchObject({
    code: 0,
    stdout: "linear:acme commented: For the first\nlinear:globex commented: For the second\n",
  });
});

test("the cron entry acknowledges a record only after its work", async () => {
  const { folder, linear, issue, spawn } = await setUp("examples/cron");
  writeFileSync(join(folder, "linear.key"), `${linear.apiKey}\n`);
  writeFileSync(join(folder, "config.local.yaml"), `sync: { linear: { api_url: "${linear.url}" } }`);
  const [, entry = ""] =
    /^\*\/5 \* \* \* \* (.*)$/m.exec(readFileSync(join(folder, "crontab"), "utf8")) ?? [];
  const tick = () =>
    spawn("/bin/sh", ["-c", entry.replace("/srv/inbox", ".")], { env: { PATH: dirname(process.execPath) } })
      .finished;
  const tasks = join(folder, "tasks.jsonl");
  const silent = { code: 0, stdout: "", stderr: "" };
  expect(await tick()).toMatchObject(silent);

  const assignment = linear.assign({ issue, createdAt: linear.now() - 1000 });
  const { comment } = linear.comment({ issue });
  mkdirSync(tasks);
  expect(await tick()).toMatchObject({ code: 1, stderr: expect.stringContaining("EISDIR") });

  rmdirSync(tasks);
  expect(await tick()).toMatchObject(silent);
  linear.revokeKey(linear.apiKey);
  expect((await tick()).stderr).toContain("failed (auth)");
  const done = readFileSync(tasks, "utf8").trim().split("\n");
  expect(done.map((line) => JSON.parse(line).key)).toEqual([
    `notification:${assignment.id}`,
    `comment:${comment.id}`,
  ]);
});

test("the second source shares the inbox with Linear, and fails apart from it", async () => {
  const { folder, linear, issue, node } = await setUp();
  const run = () => node("second-source.js", "app.log").finished;
  const log = join(folder, "app.log");
  const lines = Array.from({ length: 120 }, (_, at) => `alert ${at}`);

  writeFileSync(log, `${lines.join("\n")}\ndisk is`);
  expect(await run()).toMatchObject({ code: 0, stdout: lines.map((line) => `alerts: ${line}\n`).join("") });

  appendFileSync(log, " full\n");
  expect(await run()).toMatchObject({ code: 0, stdout: "alerts: disk is full\n" });

  linear.assign({ issue, actor: linear.addUser({ name: "Teammate" }) });
  expect(await node("second-source.js", "missing.log").finished).toMatchObject({
    code: 1,
    stdout: "linear: [ENG-1] Assigned to you by Teammate: Fix the login\n",
    stderr: expect.stringContaining("alerts failed: ENOENT"),
  });
});
