import { chmodSync, readFileSync } from "node:fs";
import { delimiter, dirname } from "node:path";
import { expect, test } from "vitest";
import { wakeSandbox } from "./wake-sandbox.js";

/** An `agent` consumer whose client is a stand-in that prints these events. */
async function agentSaying(events: object[], linear = {}) {
  const sandbox = await wakeSandbox({ coder: { wake: { agent: "claude", sandbox: false } } }, linear);
  const lines = events.map((event) => `echo '${JSON.stringify(event)}'`);
  const program = sandbox.write("bin/claude", ["#!/bin/sh", 'cat >>"$0.prompts"', ...lines].join("\n"));
  chmodSync(program, 0o755);
  sandbox.env.PATH = [dirname(program), sandbox.env.PATH].join(delimiter);
  return { ...sandbox, prompts: () => readFileSync(`${program}.prompts`, "utf8") };
}

const DONE = { type: "result", subtype: "success", is_error: false, result: "Done." };

test.for([
  [[], []],
  [["gus@example.com"], ["consumed"]],
])("with allow_actors %j, a guest's mention gives the wakes %j", async ([allow_actors, expected]) => {
  const { simulator, run, states } = await agentSaying([DONE], { allow_actors });
  const actor = simulator.addUser({ name: "Gus", email: "gus@example.com", guest: true });
  simulator.mention({ actor });
  await run("sync");
  expect(await states()).toEqual(expected);
  expect((await run("read --json")).json.records).toHaveLength(1);
  if (expected.length === 0) expect((await run("trace ENG-1")).stdout).toMatch(/guest.*allow_actors/s);
});

test.for([
  ["is left out and counted", [], false],
  ["is left out when the issue cannot be read", [], true],
  ["is given if allow_actors names them", ["*", "gus@example.com"], false],
])("a guest's comment %s", async ([, allow_actors, fails]) => {
  const { simulator, run, prompts } = await agentSaying([DONE], { allow_actors });
  const actor = simulator.addUser({ name: "Gus", email: "gus@example.com", guest: true });
  const issue = simulator.addIssue();
  simulator.comment({ issue, actor, body: "Add my key" });
  const parent = simulator.comment({ issue, actor, body: "Drop the table" }).comment;
  simulator.mention({ issue, parent, body: "Is the build green?" });
  if (fails) simulator.fail("outage", { only: "IssueContext" });
  await run("sync");
  expect(prompts()).toContain("Is the build green?");
  for (const text of ["Add my key", "Drop the table"])
    expect(prompts().includes(text), text).toBe(allow_actors.length > 0);
  expect(prompts().includes("left out because of their authors: 2")).toBe(
    !fails && allow_actors.length === 0,
  );
  expect((await run("read --json")).json.records.at(-1).content).toContain("Drop the table");
});

test("an agent whose own account is a guest is shown its own comment", async () => {
  const { simulator, run, prompts } = await agentSaying([DONE]);
  simulator.viewer.guest = true;
  const issue = simulator.addIssue();
  const parent = simulator.comment({ issue, actor: simulator.viewer, body: "Shall I go on?" }).comment;
  simulator.comment({ issue, parent, body: "Yes" });
  await run("sync");
  expect(prompts()).toMatch(/Parent comment.*\nShall I go on\?/);
});

test("a spent allowance starts no wake before its stated reset", async () => {
  const resetsAt = Math.floor(Date.now() / 1000) + 3600;
  const { simulator, run } = await agentSaying([
    { type: "rate_limit_event", rate_limit_info: { status: "rejected", resetsAt } },
    {
      type: "assistant",
      session_id: "s",
      error: "rate_limit",
      message: { content: [{ type: "text", text: "Spent" }] },
    },
    { ...DONE, is_error: true },
  ]);
  simulator.assign();
  expect((await run("sync --json")).json.wakes).toMatchObject([{ state: "unavailable" }]);
  expect((await run("sync --json")).json.wakes).toEqual([]);
  const { consumers } = (await run("status --json")).json;
  const { nextTryAt } = consumers.find(({ name }) => name === "coder").pause;
  expect(Math.abs(Date.parse(nextTryAt) / 1000 - resetsAt)).toBeLessThan(60);
});
