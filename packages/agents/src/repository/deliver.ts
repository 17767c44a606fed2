import { MINUTE, messageOf } from "@linear-inbox/core";
import { runEntryCommand } from "./commands.js";
import type { Entry } from "./entry.js";
import { commitOf, treeOf, unresolved } from "./history.js";
import type { Lane } from "./lane.js";
import { Conflict, push } from "./push.js";
import { FILE_LIMIT, snapshot } from "./snapshot.js";
import { code, fileList } from "./wording.js";

// What follows a finished turn. Each step is noted in the state before it begins, and is safe to repeat.

const PUBLISH_MS = 10 * MINUTE;
const MAX_URL_LENGTH = 2000;

/** Gives the files that were left out. */
async function commit(lane: Lane): Promise<string[]> {
  const { toCommit, head, merging, leftOver, conflicts = [] } = lane.state;
  if (!toCommit) return [];
  if (!lane.hasFolder) throw new Error("its folder is gone");
  const { tree, tooLarge } = await snapshot(lane);
  const marked = await unresolved(lane, tree, conflicts);
  if (marked.length > 0) throw new Conflict(marked);
  const done = { toCommit: undefined, conflicts: undefined };
  if (!merging && tree === (await treeOf(lane, head))) lane.save({ ...done, leftOver: undefined });
  // It is still `true` if the files could not be read before this turn, which then has changed them.
  else if (tree === leftOver) lane.save(done);
  else {
    const made = await commitOf(lane, tree, [head, merging], toCommit);
    lane.save({ ...done, head: made, toPush: true, merging: undefined, leftOver: undefined });
    lane.writeGitFolder();
  }
  return tooLarge;
}

async function publish(lane: Lane, entry: Entry): Promise<void> {
  const options = { cwd: lane.repositories.cwd, timeoutMs: PUBLISH_MS };
  const output =
    entry.publish && !lane.state.hasEnded ? await runEntryCommand(lane, entry.publish, options) : "";
  const lastLine = output.trimEnd().split("\n").at(-1) ?? "";
  const link = /https?:\/\/\S+/.exec(lastLine)?.[0] ?? "";
  const { toTell, told } = lane.state;
  const url = link.length <= MAX_URL_LENGTH && URL.canParse(link) && new URL(link);
  const isSafe = url && !url.username && !url.password && lane.repositories.redact(link) === link;
  lane.save({ toPublish: undefined, toTell: isSafe && link !== told?.link ? { ...toTell, link } : toTell });
}

export function noteFailure(lane: Lane, cause: string): void {
  const count = (lane.state.failure?.count ?? 0) + 1;
  lane.save({ failure: { cause: lane.repositories.redact(cause), count, at: Date.now() } });
}

function failureNote({ state }: Lane, error: unknown): string {
  if (error instanceof Conflict)
    return `The work is not yet pushed: it conflicts with commits that others pushed to ${code(state.branch)}, in ${fileList(error.files)}. Ask me to resolve that.`;
  // As in a failure's comment, the error's own text is for the operator.
  if (state.toCommit) return "The work is not yet pushed, since it could not be committed. It is kept.";
  if (state.toPush)
    return "The work is not yet pushed, since the push failed. It is kept, and the push is tried again.";
  return "The command that publishes it failed, and is tried again.";
}

/** Commits, pushes and publishes, as far as each is due. It gives what the answer should add. */
export async function deliver(lane: Lane, entry: Entry): Promise<string[]> {
  const notes: string[] = [];
  try {
    const tooLarge = await commit(lane);
    if (tooLarge.length > 0) notes.push(`Left out, for being over ${FILE_LIMIT}: ${fileList(tooLarge)}.`);
    if (lane.state.leftOver) notes.push("The changes of an earlier turn that did not finish are not pushed.");
    if (lane.state.toPush) await push(lane, entry);
    if (lane.state.toPublish) await publish(lane, entry);
  } catch (error) {
    const note = failureNote(lane, error);
    const { toTell, told } = lane.state;
    notes.push(note);
    // No further try can mend a conflict, so whoever asked must hear of it even if no answer is under way.
    if (error instanceof Conflict && note !== told?.conflict)
      lane.save({ toTell: { ...toTell, conflict: note } });
    noteFailure(lane, messageOf(error) + (error instanceof Conflict ? `, in ${fileList(error.files)}` : ""));
  }
  return notes;
}

/** Notes that the issue is told what was due. */
export function markTold(lane: Lane): void {
  const { toTell, told, wake } = lane.state;
  const news = { ...wake.news, ...toTell };
  if (toTell) lane.save({ toTell: undefined, told: { ...told, ...toTell }, wake: { ...wake, news } });
}
