import { InboxError } from "@linear-inbox/core";
import * as z from "zod";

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
const MAX_PAGES = 20;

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

/** Every reply to these roots, and to whom these issues were given. Undefined if Linear does not tell all of it. */
export async function readThreads(
  roots: readonly string[],
  issueIds: readonly string[],
  request: (query: string, variables: Record<string, unknown>) => Promise<unknown>,
): Promise<ThreadFacts | undefined> {
  const facts: ThreadFacts = { replies: [], issues: [] };
  let after: string | null | undefined;
  for (let page = 0; page < MAX_PAGES; page++) {
    const seen = facts.replies.map((reply) => reply.id);
    const filter = { parent: { id: { in: roots } }, ...(seen.length > 0 && { id: { nin: seen } }) };
    const unread = issueIds.filter((issueId) => !facts.issues.some((issue) => issue.id === issueId));
    const variables = {
      filter,
      first: PAGE_SIZE,
      after,
      issues: unread,
      issueCount: Math.max(1, unread.length),
    };
    const answer = await request(REPLIES, variables).catch((error: unknown) =>
      error instanceof InboxError ? undefined : Promise.reject(error),
    );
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
