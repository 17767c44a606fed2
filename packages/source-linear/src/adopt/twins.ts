import { type EventDraft, isoTime } from "@linear-inbox/core";
import { DELEGATION_PREFIX, type LinearData } from "../mapping/index.js";

type LinearDraft = EventDraft<LinearData>;

const PREFIX = "adopted:";

export const adoptedKey = (issueId: string, assignedAt: number): string =>
  `${PREFIX}${issueId}:${isoTime(assignedAt)}`;

export const isAdopted = ({ key }: LinearDraft): boolean => key.startsWith(PREFIX);

/** Joins an adopted record and a notification or delegation of the same assignment that shows only afterwards. */
export function joinAdopted(
  stored: LinearDraft,
  incoming: LinearDraft,
  overlapMs: number,
): LinearDraft | undefined {
  const { data } = stored;
  // A guest's starts nothing, so it must not swallow a member's.
  if (isAdopted(incoming) || (stored.fromGuest && !incoming.fromGuest)) return undefined;
  const isDelegation = incoming.key.startsWith(DELEGATION_PREFIX);
  const isFirstOfItsKind = isDelegation
    ? data.delegationKey === undefined
    : data.notificationIds.length === 0;
  const assignedAt = Date.parse(stored.key.slice(`${PREFIX}${data.issue?.id}:`.length));
  const time = Date.parse(incoming.createdAt);
  // The record is dated when the issue was read, and stands for every assignment until then.
  const isSame = time < Date.parse(stored.createdAt) || (isFirstOfItsKind && time <= assignedAt + overlapMs);
  if (!isSame) return undefined;
  const notificationIds = [...new Set([...data.notificationIds, ...incoming.data.notificationIds])];
  return {
    ...stored,
    data: { ...data, notificationIds, ...(isDelegation && { delegationKey: incoming.key }) },
  };
}
