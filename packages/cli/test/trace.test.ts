import { DAY } from "@linear-inbox/core";
import { expect, test } from "vitest";
import { logging, mcpCoder, wakeSandbox } from "./wake-sandbox.js";

test("the command that trace advises wakes the agent for a comment that was dropped five days ago", async () => {
  const consumers = { coder: { wake: logging() } };
  const { simulator, run, configure, logged } = await wakeSandbox(consumers);
  const { comment } = simulator.comment({
    body: "The build broke",
    actor: { bot: "CI" },
    createdAt: simulator.now() - 5 * DAY,
  });
  await run("sync --since 6d");
  const { stdout } = await run("trace eng-1");
  expect(stdout).toContain(`dropped by include_bots: bot\nBy: CI\nLink: ${comment.url}\nFix: `);
  expect(stdout).toContain("set include_bots to true");

  configure(simulator, { include_bots: true }, { consumers });
  const [, advised] = /`linear-inbox (.+?)`/.exec(stdout);
  expect(await run(advised)).toMatchObject({ code: 0 });
  expect(logged()).toEqual([["The build broke"]]);

  // The process ends by itself, though its request is never answered.
  simulator.fail("hang", { times: Infinity });
  expect((await run("trace ENG-9 --json")).json).toMatchObject({
    outcome: "unknown",
    reason: expect.stringContaining("no answer in 3 s"),
  });
});

test("an agent's trace gives every verdict, and no advice to settle a wake by hand", async () => {
  const { simulator, say, run, connect } = await wakeSandbox(mcpCoder);
  say("Hello");
  await run("sync");
  const { call } = await connect(["--no-channel"]);
  const { id } = (await call("wait_for_wake")).wake;
  expect(await call("trace", { target: id })).toMatchObject({ outcome: "in-progress" });
  simulator.fail("wrong-key", { times: Infinity });
  const { outcome, text } = await call("trace", { target: "ENG-1" });
  expect(outcome).toBe("source-failing");
  expect(text).toContain(`Also: [#1] delivered: coder is at work on ${id}`);
  expect(text).not.toContain("wakes ack");
});

test("the command that trace advises wakes the agent for a passed-over comment, and for no finished one", async () => {
  const coder = (actors) => ({ coder: { wake: logging(), match: { actors } } });
  const { simulator, say, run, configure, logged, connect } = await wakeSandbox(coder(["Test*"]));
  const { comment } = simulator.comment({ body: "Missed", actor: simulator.addUser({ name: "Dana" }) });
  say("Finished");
  await run("sync");
  const { stdout } = await run("trace [ENG-1].");
  const verdict = `passed over for coder by match.actors: Test*\nBy: Dana\nLink: ${comment.url}\nFix: `;
  expect(stdout).toContain(verdict);
  const { call, client } = await connect(["--no-channel"]);
  expect((await call("trace", { target: "`ENG-1`" })).text).toContain(verdict);
  await client.close();

  configure(simulator, {}, { consumers: coder(["Test*", "Dana"]) });
  const [, advised] = /`linear-inbox (.+?)`/.exec(stdout);
  expect(await run(advised)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("#1 now waits for coder"),
  });
  await run("sync");
  expect(logged()).toEqual([["Finished"], ["Missed"]]);
});
