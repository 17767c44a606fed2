import { HOUR, type RecordChange } from "@linear-inbox/core";
import * as z from "zod";
import type { LinearData } from "../mapping/index.js";
import { readAnswer } from "../polling/queries.js";
import { checkIssue } from "../standing/check-issue.js";
import type { Conversation } from "./check-notifications.js";
import { failed, needed } from "./report.js";
import type { Stage } from "./stage.js";
import { recordOf, type TestRecord } from "./watcher.js";

const REPLIES = `query SelftestReplies($roots: [ID!]!) {
  comments(filter: { parent: { id: { in: $roots } } }, first: 10) { nodes { id parentId } }
}`;
const repliesSchema = z.object({
  comments: z.object({ nodes: z.array(z.object({ id: z.string(), parentId: z.string().nullish() })) }),
});
const NEW_TEXT = "A corrected comment";

/** What the check before a wake finds for this record. */
export async function changeOf(
  { unfiltered, issue, context }: Stage,
  record: TestRecord,
): Promise<RecordChange<LinearData> | undefined> {
  const request = { issue: issue.id, records: [record], linksValidMs: HOUR, maxLength: 100_000 };
  return (await checkIssue(unfiltered, request, context)).changes[0];
}

/** The teammate edits a comment that has been stored, and deletes it. */
export async function checkComments(stage: Stage, { replied, mentioned }: Conversation): Promise<void> {
  const { report, issue, client } = stage;

  await report.check("thread-filter", "Comments can be listed by their thread", async () => {
    const reply = needed(recordOf(replied).data.comment);
    const root = needed(reply.parentId ?? undefined);
    const { nodes } = readAnswer(repliesSchema, await client().request(REPLIES, { roots: [root] })).comments;
    const isRight =
      nodes.some(({ id }) => id === reply.id) && nodes.every(({ parentId }) => parentId === root);
    return isRight ? undefined : failed("the filter gives other comments");
  });

  await report.check("comment-edited", "An edited comment is read with its present text", async () => {
    const record = recordOf(mentioned);
    if (await changeOf(stage, record)) return failed("one that nobody touched is taken as changed");
    await issue.edit(needed(record.data.comment).id, NEW_TEXT);
    const text = (await changeOf(stage, record))?.edited?.data.comment?.body;
    return text === NEW_TEXT ? undefined : failed("it has another text");
  });

  await report.check("comment-deleted", "A deleted comment is no longer listed", async () => {
    const record = recordOf(mentioned);
    await issue.deleteComment(needed(record.data.comment).id);
    if ((await changeOf(stage, record))?.lapse === "comment-deleted") return;
    return failed("it still is, so an agent may act on it");
  });
}
