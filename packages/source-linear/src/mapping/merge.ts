import { createHash } from "node:crypto";
import type { EventDraft, Merge } from "@linear-inbox/core";
import type { LinearData } from "./data.js";

type LinearDraft = EventDraft<LinearData>;

/** A mention in a text that is not the stored one is a new request, with a key of its own. */
function editedMention(stored: LinearDraft, incoming: LinearDraft): LinearDraft | undefined {
  const { id, body } = incoming.data.comment ?? {};
  const before = stored.data.comment?.body;
  if (incoming.event !== "mentioned" || body === undefined || before === undefined || body === before)
    return undefined;
  return {
    ...incoming,
    key: `comment:${id}:${createHash("sha256").update(body).digest("hex").slice(0, 12)}`,
  };
}

/** Folds a second notification of one comment or reaction into its record. Only a mention is news. */
export function mergeRecords(stored: LinearDraft, incoming: LinearDraft): Merge<LinearData> | undefined {
  const known = stored.data.notificationIds;
  const added = incoming.data.notificationIds.filter((id) => !known.includes(id));
  if (added.length === 0) return undefined;
  const edited = editedMention(stored, incoming);
  if (edited) return { action: "add", record: edited };
  const withAllIds = (record: LinearDraft): LinearDraft => ({
    ...record,
    ...(stored.fromGuest && { fromGuest: true }),
    data: { ...record.data, notificationIds: [...known, ...added] },
  });
  if (incoming.event !== "mentioned" || stored.event === "mentioned") {
    return { action: "amend", record: withAllIds(stored) };
  }
  // If the comment was deleted between the polls, the stored record holds the only copy of its text.
  const textIsGone = incoming.data.comment?.body === undefined && stored.data.comment?.body !== undefined;
  if (!textIsGone) return { action: "replace", record: withAllIds(incoming) };
  const { content, uncondensed, url, asksToStop, thread = incoming.thread } = stored;
  const data = { ...stored.data, type: incoming.data.type };
  return {
    action: "replace",
    record: withAllIds({ ...incoming, content, uncondensed, url, asksToStop, thread, data }),
  };
}
