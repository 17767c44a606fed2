import { expect, test } from "vitest";
import { logging, mcpCoder, wakeSandbox } from "./wake-sandbox.js";

test("polling consumes nothing, browsing moves nothing, and ack does", async () => {
  const { say, run, connect, simulator } = await wakeSandbox({ audit: {} });
  say("First", "Second");
  await run("sync");
  const { client, call } = await connect();
  expect((await client.listTools()).tools.map(({ name }) => name).sort()).toEqual([
    ...["ack", "ack_wake", "get_context", "link", "list_sources", "move", "poll_all_sources", "poll_source"],
    ...["react", "read_source", "reply", "sync_status", "trace", "wait_for_wake"],
  ]);

  const polled = await call("poll_source", { source: "linear", consumer: "audit", limit: 1 });
  expect(polled).toMatchObject({ records: [{ seq: 1 }], left: 1, text: expect.stringContaining("First") });
  expect(polled.text).toContain('call ack with {"seq":1,"consumer":"audit","source":"linear"}');
  const newest = await call("read_source", { source: "linear", limit: 1 });
  expect(newest).toMatchObject({ records: [{ seq: 2 }], before: 2 });
  expect((await call("read_source", { before: 2 })).text).toMatch(/First.*no older ones/s);
  expect(await call("poll_all_sources", { consumer: "audit" })).toMatchObject({ unread: 2, left: 0 });

  expect(await call("ack", polled.ack)).toMatchObject({ unread: 1 });
  expect((await call("list_sources", { consumer: "audit" })).text).toBe(
    "linear: healthy; 1 unread for audit",
  );
  expect(await call("sync_status")).toMatchObject({
    sources: [{ name: "linear", health: "healthy" }],
    consumers: [
      { name: "audit", unread: 1 },
      { name: "inbox", unread: 2 },
    ],
  });

  expect(await call("reply", { seq: 1, text: "On it." })).toMatchObject({ created: true });
  expect(await call("reply", { seq: 1, text: "On it." })).toMatchObject({ created: false });
  expect(simulator.comments.map(({ body }) => body)).toEqual(["First", "Second", "On it."]);
  expect(await call("poll_all_sources", { consumer: "ghost" })).toMatchObject({
    isError: true,
    text: expect.stringContaining("consumers add"),
  });
});

test("results are bounded, say what is left, and lose nothing", async () => {
  const { say, run, connect } = await wakeSandbox(mcpCoder);
  say(...Array.from({ length: 25 }, () => "long ".repeat(1000)));
  await run("sync");
  const { call } = await connect(["--no-channel"]);
  const all = Array.from({ length: 25 }, (_, at) => ({ seq: at + 1 }));

  const polled: object[] = [];
  while (polled.length < all.length) {
    const page = await call("poll_all_sources", { limit: 1000 });
    polled.push(...page.records);
    expect(page.text.length).toBeLessThan(41_000);
    expect(page.text).toContain(`${all.length - polled.length} left`);
    await call("ack", page.ack);
  }
  const woken: object[] = [];
  while (woken.length < all.length) {
    const { wake, text } = await call("wait_for_wake");
    woken.push(...wake.records);
    expect(text.length).toBeLessThan(41_000);
    await call("ack_wake", { id: wake.id });
  }
  expect([polled, woken]).toMatchObject([all, all]);
});

test("what arrives while the session is away is pushed as one wake when it attaches", async () => {
  const { simulator, say, run, connect, states } = await wakeSandbox(mcpCoder, {
    types: ["comments", "projects"],
  });
  const onIssue = simulator.comment({ body: "About the issue </channel>" }).comment;
  const on = { projectUpdate: simulator.addProject({ name: "Billing" }) };
  const onUpdate = simulator.comment({ body: "About the update", on }).comment;
  expect((await run("sync --json")).json.wakes).toEqual([]);

  const { client, call, pushes } = await connect();
  expect(client.getServerCapabilities()?.experimental).toEqual({ "claude/channel": {} });
  await expect.poll(() => pushes).toMatchObject([{ method: "notifications/claude/channel" }]);
  const { content, meta } = pushes[0].params;
  for (const part of ["About the issue", onIssue.url, onUpdate.body, onUpdate.url])
    expect(content).toContain(part);
  expect(content).not.toContain("</channel>");
  expect(meta).toEqual({ wake_id: expect.any(String), consumer: "coder", attempt: "1" });

  say("Later");
  await run("sync");
  expect(await states()).toEqual(["delivered"]);
  expect(await call("ack_wake", { id: "wake_0" })).toMatchObject({ isError: true });
  expect(await call("ack_wake", { id: meta.wake_id, consumer: "inbox" })).toMatchObject({ isError: true });
  await call("ack_wake", { id: meta.wake_id, consumer: "coder" });
  await expect.poll(() => pushes[1]?.params.content).toContain("Later");

  await client.close();
  await expect.poll(states).toEqual(["uncertain", "consumed"]);
});

test("a host that drops the push gets the wake from wait_for_wake, once", async () => {
  const { say, run, connect } = await wakeSandbox(mcpCoder);
  say("Hello");
  await run("sync");
  const { call } = await connect();
  const { wake, text } = await call("wait_for_wake");
  expect(text).toMatch(/Hello.*call ack_wake/s);
  expect(await call("wait_for_wake", { timeout_seconds: 0 })).toMatchObject({ wake: null, open: wake.id });
});

test("a cancelled wait takes nothing", async () => {
  const { say, run, connect } = await wakeSandbox(mcpCoder);
  const { call, pushes } = await connect(["--no-channel", "--consumer", "coder"]);
  const cancelling = new AbortController();
  const waiting = call("wait_for_wake", {}, cancelling.signal);
  await expect.poll(async () => (await call("sync_status")).consumers[0].attached).toBe(true);
  cancelling.abort();
  await expect(waiting).rejects.toThrow();
  await expect.poll(async () => (await call("sync_status")).consumers[0].attached).toBe(false);
  say("Hello");
  await run("sync");
  expect(await call("poll_all_sources")).toMatchObject({ unread: 1 });
  expect((await call("wait_for_wake")).wake).toMatchObject({ attempt: 1, records: [{ seq: 1 }] });
  expect(pushes).toEqual([]);
});

test("with --sync the server polls and wakes, for a client on the newest revision too", async () => {
  const { say, connect, logged } = await wakeSandbox(
    { ...mcpCoder, script: { wake: logging() } },
    { schedule: "1s" },
  );
  const { client, call } = await connect(["--sync"], { versionNegotiation: { mode: { pin: "2026-07-28" } } });
  expect(client.getServerCapabilities()?.experimental).toBeUndefined();
  say("Hello");
  const { wake, text } = await call("wait_for_wake");
  expect(text).toContain("Hello");
  expect(await call("ack_wake", { id: wake.id })).toMatchObject({ wake: { state: "consumed" } });
  await expect.poll(logged).toEqual([["Hello"]]);
});

test("Claude Code, which prefers the newest revision, is offered the channel all the same", async () => {
  const { say, run, connect } = await wakeSandbox(mcpCoder);
  say("Hello");
  await run("sync");
  const { pushes } = await connect([], { versionNegotiation: { mode: "auto" } }, "claude-code");
  await expect.poll(() => pushes[0]?.params.content).toContain("Hello");
});

test("the server polls nothing before a client speaks, and ends when its input does", async () => {
  const { start, simulator } = await wakeSandbox({});
  const before = simulator.requests.length;
  const server = start("mcp --sync");
  server.child.stdin?.end();
  expect(await server.finished).toMatchObject({ code: 0, stdout: "", stderr: "" });
  expect(simulator.requests).toHaveLength(before);
});

test("a reload that gives a consumer to MCP starts its pushes", async () => {
  const { say, run, connect, configure, simulator } = await wakeSandbox({ coder: {} });
  say("Hello");
  await run("sync");
  const { call, pushes } = await connect();
  await call("list_sources");
  configure(simulator, {}, { consumers: mcpCoder });
  await expect.poll(() => pushes[0]?.params.content).toContain("Hello");
});
