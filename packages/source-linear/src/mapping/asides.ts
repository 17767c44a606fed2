import { InboxError } from "@linear-inbox/core";
import * as z from "zod";
import { mentions, opensWithMentionOfOther, type Viewer } from "./mentions.js";
import type { CommentRow, Row } from "./row.js";
import { belongsTo, isClosed } from "./stops.js";
import { eventOfType } from "./types.js";

const REPLIES = `query ThreadReplies($roots: [ID!]!, $first: Int!) {
  found: comments(filter: { parent: { id: { in: $roots } } }, first: $first) {
    nodes { id parentId createdAt body user { id } }
    pageInfo { hasNextPage }
  }
}`;
const MAX_REPLIES = 250;

const replySchema = z.object({
  id: z.string(),
  parentId: z.string().nullish(),
  createdAt: z.string(),
  body: z.string(),
  user: z.object({ id: z.string() }).nullish(),
});
const wholeSchema = z.object({
  found: z.object({ nodes: z.array(replySchema), pageInfo: z.object({ hasNextPage: z.literal(false) }) }),
});

export interface Thread {
  row: Row;
  reply: CommentRow | null | undefined;
  root: CommentRow | null | undefined;
  /** The source's filters refuse the root's author, so the root asks for nothing. */
  isRootFiltered: boolean;
}

function involves({ user, body }: CommentRow, viewer: Viewer): boolean {
  return user?.id === viewer.id || mentions(body ?? "", viewer);
}

/** Whether only the thread's other replies can tell whom this one is for. */
function isUndecided({ row, reply, root, isRootFiltered }: Thread, viewer: Viewer): boolean {
  if (eventOfType(row.type) !== "commented" || reply?.body == null || root?.body == null) return false;
  if (mentions(reply.body, viewer) || opensWithMentionOfOther(reply.body, viewer)) return false;
  if (isRootFiltered) return true;
  const isOwnWork = !row.issue || (belongsTo(viewer.id, row.issue) && !isClosed(row.issue));
  const isRequest = isOwnWork && !opensWithMentionOfOther(root.body, viewer);
  return !isRequest && !involves(root, viewer);
}

/** The ids of the replies in whose threads the viewer had no part until then. None if Linear does not tell. */
export async function findAsides(
  threads: readonly Thread[],
  viewer: Viewer,
  request: (query: string, variables: Record<string, unknown>) => Promise<unknown>,
): Promise<Set<string>> {
  const undecided = threads.filter((thread) => isUndecided(thread, viewer));
  if (undecided.length === 0) return new Set();
  const roots = [...new Set(undecided.map(({ root }) => root?.id))];
  const answer = await request(REPLIES, { roots, first: MAX_REPLIES }).catch((error: unknown) =>
    error instanceof InboxError ? undefined : Promise.reject(error),
  );
  const replies = wholeSchema.safeParse(answer).data?.found.nodes ?? [];
  const parts = replies.filter((reply) => involves(reply, viewer));
  const asides = replies.filter(
    ({ parentId, createdAt }) =>
      !parts.some(
        (part) => part.parentId === parentId && Date.parse(part.createdAt) <= Date.parse(createdAt),
      ),
  );
  return new Set(asides.map(({ id }) => id).filter((id) => undecided.some(({ reply }) => reply?.id === id)));
}
