import { basename } from "node:path";
import type { LaneEnd } from "@linear-inbox/core";
import type { Repositories } from "./entry.js";
import { keptIn, removeAll } from "./files.js";
import { finishCheckout } from "./folder.js";
import { treeOf } from "./history.js";
import { Lane } from "./lane.js";
import { withLock } from "./lock.js";
import { snapshot } from "./snapshot.js";
import { readState } from "./state.js";

async function holdsWork(lane: Lane): Promise<boolean> {
  const { isReady, toPush, head } = lane.state;
  // Whoever deletes the folder gives up its work.
  if (!lane.hasFolder) return false;
  if (toPush || !isReady) return Boolean(toPush);
  lane.writeGitFolder();
  await finishCheckout(lane);
  const { tree, tooLarge } = await snapshot(lane);
  return tooLarge.length > 0 || tree !== (await treeOf(lane, head));
}

/** False if the folder stays, as it does when it cannot be read. */
export async function removeIfPushed(lane: Lane): Promise<boolean> {
  if (await holdsWork(lane).catch(() => true)) return false;
  const nothingDue = {
    toCommit: undefined,
    toPush: undefined,
    sent: undefined,
    toPublish: undefined,
    toTell: undefined,
  };
  lane.save({ ...nothingDue, isReady: false, leftBySetup: undefined, wake: { id: "" } });
  await removeAll(lane.dir);
  await removeAll(lane.gitDir);
  return true;
}

export async function endLane(
  repositories: Repositories,
  { lane: { dir } }: LaneEnd,
  signal: AbortSignal,
): Promise<void> {
  const { workdir } = repositories;
  const name = basename(dir ?? "");
  if (!name || !readState(workdir, name)) return;
  await withLock(keptIn(workdir, "locks", name), signal, async () => {
    const state = readState(workdir, name);
    if (!state) return;
    const lane = new Lane(repositories, name, state, signal);
    lane.save({ hasEnded: true });
    await removeIfPushed(lane);
    signal.throwIfAborted();
  });
}
