import { SECOND } from "@linear-inbox/core";
import type { McpServer } from "@modelcontextprotocol/server";
import * as z from "zod";
import { consumer } from "./read-tools.js";
import { guarded, outline, result, wakeText } from "./results.js";
import type { Session } from "./session.js";

export function addWakeTools(server: McpServer, session: Session): void {
  const { inbox } = session;

  server.registerTool(
    "wait_for_wake",
    {
      description:
        "Wait for new work, and take it. Call ack_wake when it is done; no further wake comes until then.",
      inputSchema: z.object({
        consumer,
        // Hosts commonly give up on a tool after 60 seconds.
        timeout_seconds: z.number().min(0).max(3600).default(50),
      }),
      annotations: { destructiveHint: false, openWorldHint: false },
    },
    guarded(async ({ consumer: name, timeout_seconds }, context) => {
      const reader = await session.wakeReader(name);
      const wake = await session.wait(reader, timeout_seconds * SECOND, context.mcpReq.signal);
      if (wake) {
        const { id, consumer, attempt, records } = wake;
        return result(wakeText(wake), { wake: { id, consumer, attempt, records: records.map(outline) } });
      }
      const [open] = await inbox.wakes({ consumer: reader.name, state: "delivered" });
      const text = open
        ? `No new wake: ${open.id} holds back the next. ${session.adviceOn(open)}`
        : `No wake for ${reader.name} yet. Call again to go on waiting.`;
      return result(text, { wake: null, open: open?.id });
    }),
  );

  server.registerTool(
    "ack_wake",
    {
      description:
        "Say that the work of a wake that you were given is done, also if it has become uncertain.",
      inputSchema: z.object({
        id: z.string().describe("Such as wake_1a2b3c4d5e6f7a8b."),
        consumer: z.string().optional().describe("If given, the wake must be this consumer's."),
      }),
      annotations: { destructiveHint: false, idempotentHint: true, openWorldHint: false },
    },
    guarded(async ({ id, consumer }) => {
      const wake = await inbox.ackWake(id, { consumer });
      return result(`Wake ${wake.id} of ${wake.consumer} is ${wake.state}.`, { wake });
    }),
  );

  server.registerTool(
    "reply",
    {
      description: "Comment in Linear, in the thread of a record. The same call twice makes one comment.",
      inputSchema: z.object({ seq: z.int().min(0), text: z.string().describe("Markdown.") }),
      annotations: { destructiveHint: false, idempotentHint: true, openWorldHint: true },
    },
    guarded(async ({ seq, text }, context) => {
      const sent = await inbox.reply(seq, text, { signal: context.mcpReq.signal });
      const said = sent.created ? "Commented" : "That comment was there already";
      return result(`${said}: ${sent.id}. A reply acknowledges nothing.`, { ...sent });
    }),
  );
}
