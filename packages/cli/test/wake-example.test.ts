import { once } from "node:events";
import { chmodSync, cpSync, readFileSync } from "node:fs";
import type { AddressInfo } from "node:net";
import { fileURLToPath } from "node:url";
import { serve } from "@hono/node-server";
import type { Issue } from "@linear-inbox/simulator";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { COMMAND, newSandbox } from "../../../test/support/command.js";
import { newSimulator } from "../../../test/support/simulator.js";
import { shellWords } from "../src/shell-words.js";
import { TOOLS_SNIPPET } from "../src/tools-snippet.js";

const pathOf = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

/** Stands in for Linear's MCP server, with tools under names of its own. */
async function writeServer(apiKey: string, issue: Issue) {
  const comments: string[] = [];
  const handler = createMcpHandler(() => {
    const server = new McpServer({ name: "stand-in", version: "1" });
    const about = z.object({ issue: z.literal(issue.identifier) });
    server.registerTool("say", { inputSchema: about.extend({ body: z.string() }) }, ({ body }) => {
      comments.push(body);
      return { content: [] };
    });
    server.registerTool("move", { inputSchema: about.extend({ state: z.string() }) }, ({ state }) => {
      issue.state = { name: state, type: "started" };
      return { content: [] };
    });
    return server;
  });
  const fetch = (request: Request) =>
    request.headers.get("authorization") === `Bearer ${apiKey}`
      ? handler.fetch(request)
      : new Response(null, { status: 401 });
  const server = serve({ fetch, hostname: "127.0.0.1", port: 0, overrideGlobalObjects: false });
  onTestFinished(() => void server.close());
  await once(server, "listening");
  return { comments, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp` };
}

test("the linear-tasks job takes an assigned issue, comments and moves it to In Progress", async () => {
  const simulator = await newSimulator();
  const issue = simulator.addIssue({ title: "Fix the login" });
  const { comments, url } = await writeServer(simulator.apiKey, issue);
  const { folder, env, write, run } = newSandbox();
  cpSync(pathOf("../../../examples/linear-tasks"), folder, { recursive: true });
  write("config.local.yaml", {
    database: "test.db",
    sync: { linear: { api_url: simulator.url } },
    mcp_servers: { linear: { type: "http", url, headers: { Authorization: "Bearer ${LINEAR_API_KEY}" } } },
  });
  const programs = { "linear-inbox": COMMAND, claude: pathOf("wake-stand-in-agent.js") };
  for (const [name, path] of Object.entries(programs)) {
    chmodSync(write(`bin/${name}`, `#!/bin/sh\nexec ${shellWords(process.execPath, path)} "$@"\n`), 0o755);
  }
  Object.assign(env, { PATH: `${folder}/bin:${env.PATH}`, LINEAR_API_KEY: simulator.apiKey });

  await run("sync");
  const assignment = simulator.assign({ issue });
  const chat = simulator.comment({ issue });
  expect((await run("sync --json")).json.wakes).toMatchObject([
    { consumer: "linear-tasks", state: "consumed" },
  ]);
  expect([comments, issue.state.name]).toEqual([["My plan."], "In Progress"]);
  expect([assignment.readAt, chat.readAt]).toEqual([expect.any(Number), null]);
});

test("the docs show the TOOLS.md snippet and the job as they are", async () => {
  const page = readFileSync(pathOf("../../../docs/agents.md"), "utf8");
  expect(page).toContain(`\`\`\`markdown\n${TOOLS_SNIPPET}\`\`\``);
  expect(page).toContain(readFileSync(pathOf("../../../examples/linear-tasks/work.sh"), "utf8"));
  expect((await newSandbox().run("init --tools")).stdout.trim()).toBe(TOOLS_SNIPPET.trim());
});
