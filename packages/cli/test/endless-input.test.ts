import { spawn, spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { wakeSandbox } from "./wake-sandbox.js";

test("reply refuses input that never ends", async () => {
  const { say, run, start, simulator } = await wakeSandbox({});
  say("Any news?");
  await run("sync");
  const { child, finished } = start("reply 1 - --json");
  child.stdin.on("error", () => {}).write("y\n".repeat(30_000));
  const { code, json } = await finished;
  expect([code, json.error.message]).toEqual([2, expect.stringContaining("50000")]);
  expect(simulator.comments).toHaveLength(1);
});

/** Each reader has a pipe of its own, since a slow one would otherwise read the key twice. */
const GIVES_KEY = 'while :; do { mkfifo next; mv next key; echo "$0"; } > key; done';

test.each([
  ["gives the key", GIVES_KEY, "linear: "],
  ["never ends", "while :; do yes > key; done", "more than 16384"],
  ["has no writer", "", "did not answer"],
])("sync ends if the key file is a pipe that %s", async (what, script, said) => {
  const { run, configure, simulator, folder } = await wakeSandbox({});
  const timeout = script ? undefined : "100ms";
  configure(simulator, { api_key: undefined, api_key_file: join(folder, "key"), timeout });
  spawnSync("mkfifo", ["key"], { cwd: folder });
  const writer = spawn("sh", ["-c", `sleep 60 & ${script}`, simulator.apiKey], {
    cwd: folder,
    detached: true,
  });
  onTestFinished(() => void process.kill(-writer.pid, "SIGKILL"));
  const { code, stdout, stderr } = await run("sync");
  expect([code === 0, stdout + stderr]).toEqual([what === "gives the key", expect.stringContaining(said)]);
});
