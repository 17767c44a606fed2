import { fence, traceLines, underWarning, withAudience } from "@linear-inbox/host";
import type { McpServer } from "@modelcontextprotocol/server";
import * as z from "zod";
import { consumer, LOOKS_ONLY } from "./read-tools.js";
import { fittingLines, guarded, result } from "./results.js";
import type { Session } from "./session.js";

const MAX_LISTED = 20;

const AGENT = { isAgent: true };

export function addStatusTools(server: McpServer, session: Session): void {
  server.registerTool(
    "list_sources",
    {
      description: "The sources, with their health and how many records of each are unread.",
      inputSchema: z.object({ consumer }),
      annotations: LOOKS_ONLY,
    },
    guarded(session, async ({ consumer: name }) => {
      const reader = await session.reader(name);
      const sources = [];
      for (const { name, enabled, health } of (await session.inbox.status()).sources) {
        const { unread, unreadCapped } = await reader.unread({ source: name });
        sources.push({ name, enabled, health, unread, unreadCapped });
      }
      const lines = sources.map((source) => {
        const unread = `${source.unread}${source.unreadCapped ? "+" : ""} unread for ${reader.name}`;
        return `${source.name}: ${source.enabled ? source.health : "off"}; ${unread}`;
      });
      return result(fittingLines(lines) || "There is no source.", { sources });
    }),
  );

  server.registerTool(
    "sync_status",
    {
      description: "Each source's last run, last error and quota, and each consumer's lag and wakes.",
      inputSchema: z.object({}),
      annotations: LOOKS_ONLY,
    },
    guarded(session, async () => {
      const { sources, consumers } = await withAudience(AGENT, () => session.inbox.status());
      const brief = consumers.map(({ cursors: _, running, queued, findings, ...rest }) => ({
        ...rest,
        findings: findings.map(({ problem: _, ...finding }) => finding),
        running: running.slice(0, MAX_LISTED),
        queued: { ...queued, first: queued.first.slice(0, MAX_LISTED) },
      }));
      const lines = [...sources, ...brief].map((item) => JSON.stringify(item));
      // An error's message can quote Linear, or a receiver.
      return result(underWarning(fence(fittingLines(lines))), {
        sources: sources.map(({ name, health, failures, lastSuccessAt }) => ({
          name,
          health,
          failures,
          lastSuccessAt,
        })),
        consumers: consumers.map(({ name, unread, uncertain, attached }) => ({
          name,
          unread,
          uncertain,
          attached,
        })),
      });
    }),
  );

  server.registerTool(
    "trace",
    {
      description: "What became of an event, and why an agent did or did not wake. It changes nothing.",
      inputSchema: z.object({
        target: z
          .string()
          .describe("An issue such as ENG-123, a link from Linear, a wake's id, or a record's key or seq."),
      }),
      annotations: { readOnlyHint: true, openWorldHint: true },
    },
    guarded(session, async ({ target }, context) => {
      const { signal } = context.mcpReq;
      const trace = await withAudience(AGENT, () => session.inbox.trace(target, { signal }));
      // The outcome is at the end, so it is the oldest steps that give way.
      const text = fittingLines(traceLines(trace).reverse()).split("\n").reverse().join("\n");
      return result(underWarning(fence(text)), { outcome: trace.outcome });
    }),
  );
}
