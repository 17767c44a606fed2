import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { serve } from "@hono/node-server";
import type { Issue } from "@linear-inbox/simulator";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { onTestFinished } from "vitest";
import { z } from "zod";

/** Stands in for Linear's MCP server, with tools under names of its own. */
export async function newLinearMcp(apiKey: string, issue: Issue) {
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
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`;
  return { comments, entry: { type: "http", url, headers: { Authorization: "Bearer ${LINEAR_API_KEY}" } } };
}
