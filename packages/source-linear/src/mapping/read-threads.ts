import { InboxError } from "@linear-inbox/core";
import * as z from "zod";
import { failedFor, VIEWER } from "../client/index.js";

const REPLIES = `query ThreadReplies($filter: CommentFilter!, $first: Int!, $after: String, $issues: [ID!]!, $issueCount: Int!) {
  found: comments(filter: $filter, first: $first, after: $after) {
    nodes { id parentId createdAt body user { id } parent { createdAt } }
    pageInfo { hasNextPage endCursor }
  }
  issues(filter: { id: { in: $issues } }, first: $issueCount) {
    nodes { id history(first: 20, orderBy: createdAt) { nodes { createdAt toAssigneeId toDelegate { id } } } }
    pageInfo { hasNextPage }
  }
}`;
const PAGE_SIZE = 250;
const MAX_REQUESTS = 40;

const id = z.string();
const createdAt = z.string().transform(Date.parse);
const user = z.object({ id }).nullish();
const replySchema = z.object({
  id,
  parentId: id,
  createdAt,
  body: z.string(),
  user,
  parent: z.object({ createdAt }),
});
const entrySchema = z.object({ createdAt, toAssigneeId: id.nullish(), toDelegate: user });
const issueSchema = z.object({ id, history: z.object({ nodes: z.array(entrySchema) }) });
const pageInfo = z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullish() });
const answerSchema = z.object({
  found: z.object({ nodes: z.array(replySchema), pageInfo }),
  issues: z.object({ nodes: z.array(issueSchema), pageInfo }),
});

export interface ThreadFacts {
  replies: z.infer<typeof replySchema>[];
  issues: z.infer<typeof issueSchema>[];
}

/**
 * Every reply to these roots, and to whom these issues were given. It throws if Linear is failing altogether, so that
 * the next poll asks again. If only this query fails, the result is undefined, since polls must go on.
 */
export async function readThreads(
  roots: readonly string[],
  issueIds: readonly string[],
  request: (query: string, variables: Record<string, unknown>) => Promise<unknown>,
): Promise<ThreadFacts | undefined> {
  const facts: ThreadFacts = { replies: [], issues: [] };
  let after: string | null | undefined;
  let first = PAGE_SIZE;
  let hasFailed = false;
  for (let count = 0; count < MAX_REQUESTS; count++) {
    const seen = facts.replies.map((reply) => reply.id);
    const filter = { parent: { id: { in: roots } }, ...(seen.length > 0 && { id: { nin: seen } }) };
    const unread = issueIds.filter((issueId) => !facts.issues.some((issue) => issue.id === issueId));
    const variables = {
      filter,
      first,
      after,
      issues: unread,
      issueCount: Math.max(1, unread.length),
    };
    let answer: unknown;
    try {
      answer = await request(REPLIES, variables);
    } catch (error) {
      if (!(error instanceof InboxError)) throw error;
      if (failedFor(error, "too-large") && first > 1) first = Math.ceil(first / 2);
      else {
        await request(VIEWER, {});
        if (hasFailed) return undefined;
        hasFailed = true;
      }
      continue;
    }
    const { found, issues } = answerSchema.safeParse(answer).data ?? {};
    if (!found || !issues) return undefined;
    facts.replies.push(...found.nodes);
    facts.issues.push(...issues.nodes);
    if (!found.pageInfo.hasNextPage && !issues.pageInfo.hasNextPage) return facts;
    // An empty page has no row to leave out, so only there is Linear's cursor followed.
    after = found.nodes.length === 0 ? found.pageInfo.endCursor : undefined;
  }
  return undefined;
}
