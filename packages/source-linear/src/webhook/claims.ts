import { isoTime, type Scope } from "@linear-inbox/core";
import { DELEGATION_PREFIX } from "../mapping/index.js";
import {
  commentEnvelopeSchema,
  issueEnvelopeSchema,
  reactionEnvelopeSchema,
  type SignedActor,
} from "./envelope.js";

interface ClaimFields {
  key: string;
  issue: Scope["issue"];
  createdAt: string;
  /** Who did it. */
  actorId: string | undefined;
}

export interface Place {
  issueId: string | undefined;
  projectUpdateId: string | undefined;
}

/** An event that may be stored, as far as the signed envelope alone can tell. */
export type Claim = ClaimFields &
  (
    | { what: "delegation"; issueId: string; delegateId: string; actor: SignedActor }
    | { what: "comment"; commentId: string; place: Place }
    | {
        what: "reaction";
        commentId: string;
        place: Place;
        actorId: string;
        isExternal: boolean;
        emoji: string;
        /** Who wrote the comment. */
        authorId: string | undefined;
      }
  );

/** Why nothing is stored, in words that hold none of the event's text. */
export interface Passive extends Partial<Pick<ClaimFields, "key" | "issue">> {
  passive: string;
}

type MaybeId = string | null | undefined;
type Child = { id: string; identifier?: string | undefined } | null | undefined;

const MALFORMED: Passive = { passive: "the payload has an unexpected shape" };
const CONTRADICTORY: Passive = { passive: "the payload contradicts itself" };

const first = (ids: MaybeId[]): string | undefined => ids.find((id) => id != null);
const disagree = (...groups: MaybeId[][]): boolean =>
  groups.some((ids) => ids.some((id) => id != null && id !== first(ids)));
const labelOf = (issue: Child): Scope["issue"] =>
  issue?.identifier ? { id: issue.id, identifier: issue.identifier } : undefined;

/** Undefined if the payload names two places. `inner` is the comment reacted to, or the thread's root. */
function placeOf(
  data: { issueId?: MaybeId; issue?: Child; projectUpdateId?: MaybeId; projectUpdate?: Child },
  inner: { issueId?: MaybeId; projectUpdateId?: MaybeId } | null | undefined,
): Place | undefined {
  const issues = [data.issueId, data.issue?.id, inner?.issueId];
  const updates = [data.projectUpdateId, data.projectUpdate?.id, inner?.projectUpdateId];
  const [issueId, projectUpdateId] = [first(issues), first(updates)];
  return disagree(issues, updates) || (issueId && projectUpdateId) ? undefined : { issueId, projectUpdateId };
}

function readDelegation(envelope: object, action: string): Claim | Passive {
  const parsed = issueEnvelopeSchema.safeParse(envelope).data;
  if (!parsed) return MALFORMED;
  const { data, actor, updatedFrom } = parsed;
  const delegates = [data.delegateId, data.delegate?.id];
  if (disagree(delegates)) return CONTRADICTORY;
  const [delegateId, issue] = [first(delegates), labelOf(data)];
  // Every later change to the issue names its delegate too; only `updatedFrom` shows that this one set it.
  const isNew =
    action === "create" || (updatedFrom?.delegateId !== undefined && updatedFrom.delegateId !== delegateId);
  if (!delegateId || !isNew) return { issue, passive: "not a delegation" };
  const createdAt = isoTime(data.updatedAt);
  const key = `${DELEGATION_PREFIX}${data.id}:${createdAt}`;
  return {
    what: "delegation",
    key,
    issue,
    createdAt,
    issueId: data.id,
    delegateId,
    actor,
    actorId: actor?.id,
  };
}

function readReaction(envelope: object): Claim | Passive {
  const data = reactionEnvelopeSchema.safeParse(envelope).data?.data;
  if (!data) return MALFORMED;
  const [comments, users] = [
    [data.commentId, data.comment?.id],
    [data.userId, data.user?.id],
  ];
  const place = placeOf(data, data.comment);
  if (!place || disagree(comments, users)) return CONTRADICTORY;
  const [commentId, actorId, issue] = [
    first(comments),
    first([...users, data.externalUserId]),
    labelOf(data.issue),
  ];
  if (!commentId || !place.issueId) return { issue, passive: "not a reaction to a comment on an issue" };
  if (!actorId) return { issue, passive: "the payload does not say who reacted" };
  return {
    what: "reaction",
    key: `reaction:${commentId}:${actorId}:${data.emoji}`,
    issue,
    createdAt: isoTime(data.createdAt),
    commentId,
    place,
    actorId,
    isExternal: first(users) === undefined,
    emoji: data.emoji,
    authorId: data.comment?.userId ?? undefined,
  };
}

function readComment(envelope: object): Claim | Passive {
  const data = commentEnvelopeSchema.safeParse(envelope).data?.data;
  if (!data) return MALFORMED;
  const [key, users, place] = [
    `comment:${data.id}`,
    [data.userId, data.user?.id],
    placeOf(data, data.parent),
  ];
  if (!place || disagree(users)) return { key, ...CONTRADICTORY };
  if (!place.issueId && !place.projectUpdateId)
    return { key, passive: "not on an issue or a project update" };
  const createdAt = isoTime(data.createdAt);
  return {
    what: "comment",
    key,
    issue: labelOf(data.issue),
    createdAt,
    commentId: data.id,
    place,
    actorId: first(users),
  };
}

/** What a verified envelope tells of. It asks Linear nothing. */
export function readClaim(
  envelope: object,
  { type, action }: { type: string; action: string },
): Claim | Passive {
  if (type === "Issue" && (action === "create" || action === "update"))
    return readDelegation(envelope, action);
  if (type === "Reaction" && action === "create") return readReaction(envelope);
  if (type === "Comment" && action === "create") return readComment(envelope);
  return { passive: "not an event that is stored" };
}
