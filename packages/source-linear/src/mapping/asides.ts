import { mentions, opensWithMentionOfOther, type Viewer } from "./mentions.js";
import { readThreads, type ThreadFacts } from "./read-threads.js";
import type { CommentRow, Row } from "./row.js";
import { belongsTo, isClosed } from "./stops.js";
import { eventOfType } from "./types.js";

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

/** Whether the reply and its root leave open whom it is for. */
function isUndecided({ row, reply, root, isRootFiltered }: Thread, viewer: Viewer): boolean {
  if (eventOfType(row.type) !== "commented" || reply?.body == null || root?.body == null) return false;
  if (mentions(reply.body, viewer) || opensWithMentionOfOther(reply.body, viewer)) return false;
  return isRootFiltered || !involves(root, viewer);
}

/** Whether the root would be addressed if it were written now. */
function mayBeRequest({ row: { issue }, root, isRootFiltered }: Thread, viewer: Viewer): boolean {
  const isOwnWork = !issue || (belongsTo(viewer.id, issue) && !isClosed(issue));
  return isOwnWork && !isRootFiltered && !opensWithMentionOfOther(root?.body ?? "", viewer);
}

function isAside(thread: Thread, { replies, issues }: ThreadFacts, viewer: Viewer): boolean {
  const reply = replies.find(({ id }) => id === thread.reply?.id);
  if (!reply) return false;
  const earlier = replies.filter((it) => it.parentId === reply.parentId && it.createdAt <= reply.createdAt);
  if (earlier.some((it) => involves(it, viewer))) return false;
  if (!mayBeRequest(thread, viewer)) return true;
  // A thread that was begun before the issue became the viewer's asked nothing of it.
  const history = issues.find(({ id }) => id === thread.row.issue?.id)?.history.nodes ?? [];
  const given = history.findLast((it) => [it.toAssigneeId, it.toDelegate?.id].includes(viewer.id));
  return given !== undefined && given.createdAt > reply.parent.createdAt;
}

/** The ids of the replies in whose threads the viewer had no part until then. None if Linear does not tell. */
export async function findAsides(
  threads: readonly Thread[],
  viewer: Viewer,
  request: (query: string, variables: Record<string, unknown>) => Promise<unknown>,
): Promise<Set<string>> {
  const undecided = threads.filter((thread) => isUndecided(thread, viewer));
  if (undecided.length === 0) return new Set();
  const roots = [...new Set(undecided.map(({ root }) => root?.id ?? ""))];
  const issues = [...new Set(undecided.flatMap(({ row }) => row.issue?.id ?? []))];
  const facts = await readThreads(roots, issues, request);
  const asides = undecided.filter((thread) => facts && isAside(thread, facts, viewer));
  return new Set(asides.flatMap(({ reply }) => reply?.id ?? []));
}
