import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { tempFolder } from "../../../test/support/temp-folder.js";
import { ENDING } from "../src/ending-script.js";
import { commandReceiver, runCommand } from "../src/index.js";

const isAlive = (pid) => /^[^Z]/.test(spawnSync("ps", ["-o", "stat=", "-p", pid]).stdout.toString().trim());
/** Takes a while to clean up at SIGTERM, and then goes on. */
const WORKER = `trap 'sleep 0.3 && echo yes > cleaned' TERM; echo $$ > pid; for i in $(seq 300); do sleep 0.1; done`;
const STARTED = "until [ -s pid ]; do sleep 0.05; done";

function start(script, timeoutMs = 60_000) {
  const cwd = tempFolder();
  const read = (name) => (existsSync(join(cwd, name)) ? readFileSync(join(cwd, name), "utf8").trim() : "");
  const stopping = new AbortController();
  const argv = ["bash", "-c", script, WORKER];
  const exit = runCommand({ argv, cwd, env: process.env, input: "", timeoutMs, signal: stopping.signal });
  onTestFinished(() => void (read("pid") && isAlive(read("pid")) && process.kill(+read("pid"), "SIGKILL")));
  const started = () => expect.poll(() => read("pid")).not.toBe("");
  return { exit, read, started, stop: () => stopping.abort() };
}

describe.runIf(process.platform === "linux")("ending a command", () => {
  test.each([
    ["in its group", `sh -c "$0" & wait`],
    ["in another group", `set -m; sh -c "$0" & wait`],
    ["in another session", `setsid sh -c "$0" & wait`],
    ["that is an orphan", `(setsid sh -c "$0" &); sleep 30`],
    ["that is an orphan with no environment", `(env -i setsid sh -c "$0" >/dev/null 2>&1 &); sleep 30`],
  ])("a stop lets a descendant %s clean up, kills it, and spares another command", async (_, script) => {
    const [stopped, other] = [start(script), start("echo $$ > pid; exec sleep 30")];
    await Promise.all([stopped.started(), other.started()]);
    stopped.stop();
    await stopped.exit;
    expect([stopped, other].map(({ read }) => isAlive(read("pid")))).toEqual([false, true]);
    expect(stopped.read("cleaned")).toBe("yes");
  });

  test.each([0, 1])("exit %i ends the group", async (code) => {
    const { exit, read } = start(`sh -c "$0" >/dev/null & ${STARTED}; exit ${code}`);
    expect(await exit).toMatchObject({ code });
    expect([isAlive(read("pid")), read("cleaned")]).toEqual([false, "yes"]);
  });

  test("an exit leaves a server in a session of its own", async () => {
    const { exit, read } = start(`setsid sh -c "$0" >/dev/null & sleep 30 >/dev/null & ${STARTED}`);
    await exit;
    expect(isAlive(read("pid"))).toBe(true);
  });

  test("the watcher ends a command that nobody aborts at its timeout", async () => {
    const { exit, read } = start(`(setsid sh -c "$0" &); sleep 30`, 0);
    expect(await exit).toMatchObject({ signal: "SIGTERM" });
    await expect.poll(() => isAlive(read("pid"))).toBe(false);
  });

  const WITH_PS = ENDING.replace("/proc/self/stat", "/nowhere");
  describe.each([
    ["/proc", ENDING],
    ["ps", WITH_PS],
  ])("by %s", (_, ending) => {
    const inShell = (script, variables) =>
      spawnSync("sh", ["-c", `${ending}\n${script}`], { env: { PATH: process.env.PATH, ...variables } });
    async function leader(script, env = {}) {
      const child = spawn("sh", ["-c", script], { detached: true, env: { ...process.env, ...env } });
      onTestFinished(() => void child.kill("SIGKILL"));
      return { group: `${child.pid}`, said: `${await once(child.stdout, "data")}`.trim() };
    }

    test("a marked process and its unmarked child are ended", async () => {
      const marks = `${1e15 + process.pid}`;
      const script = `env -i setsid sh -c 'trap "" TERM; echo $$; exec sleep 30' & wait`;
      const { group, said } = await leader(script, { LINEAR_INBOX_MARK: marks });
      inShell("end_processes", { group: "none", marks, reaped: "1" });
      expect([group, said].map(isAlive)).toEqual([false, false]);
    });

    test("a zombie is gone", async () => {
      const { group } = await leader("echo; exec sleep 30");
      const look = () => inShell("any_left", { group, reaped: "0" }).status;
      expect(look()).toBe(0);
      // This process cannot reap it before the next turn of the event loop.
      inShell("kill -KILL $group; sleep 0.2", { group });
      expect([look(), existsSync(`/proc/${group}`)]).toEqual([1, true]);
    });

    test("a process that has the pid of a reaped leader is spared", async () => {
      const { group } = await leader("echo; exec sleep 30");
      inShell("end_processes", { group, marks: "1000000000000000", reaped: "1" });
      expect(isAlive(group)).toBe(true);
    });
  });
});

describe("the answer", () => {
  async function answerOf(script) {
    const argv = ["bash", "-c", script];
    const options = { argv, input: "prompt", cwd: tempFolder(), env: () => process.env, log() {} };
    const payload = { id: crypto.randomUUID(), attempt: 1, lane: {}, records: [], prompt: "" };
    const signal = new AbortController().signal;
    const receiver = commandReceiver({ ...options, redact: String });
    return (await receiver.call(payload, { signal, leftMs: 60_000, postsReply: true })).reply;
  }

  test.each([11_000, 500_000])("is kept after %i lines of log", async (lines) => {
    const reply = await answerOf(`seq ${lines}; echo Done.`);
    expect(reply).toMatch(/^\[The output was too long/);
    expect(reply.endsWith(`\n${lines}\nDone.`)).toBe(true);
    expect(reply.length).toBeLessThan(49_000);
  });

  test.each([
    ["a slow filter", "exec > >(sleep 1; tee log); echo Done."],
    ["a filter in the background", "echo Done. | (sleep 1; cat) &"],
    ["a pipe that is never closed", "setsid sleep 8 & sleep 600 & echo Done."],
  ])("arrives through %s", async (_, script) => {
    expect(await answerOf(script)).toBe("Done.\n");
  });
});
