import type { EventDraft } from "@linear-inbox/core";
import { type LinearData, type Row, toDraft, withinSizeLimit } from "../mapping/index.js";
import type { Claim, Passive, Place } from "./claims.js";
import type { Entities, Thread } from "./entities.js";
import type { SignedActor } from "./envelope.js";

/** The notification that Linear would have made of the event. */
type NotificationRow = Omit<Row, "id" | "createdAt">;
type Actors = Pick<Row, "actor" | "botActor" | "externalUserActor">;

function threadRow(thread: Thread): Omit<NotificationRow, "type"> {
  const { issue, projectUpdate } = thread;
  return {
    commentId: thread.id,
    comment: thread,
    parentCommentId: thread.parentId,
    parentComment: thread.parent,
    issue,
    team: issue?.team,
    projectUpdateId: projectUpdate?.id,
    projectUpdate,
    project: projectUpdate?.project,
  };
}

function isAt({ issue, projectUpdate }: Thread, place: Place): boolean {
  return issue?.id === place.issueId && projectUpdate?.id === place.projectUpdateId;
}

/** The schema does not list the values of `type`, so the fields that each kind must have decide too. */
async function delegator(signed: SignedActor, entities: Entities): Promise<Actors> {
  if (!signed) return {};
  const { id, type, name, email, url, service } = signed;
  if (type === "user" || url) {
    // The payload does not say who is a guest, so a user whom Linear will not show counts as one.
    return { actor: (await entities.account(id, { isExternal: false })) ?? { id, name, email, guest: true } };
  }
  if (email != null) return { externalUserActor: { id, name, email } };
  return { botActor: { id, name, type: service ?? type } };
}

async function asNotification(
  claim: Claim,
  entities: Entities,
  viewer: string,
): Promise<NotificationRow | Passive> {
  if (claim.what === "delegation") {
    const [issue, actors] = await Promise.all([
      entities.issue(claim.issueId),
      delegator(claim.actor, entities),
    ]);
    if (!issue) return { passive: "the issue is gone" };
    return { type: "issueAssignedToYou", issue, team: issue.team, ...actors };
  }

  const [thread, reactor] = await Promise.all([
    entities.thread(claim.commentId),
    claim.what === "reaction" ? entities.account(claim.actorId, claim) : undefined,
  ]);
  if (!thread) return { passive: "the comment is gone" };
  if (!isAt(thread, claim.place)) return { passive: "the comment is not where the payload says" };
  if (claim.what === "comment") {
    const { actor, botActor, externalUserActor } = thread;
    const type = thread.issue ? "issueNewComment" : "projectUpdateNewComment";
    return { ...threadRow(thread), type, actor, botActor, externalUserActor };
  }

  if (thread.actor && thread.actor.id !== viewer) return { passive: "the comment is someone else's" };
  if (!reactor) return { passive: "the user who reacted is gone" };
  const actors = claim.isExternal ? { externalUserActor: reactor } : { actor: reactor };
  return { ...threadRow(thread), ...actors, type: "issueCommentReaction", reactionEmoji: claim.emoji };
}

/** Goes through the mapping of polled rows, so that the same event gives the same record either way. */
export async function draftOf(
  claim: Claim,
  entities: Entities,
  viewer: string,
): Promise<EventDraft<LinearData> | Passive> {
  const notification = await asNotification(claim, entities, viewer);
  if ("passive" in notification) return notification;
  const { key, createdAt } = claim;
  const row = { ...notification, id: key, createdAt };
  const draft = toDraft(row, await entities.lookUp(row), {
    viewer: entities.viewer ?? { id: viewer },
    textsOmitted: entities.textsOmitted,
  });
  const unnotified = { ...draft, key, data: { ...draft.data, notificationIds: [] } };
  return withinSizeLimit(unnotified) ?? { passive: "the record is too large" };
}
