import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse, stringify } from "smol-toml";
import { expect, test } from "vitest";
import type { Conversation, Step } from "./model.js";
import { newStage } from "./stage.js";

function takeReplyAcknowledge({ results }: Conversation): Step {
  const [wake = ""] = results;
  const seq = Number(/Record (\d+)/.exec(wake)?.[1]);
  const steps: Step[] = [
    { tool: "wait_for_wake", input: {} },
    { tool: "get_context", input: { seq } },
    { tool: "react", input: { seq, emoji: "eyes" } },
    { tool: "move", input: { seq, state: "started" } },
    { tool: "reply", input: { seq, text: "On it." } },
    { tool: "ack_wake", input: { id: /wake_[0-9a-f]+/.exec(wake)?.[0] } },
  ];
  return steps[results.length] ?? { text: "Done." };
}

async function stageWithMention(script: typeof takeReplyAcknowledge) {
  const stage = await newStage(script);
  const { simulator, configure, run } = stage;
  configure(simulator, { mcp: false }, { consumers: { coder: { wake: { mcp: true, coalesce: "0s" } } } });
  await run("sync");
  const issue = simulator.addIssue({ title: "Fix the login", description: "It fails in Safari." });
  const { comment } = simulator.mention({ issue }).mention;
  return { ...stage, issue, comment };
}

async function expectDone({
  run,
  posted,
  heard,
  issue,
  comment,
}: Awaited<ReturnType<typeof stageWithMention>>) {
  const { results = [] } = heard.at(-1) ?? {};
  expect(results.slice(1, 3)).toEqual([
    expect.stringContaining("Safari"),
    expect.stringContaining("Reacted"),
  ]);
  expect(posted()).toMatchObject([{ body: "On it.", parentId: comment.id }]);
  expect(issue.state.type).toBe("started");
  expect((await run("wakes --json")).json.wakes).toMatchObject([{ state: "consumed", attempt: 1 }]);
}

test("claude takes a wake over MCP, replies and acknowledges", async () => {
  const stage = await stageWithMention(takeReplyAcknowledge);
  stage.write("servers.json", (await stage.run("mcp-config claude --consumer coder")).stdout);
  const flags = ["--mcp-config", "servers.json", "--allowedTools", "mcp__linear-inbox"];
  expect(await stage.ask("Work.", "claude", "-p", ...flags)).toMatchObject({ code: 0, stdout: "Done.\n" });
  await expectDone(stage);
});

test("codex, unattended, takes a wake over MCP, replies and acknowledges", async () => {
  const stage = await stageWithMention(takeReplyAcknowledge);
  const config = parse((await stage.run("mcp-config codex --consumer coder --unattended")).stdout);
  // A server that is slow to start, as on a busy machine.
  const own = config.mcp_servers["linear-inbox"];
  Object.assign(own, { command: "sh", args: ["-c", 'sleep 3; exec "$@"', "sh", own.command, ...own.args] });
  stage.addToCodexConfig(stringify(config));
  const finished = await stage.ask("Work.", "codex", "exec", "--skip-git-repo-check", "-");
  expect(finished).toMatchObject({ code: 0, stdout: "Done.\n" });
  await expectDone(stage);
});

test.for([
  ["nudge", "Work is waiting for coder"],
  ["wake", "please take a look"],
])("claude is offered the channel, and sent a %s", async ([kind, pushed]) => {
  const { write, run, spawn, folder, heard } = await stageWithMention(() => ({ text: "Ready." }));
  await run("sync");
  const args = ["-c", `linear-inbox mcp --channel ${kind} | tee -a sent.jsonl`];
  write("servers.json", JSON.stringify({ mcpServers: { "linear-inbox": { command: "sh", args } } }));
  const streaming = ["--input-format", "stream-json", "--output-format", "stream-json", "--verbose"];
  const channels = ["--dangerously-load-development-channels", "server:linear-inbox"];
  const claude = spawn("claude", ["-p", ...streaming, "--mcp-config", "servers.json", ...channels]);
  claude.child.stdin?.write(
    `${JSON.stringify({ type: "user", message: { role: "user", content: "Wait." } })}\n`,
  );

  await expect.poll(() => heard[0]?.tools).toContain("mcp__linear-inbox__wait_for_wake");
  const path = join(folder, "sent.jsonl");
  const sent = () => (existsSync(path) ? readFileSync(path, "utf8") : "");
  expect(sent()).toContain('"experimental":{"claude/channel":{}}');
  await expect.poll(sent).toMatch(new RegExp(`notifications/claude/channel.*${pushed}`));
  claude.child.stdin?.end();
  expect(await claude.finished).toMatchObject({ code: 0 });
});
