import { HOUR, type IssueContext, type Reply } from "@linear-inbox/core";
import * as z from "zod";
import { readContext } from "../context/read-context.js";
import { readAnswer } from "../polling/queries.js";
import { link } from "../writes/link.js";
import { markRead } from "../writes/mark-read.js";
import { move, start } from "../writes/move.js";
import { react } from "../writes/react.js";
import { prepareReply } from "../writes/reply.js";
import type { Conversation } from "./check-notifications.js";
import { DESCRIPTION } from "./mark.js";
import { failed, needed, REPORT_FIX, warned } from "./report.js";
import { rowsOfIssue } from "./rows.js";
import type { Stage } from "./stage.js";
import { recordOf } from "./watcher.js";

const EMOJI = "👀";
const REPLY = "An answer from the agent";
const LINK = "https://example.com/linear-inbox-selftest";
const REACTIONS = "query SelftestReactions($id: String!) { comment(id: $id) { reactions { id } } }";
const reactionsSchema = z.object({ comment: z.object({ reactions: z.array(z.object({ id: z.string() })) }) });

/** Each write is made as the source makes it, and then read back. */
export async function checkWrites(
  stage: Stage,
  { assigned, commented, replied }: Conversation,
): Promise<void> {
  const { report, context, client, issue, unfiltered: settings } = stage;
  const readIssue = (): Promise<IssueContext> =>
    readContext(settings, { issue: issue.id, linksValidMs: HOUR, maxLength: 100_000 }, context);
  const isIn = async (type: string): Promise<boolean> => (await readIssue()).issue.state?.type === type;

  await report.check("context", "One request gives the issue with its threads", async () => {
    const reply = recordOf(replied).data.comment;
    const { issue, threads } = await readIssue();
    if (!issue.description?.includes(DESCRIPTION)) return failed("the description is missing");
    const thread = threads.find(([root]) => root?.id === reply?.parentId);
    return thread?.some(({ id }) => id === reply?.id) ? undefined : failed("a reply is not in its thread");
  });

  let sent: Reply | undefined;
  await report.check("reply", "A reply goes into the record's thread", async () => {
    const record = recordOf(commented);
    const reply = prepareReply(settings, record, REPLY, undefined);
    const { id } = await reply.send(context);
    const thread = (await readIssue()).threads.find(([root]) => root?.id === record.data.comment?.id);
    if (!thread?.some((comment) => comment.id === id))
      return failed("it is not there under the id that it was given");
    sent = reply;
  });
  await report.check("reply-again", "A repeated reply is refused as a conflict", async () =>
    (await needed(sent).send(context)).created
      ? failed("it is accepted, so a retry may post twice")
      : undefined,
  );

  let reacted: string | undefined;
  const reactionsTo = async (id: string): Promise<number> =>
    readAnswer(reactionsSchema, await client().request(REACTIONS, { id })).comment.reactions.length;
  await report.check("react", "A reaction to a comment or an issue is made", async () => {
    const comment = recordOf(commented);
    for (const record of [comment, recordOf(assigned)]) await react(settings, record, EMOJI, context);
    const commentId = needed(comment.data.comment).id;
    if ((await reactionsTo(commentId)) === 0) return failed("Linear does not show it afterwards");
    reacted = commentId;
  });
  await report.check("react-again", "A repeated reaction returns the existing one", async () => {
    const before = await reactionsTo(needed(reacted));
    const { created } = await react(settings, recordOf(commented), EMOJI, context);
    return created || (await reactionsTo(needed(reacted))) > before ? failed("it adds one") : undefined;
  });

  await report.check("link", "A link is attached, and the same URL again updates it", async () => {
    for (const title of ["A link", "The same link"])
      await link(settings, recordOf(assigned), { url: LINK, title }, context);
    const [first, second] = (await readIssue()).attachments.filter(({ url }) => url === LINK);
    if (second) return failed("it adds one, so a retry may attach twice");
    return first?.title === "The same link" ? undefined : failed("Linear does not show it afterwards");
  });

  await report.check("start", "A start moves the issue to a started state", async () => {
    await start(settings, recordOf(assigned), context);
    return (await isIn("started")) ? undefined : failed("it is in another state afterwards");
  });
  await report.check("move", "A move takes a state's type", async () => {
    await move(settings, recordOf(assigned), "backlog", context);
    return (await isIn("backlog")) ? undefined : failed("it is in another state afterwards");
  });

  await report.check("mark-read", "Marking read changes that notification alone", async () => {
    const ids = recordOf(commented).data.notificationIds;
    const unread = async (): Promise<string[]> =>
      (await rowsOfIssue(stage)).flatMap(({ id, readAt }) => (readAt ? [] : id));
    const others = (await unread()).filter((id) => !ids.includes(id));
    await markRead(settings, ids, context);
    const left = await unread();
    if (ids.some((id) => left.includes(id))) return failed("it is still unread");
    return others.every((id) => left.includes(id)) ? undefined : warned("others were read too", REPORT_FIX);
  });
}
