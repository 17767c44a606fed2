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
