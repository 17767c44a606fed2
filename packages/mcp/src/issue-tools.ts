import { InboxError } from "@linear-inbox/core";
import { fence, underWarning } from "@linear-inbox/host";
import type { McpServer } from "@modelcontextprotocol/server";
import * as z from "zod";
import { guarded, MAX_RESULT_LENGTH, result } from "./results.js";
import type { Session } from "./session.js";

const seq = z.int().min(0).describe("A record's number.");
const WRITES = { destructiveHint: false, idempotentHint: true, openWorldHint: true };

/** The tools that go to Linear about a record's issue. */
export function addIssueTools(server: McpServer, session: Session): void {
  const { inbox } = session;

  server.registerTool(
    "get_context",
    {
      description:
        "An issue as it stands in Linear: description, state, labels, relations, branch name and comments. Give seq or issue.",
      inputSchema: z.object({
        seq: seq.optional(),
        issue: z.string().optional().describe("Such as ENG-123."),
        source: z.string().optional().describe("With issue, if there are several sources."),
      }),
      annotations: { readOnlyHint: true, openWorldHint: true },
    },
    guarded(session, async ({ seq, issue, source }, { mcpReq: { signal } }) => {
      const target = seq ?? issue;
      if (target === undefined || (seq !== undefined && issue !== undefined)) {
        throw new InboxError("usage", "get_context takes either seq or issue", { fix: "Give one of them." });
      }
      const context = await inbox.context(target, { signal, source, maxLength: MAX_RESULT_LENGTH });
      // The rest comes from Linear, and is in the text's fence.
      return result(underWarning(fence(context.text)), {
        filteredComments: context.filteredComments,
        isCut: context.cut.length > 0,
      });
    }),
  );

  server.registerTool(
    "reply",
    {
      description: "Comment in Linear, in the thread of a record. The same call twice makes one comment.",
      inputSchema: z.object({ seq, text: z.string().describe("Markdown.") }),
      annotations: WRITES,
    },
    guarded(session, async ({ seq, text }, context) => {
      const sent = await inbox.reply(seq, text, { signal: context.mcpReq.signal });
      const said = sent.created ? "Commented" : "That comment was there already";
      return result(`${said}: ${sent.id}. A reply acknowledges nothing.`, { ...sent });
    }),
  );

  server.registerTool(
    "react",
    {
      description:
        "React in Linear to a record's comment, or else to its issue. The same call twice makes one reaction.",
      inputSchema: z.object({ seq, emoji: z.string().describe("An emoji, or its name.") }),
      annotations: WRITES,
    },
    guarded(session, async ({ seq, emoji }, { mcpReq: { signal } }) => {
      const sent = await inbox.react(seq, emoji, { signal });
      return result(sent.created ? "Reacted." : "That reaction was there already.", { ...sent });
    }),
  );

  server.registerTool(
    "move",
    {
      description: "Move a record's issue to another state in Linear.",
      inputSchema: z.object({
        seq,
        state: z.string().describe("A state's name, such as In Review, or a type, such as completed."),
      }),
      annotations: WRITES,
    },
    guarded(session, async ({ seq, state }, { mcpReq: { signal } }) => {
      // The state's name comes from Linear.
      const { state: name, ...sent } = await inbox.move(seq, state, { signal });
      const said = sent.moved ? "Moved the issue to this state:" : "The issue is in this state already:";
      return result(underWarning(`${said}\n${fence(name)}`), sent);
    }),
  );

  server.registerTool(
    "link",
    {
      description:
        "Attach a URL, such as a pull request, to a record's issue in Linear. The same URL twice makes one attachment.",
      inputSchema: z.object({
        seq,
        url: z.string().describe("http or https."),
        title: z.string().optional(),
      }),
      annotations: WRITES,
    },
    guarded(session, async ({ seq, url, title }, { mcpReq: { signal } }) => {
      const sent = await inbox.link(seq, url, { title, signal });
      return result(sent.created ? "Attached." : "That link was there already.", { ...sent });
    }),
  );
}
