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

test.each([
  ["gives the key", 'while :; do echo "$0" > key; sleep 0.05; done', "linear: "],
  ["never ends", "while :; do yes > key; done", "more than 16384"],
  ["has no writer", "", "did not answer"],
])("sync ends if the key file is a pipe that %s", async (what, script, said) => {
  const { run, configure, simulator, folder } = await wakeSandbox({});
  configure(simulator, { api_key: undefined, api_key_file: join(folder, "key"), timeout: "3s" });
  spawnSync("mkfifo", ["key"], { cwd: folder });
  const writer = spawn("sh", ["-c", `sleep 60 & ${script}`, simulator.apiKey], {
    cwd: folder,
    detached: true,
  });
  onTestFinished(() => void process.kill(-writer.pid, "SIGKILL"));
  const { code, stdout, stderr } = await run("sync");
  expect([code === 0, stdout + stderr]).toEqual([what === "gives the key", expect.stringContaining(said)]);
});
