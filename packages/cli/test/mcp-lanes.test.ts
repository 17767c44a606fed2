import { expect, test } from "vitest";
import { laneSandbox } from "./wake-sandbox.js";

const NOW = { timeout_seconds: 0 };

test("each lane is pushed while others are open, and returned once, with Linear's names only in a fence", async () => {
  const { sayOn, run, connect } = await laneSandbox({ mcp: true });
  const issues = [sayOn("a"), sayOn("b")];
  await run("sync");
  const { call, pushes } = await connect();
  await expect.poll(() => pushes).toHaveLength(2);
  for (const issue of issues) {
    const { wake, text } = await call("wait_for_wake", NOW);
    expect(wake.lane).toEqual({ turn: 1, session: expect.any(String) });
    expect(text).toContain(`Issue: ${issue}`);
    expect(text.replace(/```text.*?```/gs, "")).not.toMatch(new RegExp(`${issue}|No further wake`));
  }
  const { wake, open } = await call("wait_for_wake", NOW);
  expect(wake).toBeNull();
  expect(JSON.stringify(await call("ack_wake", { id: open }))).not.toContain(issues[1]);
});

test.for(["wake", "nudge"])(
  "with --channel %s a stop is pushed, and only a tool result frees its lane",
  async (kind) => {
    const { sayOn, run, connect } = await laneSandbox({ mcp: true });
    const issue = sayOn("a");
    await run("sync");
    const { call, pushes } = await connect(["--channel", kind]);
    const { id } = (await call("wait_for_wake")).wake;
    await run(`wakes stop ${id}`);
    const pushed = () => pushes.find(({ params }) => params.meta.stopped_wake_id === id)?.params;
    await expect.poll(pushed).toBeDefined();
    expect(JSON.stringify(pushed())).not.toContain(issue);
    sayOn("a", "Try again");
    await run("sync");
    expect((await run(`trace ${issue}`)).stdout).toContain(`has not been told that ${id} is stopped`);

    const told = await call("list_sources");
    expect(told.stopped).toEqual([{ id, reason: "it was stopped by hand" }]);
    expect(told.text).toMatch(/^Stop: wake/);
    const next = await call("wait_for_wake");
    expect(next.wake.lane).toMatchObject({ turn: 2, previous: "stopped" });
    expect(next.stopped).toBeUndefined();
  },
);

test("a stop ends a waiting call and spares other wakes, and ack_wake says that a wake was stopped", async () => {
  const { sayOn, run, connect, states } = await laneSandbox({ mcp: true });
  sayOn("a");
  sayOn("b");
  await run("sync");
  const { call } = await connect(["--no-channel"]);
  const [first, second] = [(await call("wait_for_wake")).wake, (await call("wait_for_wake")).wake];
  const waiting = call("wait_for_wake", { timeout_seconds: 3600 });
  await run(`wakes stop ${first.id}`);
  expect(await waiting).toMatchObject({ wake: null, stopped: [{ id: first.id }] });
  expect(await states()).toEqual(["delivered", "stopped"]);

  await run(`wakes stop ${second.id}`);
  expect((await call("ack_wake", { id: second.id })).text).toContain(
    "is stopped, because it was stopped by hand",
  );
  sayOn("b");
  await run("sync");
  expect((await call("wait_for_wake")).wake.lane.turn).toBe(2);
});
