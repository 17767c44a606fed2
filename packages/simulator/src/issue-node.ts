import type { Comment, Issue } from "./entities.js";
import { teamNode } from "./look-ups.js";
import type { PageArguments } from "./pager.js";
import { shortList } from "./short-list.js";
import { stateNode } from "./states.js";
import type { Workspace } from "./workspace.js";

/** Lists the comments that pass a test, newest first. */
export type CommentLister = (test: (comment: Comment) => boolean) => (args: PageArguments) => object;

/** An issue with its relations. A notification joins the plain entity, which keeps a poll fast. */
export function issueNode(workspace: Workspace, issue: Issue, comments: CommentLister): object {
  const { team, parent } = issue;
  const node = (other: Issue): object => issueNode(workspace, other, comments);
  const words = `${issue.identifier} ${issue.title}`.toLowerCase().match(/[a-z0-9]+/g) ?? [];
  return {
    ...issue,
    branchName: words.slice(0, 10).join("-"),
    state: stateNode(workspace, issue),
    team: teamNode(workspace, team),
    parent: () => parent && node(parent),
    attachments: shortList(() => issue.attachments),
    children: shortList(({ includeArchived }) =>
      [...workspace.issues.values()]
        .filter((it) => it.parent === issue && (includeArchived || it.archivedAt === null))
        .map(node),
    ),
    inverseRelations: shortList(() => issue.blockedBy.map((it) => ({ type: "blocks", issue: node(it) }))),
    reactions: () => workspace.reactions.filter((reaction) => reaction.issue === issue),
    comments: comments(({ subject }) => subject.kind === "issue" && subject.issue === issue),
  };
}
