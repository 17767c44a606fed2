import type { EventDraft } from "@linear-inbox/core";
import type { LinearData } from "./data.js";

type LinearDraft = EventDraft<LinearData>;

export const DELEGATION_PREFIX = "delegation:";

const isDelegation = ({ key }: LinearDraft): boolean => key.startsWith(DELEGATION_PREFIX);

/**
 * Joins a delegation and the assignment notification that it may have caused. Each takes in at most one
 * of the other kind, so that a second request on the same issue is still heard; a repeat joins again.
 */
export function joinTwins(
  stored: LinearDraft,
  incoming: LinearDraft,
  overlapMs: number,
): LinearDraft | undefined {
  const { data } = stored;
  const areTwins =
    stored.event === "assigned" &&
    incoming.event === "assigned" &&
    isDelegation(stored) !== isDelegation(incoming) &&
    // One that was void when it was stored must not swallow one that holds.
    (!stored.obsolete || incoming.obsolete !== undefined) &&
    // A guest's starts nothing, so it must not swallow a member's either.
    stored.fromGuest === incoming.fromGuest &&
    data.issue !== undefined &&
    data.issue.id === incoming.data.issue?.id &&
    Math.abs(Date.parse(stored.createdAt) - Date.parse(incoming.createdAt)) <= overlapMs;
  if (!areTwins) return undefined;

  if (isDelegation(incoming)) {
    const { delegationKey = incoming.key } = data;
    return delegationKey === incoming.key ? { ...stored, data: { ...data, delegationKey } } : undefined;
  }
  const { notificationIds } = incoming.data;
  const isFree = data.notificationIds.every((id) => notificationIds.includes(id));
  return isFree ? { ...stored, data: { ...data, notificationIds } } : undefined;
}
