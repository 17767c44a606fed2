import { EVENTS } from "@linear-inbox/core";
import { unsettledWakes } from "@linear-inbox/host";
import type { McpServer } from "@modelcontextprotocol/server";
import * as z from "zod";
import { type Answer, fitting, guarded, outline, result } from "./results.js";
import type { Session } from "./session.js";

export const consumer = z
  .string()
  .optional()
  .describe("Whose inbox. Leave it out for this server's default.");
const source = z.string().describe("A name from list_sources, such as linear.");
const limit = z.int().min(1).max(1000).default(20).describe("At most this many; fewer if they are long.");
export const LOOKS_ONLY = { readOnlyHint: true, openWorldHint: false };

async function poll(
  session: Session,
  query: { consumer?: string | undefined; source?: string | undefined; limit: number },
): Promise<Answer> {
  const reader = await session.reader(query.consumer);
  const { records, unread, unreadCapped, missed } = await reader.read({
    source: query.source,
    limit: query.limit,
  });
  const { shown, text } = fitting(records);
  const last = shown.at(-1);
  const ack = last && { seq: last.seq, consumer: reader.name, source: query.source };
  const left = unread - shown.length;
  const lines = [
    `${shown.length} unread record(s) for ${reader.name}; ${left}${unreadCapped ? " or more" : ""} left after these.`,
    missed > 0 && `${missed} more were removed before they were read.`,
    text,
    ack && `Polling consumed nothing. When you have dealt with these, call ack with ${JSON.stringify(ack)}.`,
  ];
  return result(lines.filter(Boolean).join("\n\n"), {
    records: shown.map(outline),
    unread,
    unreadCapped,
    left,
    ack,
  });
}

export function addReadTools(server: McpServer, session: Session): void {
  server.registerTool(
    "poll_source",
    {
      description:
        "Unread records of one source, oldest first. It does not consume them: call ack afterwards.",
      inputSchema: z.object({ source, consumer, limit }),
      annotations: LOOKS_ONLY,
    },
    guarded(session, (query) => poll(session, query)),
  );

  server.registerTool(
    "poll_all_sources",
    {
      description:
        "Unread records of every source, oldest first. It does not consume them: call ack afterwards.",
      inputSchema: z.object({ consumer, limit }),
      annotations: LOOKS_ONLY,
    },
    guarded(session, (query) => poll(session, query)),
  );

  server.registerTool(
    "read_source",
    {
      description: "Browse stored records, read or not, newest first. It moves nothing.",
      inputSchema: z.object({
        source: source.optional(),
        event: z.enum(EVENTS).optional(),
        before: z.int().min(0).optional().describe("Only records below this seq, to page back."),
        consumer,
        limit,
      }),
      annotations: LOOKS_ONLY,
    },
    guarded(session, async ({ consumer: name, ...query }) => {
      await session.reader(name);
      const { shown, text } = fitting(await session.inbox.history(query));
      const oldest = shown.at(-1)?.seq;
      const older =
        oldest === undefined ? [] : await session.inbox.history({ ...query, before: oldest, limit: 1 });
      const before = older.length > 0 ? oldest : undefined;
      const more =
        before === undefined
          ? "There are no older ones."
          : `For older ones, call again with "before": ${before}.`;
      const lines = [
        `${shown.length} record(s), newest first. Browsing needs no acknowledgement.`,
        text,
        more,
      ];
      return result(lines.filter(Boolean).join("\n\n"), { records: shown.map(outline), before });
    }),
  );

  server.registerTool(
    "ack",
    {
      description:
        "Acknowledge every unread record up to a seq. Use the arguments that the poll gave. A record in a wake needs ack_wake.",
      inputSchema: z.object({ seq: z.int().min(0), source: source.optional(), consumer }),
      annotations: { destructiveHint: false, idempotentHint: true, openWorldHint: false },
    },
    guarded(session, async ({ seq, source, consumer: name }) => {
      const reader = await session.reader(name);
      const left = await reader.ack(seq, { source });
      const wakes = await unsettledWakes(session.inbox, reader.name, seq);
      const lines = [
        `Acknowledged up to ${seq} for ${reader.name}; ${left.unread} unread.`,
        ...wakes.map(
          (wake) => `Not the records in ${wake.id}, which is ${wake.state}. ${session.adviceOn(wake)}`,
        ),
      ];
      const unsettled = wakes.length > 0 ? wakes.map(({ id }) => id) : undefined;
      return result(lines.join("\n"), { seq, ...left, unsettled });
    }),
  );
}
