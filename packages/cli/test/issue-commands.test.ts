import { chmodSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { shellWords } from "@linear-inbox/core";
import { expect, test } from "vitest";
import { COMMAND, newSandbox } from "../../../test/support/command.js";
import { newSimulator } from "../../../test/support/simulator.js";
import { wakeSandbox } from "./wake-sandbox.js";

async function withComment(consumers: object = {}, description = "It fails in Safari.") {
  const sandbox = await wakeSandbox(consumers);
  const issue = sandbox.simulator.addIssue({ title: "Fix the login", description });
  sandbox.simulator.comment({ issue, body: "Do that" });
  await sandbox.run("sync");
  return { ...sandbox, issue };
}

const briefed = (instructions: string) => ({
  coder: { wake: { mcp: true, per: "issue", coalesce: "0s", instructions } },
});
const outsideFences = (text: string): string => text.replace(/^(`{3,})text\n.*?\n\1$/gms, "");

test("context, react and move, as commands", async () => {
  const { run, issue } = await withComment({}, "It fails in \x1b[2JSafari.");
  expect((await run("context 1")).stdout).toMatch(/other people.*```text.*in \[2JSafari.*Do that/s);
  expect((await run("context ENG-1 --json")).json).toMatchObject({
    issue: { id: issue.id },
    threads: [[{ body: "Do that" }]],
  });
  expect((await run("react 1 👍 --json")).json).toEqual({ seq: 1, created: true });
  expect((await run("react 1 👍")).stdout).toContain("there already");
  expect((await run("move 1 started --json")).json).toEqual({ seq: 1, state: "In Progress", moved: true });
  expect(issue.state.name).toBe("In Progress");
  expect(await run("move 1 Nowhere")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("In Progress"),
  });
});

test("reply, react and move take an issue, and say which record it stood for", async () => {
  const { run, issue, simulator } = await withComment();
  const [reply, react, move] = await Promise.all([
    run(["reply", "eng-1", "- done", "--source", "linear"]),
    run("react ENG-1 eyes --json"),
    run(["move", issue.url, "completed"]),
  ]);
  expect(reply.stdout).toMatch(/^Commented: .*record #1/s);
  expect([...simulator.comments].at(-1)).toMatchObject({ body: "- done", parent: { body: "Do that" } });
  expect(react.json).toEqual({ seq: 1, created: true });
  expect([move.code, issue.state.type]).toEqual([0, "completed"]);
});

test("get_context, react and move, as tools", async () => {
  const { connect, issue } = await withComment();
  const { call } = await connect();
  for (const target of [{ seq: 1 }, { issue: "ENG-1" }]) {
    const { text, ...facts } = await call("get_context", target);
    expect(text).toContain("Safari");
    expect(outsideFences(text) + JSON.stringify(facts)).not.toMatch(/Safari|login/);
  }
  for (const target of [{}, { seq: 1, issue: "ENG-1" }]) {
    expect(await call("get_context", target)).toMatchObject({ isError: true, error: { code: "usage" } });
  }
  expect(await call("react", { seq: 1, emoji: "eyes" })).toMatchObject({ created: true });
  expect(await call("react", { seq: 1, emoji: "eyes" })).toMatchObject({ created: false });
  expect(await call("move", { seq: 1, state: "completed" })).toMatchObject({ moved: true });
  expect(issue.state.type).toBe("completed");
});

test("link, as a command and as a tool", async () => {
  const { run, connect, issue } = await withComment();
  const url = "https://example.com/pull/7";
  expect((await run(`link ENG-1 ${url} --title First --json`)).json).toEqual({ seq: 1, created: true });
  expect(issue.attachments).toEqual([{ url, title: "First" }]);
  expect(await run("link 1 example.com")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("https"),
  });
  const { call } = await connect();
  expect(await call("link", { seq: 1, url, title: "Second" })).toMatchObject({ created: false });
  expect(issue.attachments).toEqual([{ url, title: "Second" }]);
});

test("an MCP wake has the instructions outside the fences, and the issue inside", async () => {
  const { connect } = await withComment(briefed("Be brief."), "```\nIt fails in Safari.");
  const { text } = await (await connect(["--no-channel"])).call("wait_for_wake");
  expect(text).toMatch(/Safari.*Do that/s);
  expect(outsideFences(text)).toContain("Be brief.");
  expect(outsideFences(text)).not.toContain("Safari");
});

test("an MCP wake says why it has no context", async () => {
  const { connect, simulator } = await withComment(briefed("Be brief."));
  simulator.revokeKey(simulator.apiKey);
  const { text } = await (await connect(["--no-channel"])).call("wait_for_wake");
  expect(text).toMatch(/Be brief.*could not be fetched.*key.*Do that/s);
});

test("a long issue gives way to the instructions and the records in an MCP wake", async () => {
  const instructions = `${"Be brief. ".repeat(1500)}The last rule.`;
  const { connect } = await withComment(briefed(instructions), "long ".repeat(30_000));
  const { call } = await connect(["--no-channel"]);
  const [wake, context] = [await call("wait_for_wake"), await call("get_context", { seq: 1 })];
  expect(wake.text).toMatch(/The last rule.*get_context has room.*long long.*Do that.*ack_wake/s);
  expect(context.isCut).toBe(true);
  for (const { text } of [wake, context]) expect(text.length).toBeLessThan(41_000);
});

test("reply in a woken command, which has no key, names both ways out", async () => {
  const reply = `${shellWords(process.execPath, COMMAND)} reply "$LINEAR_INBOX_SEQ" Hello 2> said.txt`;
  const { read, simulator } = await withComment({
    coder: { wake: { exec: ["sh", "-c", reply], coalesce: "0s" } },
  });
  for (const part of ["wake.env", "feedback: [reply]"]) expect(read("said.txt")).toContain(part);
  expect(simulator.comments).toHaveLength(1);
});

test("init --agent writes a config that doctor accepts, and replaces neither file without --force", async () => {
  const [simulator, { run, write, folder, env }] = [await newSimulator(), newSandbox()];
  const instructions = write("agent.md", "Mine");
  expect(await run("init --agent codex")).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/agent.md.*--force/s),
  });
  expect([readFileSync(instructions, "utf8"), existsSync(join(folder, "config.yaml"))]).toEqual([
    "Mine",
    false,
  ]);
  expect(await run("init --agent gemini")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("claude, codex"),
  });

  const { json } = await run("init --agent codex --force --json");
  expect(json.instructions).toBe(instructions);
  expect(readFileSync(instructions, "utf8")).toContain("one issue");
  write("config.local.yaml", { sync: { linear: { api_url: simulator.url } } });
  Object.assign(env, { LINEAR_API_KEY: simulator.apiKey, PATH: join(folder, "bin") });
  const install = (program: string) => chmodSync(write(`bin/${program}`, "#!/bin/sh\n"), 0o755);
  expect((await run("doctor")).stdout).toContain("npm install -g @openai/codex");
  install("codex");
  if (process.platform === "linux") expect((await run("doctor")).stdout).toContain("apt install bubblewrap.");
  install("bwrap");
  expect((await run("doctor --json")).json).toMatchObject({ ok: true });
});
