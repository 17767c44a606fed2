import type { Actors, Comment, Issue, Subject, User } from "./entities.js";
import { labelNamed } from "./labels.js";
import { addressOf } from "./subjects.js";
import { WORKSPACE_URL } from "./workspace.js";

// Entities as the `…WebhookPayload` types of Linear's schema have them. What does not apply is left out.

export type Payload = Record<string, unknown>;

const iso = (ms: number): string => new Date(ms).toISOString();

function userChild({ id, name, email, displayName }: User): Payload {
  return { id, name, email, url: `${WORKSPACE_URL}/profiles/${displayName}` };
}

function issueChild({ id, identifier, title, url, team }: Issue): Payload {
  return { id, identifier, title, url, team: { ...team }, teamId: team.id };
}

function placeId(subject: Subject): Payload {
  const address = addressOf(subject);
  return address ? { [address[0]]: address[1] } : {};
}

function commentChild({ id, body, user, subject }: Comment): Payload {
  return { id, body, userId: user?.id, ...placeId(subject) };
}

export function actorPayload({ actor, externalUserActor: outsider, botActor }: Actors): Payload | undefined {
  if (actor) return { ...userChild(actor), type: "user" };
  if (outsider)
    return { id: outsider.id, name: outsider.name, email: outsider.email ?? "", type: "externalUser" };
  return botActor ? { id: botActor.id, service: botActor.type, type: "integration" } : undefined;
}

export function commentPayload(comment: Comment): Payload {
  const { subject, parent, user } = comment;
  return {
    ...commentChild(comment),
    createdAt: iso(comment.createdAt),
    updatedAt: iso(comment.updatedAt),
    reactionData: [],
    user: user ? userChild(user) : undefined,
    externalUserId: comment.externalUser?.id,
    issue: subject.kind === "issue" ? issueChild(subject.issue) : undefined,
    parentId: parent?.id,
    parent: parent ? commentChild(parent) : undefined,
  };
}

/** Its issue is named only inside `comment`, which is the least that Linear is known to send. */
export function reactionPayload(
  id: string,
  comment: Comment,
  emoji: string,
  by: Actors,
  now: number,
): Payload {
  return {
    id,
    emoji,
    createdAt: iso(now),
    updatedAt: iso(now),
    commentId: comment.id,
    comment: commentChild(comment),
    userId: by.actor?.id,
    user: by.actor ? userChild(by.actor) : undefined,
    externalUserId: by.externalUserActor?.id,
  };
}

export function delegatedIssuePayload(issue: Issue, delegate: User, now: number): Payload {
  const stateId = `state-${issue.state.type}`;
  return {
    ...issueChild(issue),
    createdAt: iso(now),
    updatedAt: iso(now),
    number: Number(issue.identifier.split("-").at(-1)),
    description: issue.description ?? undefined,
    priority: issue.priority,
    priorityLabel: issue.priorityLabel,
    stateId,
    state: { ...issue.state, id: stateId, color: "#888888" },
    assigneeId: issue.assignee?.id,
    projectId: issue.project?.id,
    delegateId: delegate.id,
    delegate: userChild(delegate),
    labelIds: issue.labels.map((name) => labelNamed(name).id),
    labels: issue.labels.map((name) => ({ ...labelNamed(name), color: "#888888" })),
    previousIdentifiers: [...issue.previousIdentifiers],
    subscriberIds: [],
    reactionData: [],
    sortOrder: 0,
    prioritySortOrder: 0,
  };
}
