import { type EventDraft, MINUTE, type Stop } from "@linear-inbox/core";
import type { LinearData } from "./data.js";
import type { Row } from "./row.js";
import { stopKindOfType } from "./types.js";

type LinearDraft = EventDraft<LinearData>;
type Maybe<T> = T | null | undefined;

export const CLOSED_STATES = ["completed", "canceled", "duplicate"];

export function isClosed(issue: { state?: Maybe<{ type?: Maybe<string> }> } | undefined): boolean {
  return CLOSED_STATES.includes(issue?.state?.type ?? "");
}

/** Linear does not promise that a notification is dated after the change that it tells of. */
const CLOSING_SLACK_MS = MINUTE;

/** A notification does not name the new state. One from before its issue was last closed tells of another change. */
export function predatesClosing({ createdAt, issue }: Row): boolean {
  const closings = [issue?.completedAt, issue?.canceledAt].flatMap((time) => (time ? Date.parse(time) : []));
  return closings.some((time) => Date.parse(createdAt) < time - CLOSING_SLACK_MS);
}

export function belongsTo(
  viewer: string,
  { assignee, delegate }: { assignee?: Maybe<{ id: string }>; delegate?: Maybe<{ id: string }> },
): boolean {
  return assignee?.id === viewer || delegate?.id === viewer;
}

/** Marks an assignment that no longer holds. */
export function markObsolete(draft: LinearDraft, viewer: string): LinearDraft {
  const { issue } = draft.data;
  if (draft.event !== "assigned" || !issue) return draft;
  if (isClosed(issue)) return { ...draft, obsolete: "closed" };
  return belongsTo(viewer, issue) ? draft : { ...draft, obsolete: "unassigned" };
}

/** The stops of these kinds that still hold. The viewer's own actions are none. */
export function stopsAmong(
  drafts: readonly LinearDraft[],
  kinds: readonly Stop["kind"][],
  viewer: string,
): Stop[] {
  return drafts.flatMap(({ key, createdAt, actor, data: { type, issue } }) => {
    const kind = stopKindOfType(type);
    if (!kind || !kinds.includes(kind) || !issue || actor.id === viewer) return [];
    const holds = kind === "closed" ? isClosed(issue) : !belongsTo(viewer, issue);
    return holds ? { key, kind, issue: { id: issue.id, identifier: issue.identifier }, createdAt } : [];
  });
}
