import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { wakeSandbox } from "./wake-sandbox.js";

const WORKER = `trap 'echo TERM >> signals' TERM; echo $$ > pid; for i in $(seq 300); do sleep 0.1; done`;
/** The first turn leaves a worker that nothing ties to it. The second says whether that still runs. */
const AGENT = `if [ -e pid ]; then echo "state:$(ps -o stat= -p $(cat pid))" > seen
else (env -i setsid sh -c "$0" >/dev/null 2>&1 &); sleep 30; fi`;

async function killAtWork(withWatcher = false) {
  const sandbox = await wakeSandbox({
    coder: { wake: { exec: ["sh", "-c", AGENT, WORKER], coalesce: "0s" } },
  });
  sandbox.say("First");
  const { child } = sandbox.start("sync");
  await expect.poll(() => sandbox.read("pid")).toMatch(/\d/);
  const [{ id }] = (await sandbox.run("wakes --json")).json.wakes;
  if (withWatcher) {
    const children = spawnSync("ps", ["-ww", "-o", "pid=,args=", "--ppid", `${child.pid}`]).stdout.toString();
    const watcher = children.split("\n").find((line) => line.endsWith("linear-inbox-watcher"));
    process.kill(-Number.parseInt(watcher, 10), "SIGKILL");
  }
  child.kill("SIGKILL");
  return { ...sandbox, id };
}

const onLinux = test.runIf(process.platform === "linux");

onLinux.each([
  ["the inbox", false],
  ["the inbox and its watcher", true],
])("after a SIGKILL of %s, the next turn waits until the last one's processes are gone", async (_, both) => {
  const { say, run, read } = await killAtWork(both);
  say("Second");
  await run("sync");
  expect(read("seen")).toMatch(/^state:(Z.*)?\n$/);
  expect(read("signals")).toBe("TERM\n");
});

onLinux("wakes ack frees the lane of a killed inbox only when its processes are gone", async () => {
  const { run, read, id } = await killAtWork(true);
  await run(`wakes ack ${id}`);
  expect(`${spawnSync("ps", ["-o", "stat=", "-p", read("pid").trim()]).stdout}`).toMatch(/^(Z.*\n)?$/);
});
