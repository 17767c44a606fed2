import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { mcpCoder, wakeSandbox } from "./wake-sandbox.js";

const NUDGE = ["--channel", "nudge"];

test("a session that is idle and then ends leaves the wake to the next", async () => {
  const { say, run, connect, states } = await wakeSandbox(mcpCoder);
  const { args } = (await run("mcp-config claude --consumer coder")).json.mcpServers["linear-inbox"];
  const flags = args.slice(args.indexOf("mcp") + 1);
  say("A private remark");
  await run("sync");

  const idle = await connect(flags);
  await expect.poll(() => idle.pushes).toHaveLength(1);
  await idle.client.close();

  const next = await connect(flags);
  const { wake, text } = await next.call("wait_for_wake", { timeout_seconds: 5 });
  expect(wake).toMatchObject({ attempt: 1, records: [{ seq: 1 }] });
  expect(text).toContain("A private remark");
  expect(await states()).toEqual(["delivered"]);
  expect(idle.pushes[0].params).toEqual({
    content: 'Work is waiting for coder. Call wait_for_wake with {"consumer": "coder"} to take it.',
    meta: { consumer: "coder" },
  });
});

test("a client that prefers the newest revision is nudged too, and again once more can be taken", async () => {
  const { say, run, connect } = await wakeSandbox(mcpCoder);
  const { call, pushes } = await connect(NUDGE, { versionNegotiation: { mode: "auto" } });
  say("First");
  await run("sync");
  await expect.poll(() => pushes).toHaveLength(1);
  const { wake } = await call("wait_for_wake");
  say("Second");
  await Promise.all([run("sync"), setTimeout(1500)]);
  expect(pushes).toHaveLength(1);

  await call("ack_wake", { id: wake.id });
  await expect.poll(() => pushes).toHaveLength(2);
  expect((await call("wait_for_wake")).text).toContain("Second");
});

test("only the session that was given a wake is told to acknowledge it", async () => {
  const { say, run, connect, states } = await wakeSandbox(mcpCoder);
  say("Hello");
  await run("sync");
  const [owner, other] = await Promise.all([connect(["--no-channel"]), connect(["--no-channel"])]);
  const { id } = (await owner.call("wait_for_wake")).wake;
  const ask = async ({ call }: typeof owner) => [
    await call("wait_for_wake", { timeout_seconds: 0 }),
    await call("ack", { seq: 1, consumer: "coder" }),
    await call("trace", { target: "#1" }),
    await call("sync_status"),
  ];
  const ADVICE = /ack_wake|wakes ack/;

  const [waited, acked] = await ask(owner);
  for (const { text } of [waited, acked]) expect(text).toContain(`call ack_wake with {"id": "${id}"}`);
  const answers = await ask(other);
  expect(answers).toMatchObject([{ open: id }, { unsettled: [id] }, { outcome: "in-progress" }, {}]);
  expect(JSON.stringify(answers)).not.toMatch(ADVICE);

  await owner.client.close();
  await expect.poll(states).toEqual(["uncertain"]);
  expect(JSON.stringify(await ask(other))).not.toMatch(ADVICE);
});

test("a push that may have been dropped is no reason to acknowledge", async () => {
  const { say, run, connect } = await wakeSandbox(mcpCoder);
  say("Hello");
  await run("sync");
  const { call, pushes } = await connect();
  await expect.poll(() => pushes).toHaveLength(1);
  const { text } = await call("ack", { seq: 1, consumer: "coder" });
  expect(text).toContain("wait_for_wake");
  expect(text).not.toContain("ack_wake");
});

test("an unknown kind of channel is refused", async () => {
  const { run } = await wakeSandbox({});
  expect(await run("mcp --channel loud")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("nudge"),
  });
});
