import { spawnSync } from "node:child_process";
import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { logging, wakeSandbox } from "./wake-sandbox.js";

// One test for both kinds of taker, since each must wait out a real lease.
test("a SIGKILL after a take leaves the wake uncertain, and the next holds only the fresh comment", async () => {
  const { say, start, run, connect, logged, states, write } = await wakeSandbox(
    {
      coder: { wake: logging("until [ -e finish ] || [ ! -e config.yaml ]; do sleep 0.1; done") },
      session: { wake: { mcp: true, coalesce: "0s" } },
    },
    { schedule: "1s" },
  );
  say("Old");
  const daemon = start("run");
  const killed = await connect(["--no-channel"]);
  const taken = await killed.call("wait_for_wake");
  await expect.poll(logged).toEqual([["Old"]]);
  process.kill(killed.pid, "SIGKILL");
  await daemon.stop("SIGKILL");
  write("finish", "");

  say("Fresh");
  start("run");
  const { call } = await connect(["--no-channel"]);
  const next = await call("wait_for_wake");
  expect(next.wake.records).toMatchObject([{ seq: 2 }]);
  await expect.poll(logged).toEqual([["Old"], ["Fresh"]]);
  expect(await states("session")).toEqual(["delivered", "uncertain"]);
  await expect.poll(states).toEqual(["consumed", "uncertain"]);

  await call("ack_wake", { id: taken.wake.id });
  const [lost] = (await run("wakes --json --state uncertain")).json.wakes;
  await run(`wakes ack ${lost.id}`);
  expect(await states("session")).toEqual(["delivered", "consumed"]);
  expect(await states()).toEqual(["consumed", "consumed"]);
});

test("SIGHUP says what sync waits for, and a second signal leaves no command running", async () => {
  const wake = { ...logging("echo $$ > pid; exec sleep 60"), shutdown_grace: "1h" };
  const { say, start, run, read } = await wakeSandbox({ coder: { wake } });
  say("Work");
  const sync = start("sync");
  await expect.poll(() => read("pid")).toMatch(/\d/);
  sync.child.kill("SIGHUP");
  await expect.poll(() => sync.stderr).toContain("Waiting for the receiver of coder");
  // A signal that comes sooner is taken for an echo of the first.
  const [ack] = await Promise.all([run("ack 1 --consumer coder"), setTimeout(800)]);
  await sync.stop("SIGTERM");
  expect(ack.stdout).toContain("linear-inbox wakes ack wake_");
  const state = () => spawnSync("ps", ["-o", "stat=", "-p", read("pid").trim()]).stdout.toString();
  await expect.poll(state).toMatch(/^(Z.*)?\s*$/);
});
