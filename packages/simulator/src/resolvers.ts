import type { Comment, Issue, Notification, User } from "./entities.js";
import { entityNotFound, internalError } from "./errors.js";
import { type CommentLister, issueNode } from "./issue-node.js";
import type { AttachmentInput, IssueInput, NewIssueInput } from "./issue-writes.js";
import { labelWithId } from "./labels.js";
import { lookUps } from "./look-ups.js";
import { matches } from "./matches.js";
import type { Moment, PageArguments, Pager } from "./pager.js";
import { shortList } from "./short-list.js";
import { findIssue, WORKSPACE_URL, type Workspace } from "./workspace.js";
import type { CommentInput, ReactionInput, Writes } from "./writes.js";

/** One authenticated query. With `partial`, each row's `actor` and `comment` fail. */
interface Visit extends Moment {
  user: User;
  partial: boolean;
}

const CUSTOMER = { id: "a-customer", name: "A customer", url: `${WORKSPACE_URL}/customer/a-customer` };

type ById = { id: string };
type Input<T> = { input: T };

/** The root value of an operation. The executor calls the fields that are functions, and reports those that are errors. */
export function rootOf(workspace: Workspace, pager: Pager, writes: Writes, visit: Visit): object {
  const { user } = visit;
  const done = (payload: object): object => ({ success: true, lastSyncId: visit.now, ...payload });
  const isVisible = (row: Notification): boolean => row.user.id === user.id && row.visibleAt <= visit.now;
  const node = (row: Notification): object => notificationNode(workspace, row, visit.partial);
  const listComments: CommentLister = (test) => (args) => {
    const passes = (comment: Comment): boolean =>
      test(comment) && (!args.filter || matches(commentFields(comment), args.filter, visit));
    const { nodes, pageInfo } = pager.page(workspace.comments, args, visit, passes);
    return { nodes: nodes.map(fullComment), pageInfo };
  };
  const fullComment = (comment: Comment | null | undefined): object | null => {
    const plain = commentNode(workspace, comment);
    if (!comment || !plain) return null;
    const { subject } = comment;
    return {
      ...plain,
      parent: () => fullComment(comment.parent),
      children: listComments(({ parent }) => parent === comment),
      issue: () => (subject.kind === "issue" ? fullIssue(subject.issue) : null),
    };
  };
  const fullIssue = (issue: Issue | undefined): object =>
    issue ? issueNode(workspace, issue, listComments) : entityNotFound("Issue");
  const update = ({ id }: ById): object => ({
    comments: listComments(({ subject }) => "update" in subject && subject.update.id === id),
  });

  return {
    ...lookUps(workspace, fullIssue),
    viewer: user,
    user: ({ id }: ById) => workspace.users.get(id) ?? entityNotFound("User"),
    externalUser: ({ id }: ById) => workspace.externalUsers.get(id) ?? entityNotFound("ExternalUser"),
    issue: ({ id }: ById) => fullIssue(findIssue(workspace, id)),
    issueLabels: (args: PageArguments & { filter?: { id?: { in?: string[] } } }) =>
      shortList(() => (args.filter?.id?.in ?? []).map(labelWithId))(args, visit),
    projectUpdate: update,
    initiativeUpdate: update,
    comment: ({ id }: ById) => fullComment(workspace.comments.get(id)) ?? entityNotFound("Comment"),
    notifications(args: PageArguments) {
      const { nodes, pageInfo } = pager.page(workspace.notifications, args, visit, isVisible);
      return { nodes: nodes.map(node), pageInfo };
    },
    comments: listComments(() => true),
    documents: (args: PageArguments) => pager.page(workspace.documents, args, visit),
    initiatives: shortList(() => [...workspace.initiatives.values()]),
    customers: shortList(() => [CUSTOMER]),
    commentCreate: ({ input }: Input<CommentInput>) =>
      done({ comment: fullComment(writes.createComment(user, input)) }),
    commentUpdate: ({ id, input }: ById & Input<{ body?: string | null }>) =>
      done({ comment: fullComment(writes.updateComment(user, id, input)) }),
    commentDelete({ id }: ById) {
      writes.deleteComment(user, id);
      return done({ entityId: id });
    },
    reactionCreate: ({ input }: Input<ReactionInput>) =>
      done({ reaction: writes.createReaction(user, input) }),
    attachmentCreate: ({ input }: Input<AttachmentInput>) =>
      done({ attachment: writes.issues.attach(input) }),
    issueCreate: ({ input }: Input<NewIssueInput>) =>
      done({ issue: fullIssue(writes.issues.create(user, input)) }),
    issueUpdate: ({ id, input }: ById & Input<IssueInput>) =>
      done({ issue: fullIssue(writes.issues.update(user, id, input)) }),
    issueArchive: ({ id, trash }: ById & { trash?: boolean | null }) =>
      done({ entity: fullIssue(writes.issues.archive(user, id, trash === true)) }),
    issueDelete: ({ id }: ById) => done({ entity: fullIssue(writes.issues.archive(user, id, true)) }),
    issueUnarchive: ({ id }: ById) => done({ entity: fullIssue(writes.issues.restore(user, id)) }),
    notificationUpdate: ({ id, input }: ById & Input<{ readAt?: unknown }>) =>
      done({ notification: node(writes.updateNotification(user, id, input)) }),
    notificationArchive: ({ id }: ById) => done({ entity: node(writes.archiveNotification(user, id)) }),
  };
}

/** Null if it was deleted. */
function commentNode(workspace: Workspace, comment: Comment | null | undefined): object | null {
  if (!comment || !workspace.comments.has(comment.id)) return null;
  return {
    ...commentFields(comment),
    parent: () => commentNode(workspace, comment.parent),
    reactions: () => workspace.reactions.filter((reaction) => reaction.comment === comment),
  };
}

/** The fields that a filter can test. */
function commentFields(comment: Comment): object {
  const { subject } = comment;
  return {
    ...comment,
    issue: subject.kind === "issue" ? subject.issue : null,
    issueId: subject.kind === "issue" ? subject.issue.id : null,
    post: subject.kind === "teamUpdate" ? { id: subject.postId } : null,
    projectUpdate: subject.kind === "projectUpdate" ? { ...subject.update, project: subject.project } : null,
  };
}

export function notificationNode(workspace: Workspace, row: Notification, partial = false): object {
  return {
    ...row,
    ...subjectFields(row),
    actor: partial ? internalError : row.actor,
    comment: partial ? internalError : () => commentNode(workspace, row.comment),
    commentId: row.comment?.id,
    parentComment: () => commentNode(workspace, row.comment?.parent),
    parentCommentId: row.comment?.parentId,
  };
}

function subjectFields({ subject, broken, comment }: Notification): object {
  const join = (name: string, entity: object): object => (broken ? () => entityNotFound(name) : entity);
  const update = "update" in subject ? subject.update : undefined;
  switch (subject.kind) {
    case "issue":
      return {
        __typename: "IssueNotification",
        issueId: subject.issue.id,
        issue: join("Issue", subject.issue),
        team: join("Team", subject.issue.team),
      };
    case "project":
    case "projectUpdate":
    case "projectMilestone":
      return {
        __typename: "ProjectNotification",
        projectId: subject.project.id,
        project: join("Project", subject.project),
        projectMilestoneId: "milestoneId" in subject ? subject.milestoneId : null,
        projectUpdateId: update?.id,
        projectUpdate: update && { ...update, project: subject.project },
      };
    case "initiative":
    case "initiativeUpdate":
      return {
        __typename: "InitiativeNotification",
        initiativeId: subject.initiative.id,
        initiative: subject.initiative,
        initiativeUpdateId: update?.id,
        initiativeUpdate: update,
      };
    case "document":
      return {
        __typename: "DocumentNotification",
        documentId: subject.document.id,
      };
    case "teamUpdate":
      return { __typename: "PostNotification", postId: subject.postId };
    case "pullRequest":
      return {
        __typename: "PullRequestNotification",
        pullRequestId: subject.pullRequestId,
        pullRequestCommentId: comment?.id,
        pullRequest: join("PullRequest", { title: "A pull request", url: subject.url }),
      };
    default: {
      const customer = CUSTOMER;
      return {
        __typename: `${subject.kind.replace(/^./, (first) => first.toUpperCase())}Notification`,
        customer,
        customerNeed: { customer },
        oauthClientApproval: { requestReason: "A reason" },
        productAnnouncement: { title: "An announcement" },
        usageAlert: { type: "aThreshold" },
        workflowDefinition: { name: "A workflow" },
      };
    }
  }
}
