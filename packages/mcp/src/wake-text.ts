import type { InboxRecord } from "@linear-inbox/core";
import { fence, repeatWarning, underWarning, type WakePayload } from "@linear-inbox/host";
import { blockOf, cut, MAX_CONTENT_LENGTH, MAX_LINE_LENGTH, MAX_RESULT_LENGTH } from "./results.js";

/** Fixed, so that no text from Linear can crowd the operator's out. */
const MAX_INSTRUCTIONS_LENGTH = MAX_RESULT_LENGTH / 2;
const MIN_CONTENT_LENGTH = 100;

/** The key, the identifier and the folder's name come from Linear. */
function laneBlocks({ key, turn, issue, dir, previous }: WakePayload["lane"]): string[] {
  if (key === "consumer") return [];
  const names = [`Key: ${key}`, issue && `Issue: ${issue}`, dir && `Folder: ${dir}`].filter(Boolean);
  const last = previous ? `; its last wake was ${previous}` : "";
  return [`Lane (turn ${turn}${last}):\n${fence(cut(names.join("\n"), MAX_LINE_LENGTH))}`];
}

/** Every record must be shown, so it is their content that gives way. */
function recordBlocks(records: readonly InboxRecord[], room: number, length = MAX_CONTENT_LENGTH): string[] {
  const blocks = records.map((record) => blockOf(record, length));
  const isDone = blocks.join("").length <= room || length < MIN_CONTENT_LENGTH;
  return isDone ? blocks : recordBlocks(records, room, Math.floor(length / 2));
}

function contextBlocks({ context, contextError }: WakePayload, room: number): string[] {
  if (contextError) {
    const reason = fence(cut(contextError, MAX_LINE_LENGTH));
    return [`The issue could not be fetched. get_context tries again. The reason:\n${reason}`];
  }
  if (!context) return [];
  const whole = fence(context.text);
  if (whole.length <= room) return [`The issue as it stands now:\n${whole}`];
  const start = cut(context.text, Math.max(0, context.text.length - (whole.length - room)));
  return [`The start of the issue as it stands now. get_context has room for more:\n${fence(start)}`];
}

/** The instructions and the records go first, and the context gets the room that they leave. */
export function wakeText(wake: WakePayload): string {
  const { id, consumer, attempt, lane, records } = wake;
  const instructions = wake.instructions ? cut(wake.instructions, MAX_INSTRUCTIONS_LENGTH) : "";
  const room = MAX_RESULT_LENGTH - instructions.length;
  const blocks = recordBlocks(records, room);
  const context = contextBlocks(wake, room - blocks.join("").length);
  const until =
    lane.key === "consumer" ? "No further wake comes until then." : "Until then, only other lanes get wakes.";
  return [
    ...(instructions ? [`Your operator's instructions:\n${instructions}`] : []),
    `Wake ${id} for ${consumer}, with ${records.length} record(s).${repeatWarning(attempt)}`,
    underWarning(...laneBlocks(lane), ...context, ...blocks),
    `When the work is done, call ack_wake with {"id": "${id}"}. ${until}`,
  ].join("\n\n");
}
