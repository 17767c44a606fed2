import { SECOND } from "@linear-inbox/core";
import type { McpServer } from "@modelcontextprotocol/server";
import * as z from "zod";
import { consumer } from "./read-tools.js";
import { type Answer, guarded, outline, result } from "./results.js";
import type { Session } from "./session.js";
import { wakeText } from "./wake-text.js";

export const MAX_WAIT_SECONDS = 3600;
const MAX_NAMED = 20;

async function noWake(session: Session, name: string): Promise<Answer> {
  const open = await session.inbox.wakes({ consumer: name, state: "delivered", limit: MAX_NAMED });
  const lines = open.map((wake) =>
    wake.lane === "consumer"
      ? `No new wake: ${wake.id} holds back the next. ${session.adviceOn(wake)}`
      : `${wake.id} is open: it holds back its own lane, and counts towards the consumer's concurrency. ${session.adviceOn(wake)}`,
  );
  if (!open.some(({ lane }) => lane === "consumer"))
    lines.unshift(`No wake for ${name} yet. Call again to go on waiting.`);
  return result(lines.join("\n"), { wake: null, open: open[0]?.id });
}

export function addWakeTools(server: McpServer, session: Session): void {
  const { inbox } = session;

  server.registerTool(
    "wait_for_wake",
    {
      description:
        "Wait for new work, and take it. Call ack_wake when it is done. An open wake holds back the next of its lane; other lanes, such as other issues, may still give wakes.",
      inputSchema: z.object({
        consumer,
        // Hosts commonly give up on a tool after 60 seconds.
        timeout_seconds: z
          .number()
          .min(0)
          .max(MAX_WAIT_SECONDS)
          .default(50)
          .describe("How long to wait if there is no work."),
      }),
      annotations: { destructiveHint: false, openWorldHint: false },
    },
    guarded(session, async ({ consumer: name, timeout_seconds }, context) => {
      const reader = await session.wakeReader(name);
      const wake = await session.wait(reader, timeout_seconds * SECOND, context.mcpReq.signal);
      if (wake) {
        const { id, consumer, attempt, records } = wake;
        // The rest of the lane comes from Linear, and is in the text's fence.
        const lane = { turn: wake.lane.turn, session: wake.lane.session, previous: wake.lane.previous };
        return result(wakeText(wake), {
          wake: { id, consumer, attempt, lane, records: records.map(outline) },
        });
      }
      return noWake(session, reader.name);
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
    guarded(session, async ({ id, consumer }) => {
      // Those two hold text from Linear.
      const { lane: _lane, issue: _issue, ...wake } = await inbox.ackWake(id, { consumer });
      const why = wake.state === "stopped" ? `, because ${wake.error}. Do no more of its work` : "";
      return result(`Wake ${wake.id} of ${wake.consumer} is ${wake.state}${why}.`, { wake });
    }),
  );
}
