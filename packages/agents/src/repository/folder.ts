import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "@linear-inbox/core";
import { runEntryCommand } from "./commands.js";
import type { Entry } from "./entry.js";
import { removeAll } from "./files.js";
import { commitOf, isAncestor, madeNow, merge, treeOf } from "./history.js";
import type { Lane } from "./lane.js";
import { notePush } from "./push.js";
import { leftBySetup, snapshot } from "./snapshot.js";
import type { State } from "./state.js";

// Brings a lane's files to where its next turn starts.

export class SetupError extends Error {}

/** Safe to repeat after a kill. Files that are the same in both trees are left as they are. */
export async function finishCheckout(lane: Lane): Promise<void> {
  const { checkout } = lane.state;
  if (!checkout) return;
  await lane.run(["read-tree", "--reset", "-u", checkout.from, checkout.to], { workTree: lane.dir });
  lane.save({ checkout: undefined });
}

/** `setup` sees only the base's files, since a branch holds what an agent wrote. */
export async function makeFolder(
  lane: Lane,
  { setup }: Entry,
  tip: string | undefined,
  timeoutMs: number,
): Promise<void> {
  const { baseTip, toPush, head } = lane.state;
  const gone = { merging: undefined, conflicts: undefined, checkout: undefined, leftOver: undefined };
  if (lane.state.isReady || lane.state.leftBySetup) lane.save({ isReady: false, leftBySetup: undefined });
  await Promise.all([removeAll(lane.dir), removeAll(toPush ? join(lane.gitDir, "index") : lane.gitDir)]);
  mkdirSync(lane.dir);
  lane.writeGitFolder(baseTip);
  await lane.writeGitFile();
  await lane.run(["read-tree", "--reset", "-u", baseTip], { workTree: lane.dir });
  let left: State["leftBySetup"];
  if (setup) {
    await runEntryCommand(lane, setup, { cwd: lane.dir, timeoutMs }).catch((error: unknown) => {
      throw new SetupError(messageOf(error));
    });
    lane.writeGitFolder(baseTip);
    await lane.run(["read-tree", "--reset", baseTip]);
    left = await leftBySetup(lane);
  }
  const start = toPush ? head : (tip ?? baseTip);
  const checkout = start === baseTip ? undefined : { from: baseTip, to: start };
  lane.save({
    ...gone,
    isReady: true,
    head: start,
    leftBySetup: left,
    checkout,
    toCommit: undefined,
    sent: toPush ? head : undefined,
  });
  await finishCheckout(lane);
}

/** Notes what a stopped or failed turn left, so that a turn which changes nothing does not push it. */
export async function noteLeftOver(lane: Lane): Promise<void> {
  if (lane.state.leftOver !== true) return;
  const { tree } = await snapshot(lane);
  lane.save({ leftOver: tree === (await treeOf(lane, lane.state.head)) ? undefined : tree });
}

/** Brings in what the remote has gained, and keeps every change that is only here. */
export async function catchUp(lane: Lane, entry: Entry, tip: string | undefined): Promise<void> {
  const { sent } = lane.state;
  if (sent && tip && (await isAncestor(lane, sent, tip))) notePush(lane, entry);
  const { head, baseTip, toPush, merging, leftOver, conflicts = [] } = lane.state;
  // With nothing to push, the remote decides: its branch may have been rebased, or merged and deleted.
  const target = toPush ? tip : (tip ?? baseTip);
  if (target === undefined || target === head || (toPush && target === merging)) return;
  if (toPush && (await isAncestor(lane, target, head))) return;

  const { tree } = await snapshot(lane);
  const draft = madeNow("Files to merge");
  const ours = await commitOf(lane, tree, [head, toPush ? merging : undefined], draft);
  const theirs = toPush ? target : await commitOf(lane, await treeOf(lane, target), [head], draft);
  const merged = await merge(lane, ours, theirs);
  lane.save({
    ...(toPush ? { merging: target } : { head: target, merging: undefined }),
    conflicts: [...new Set([...conflicts, ...merged.conflicts])],
    leftOver: leftOver === tree ? merged.tree : leftOver,
    checkout: { from: tree, to: merged.tree },
  });
  await finishCheckout(lane);
}
