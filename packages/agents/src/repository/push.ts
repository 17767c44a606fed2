import { addressOf } from "./address.js";
import type { Entry } from "./entry.js";
import { commitOf, isAncestor, madeNow, merge } from "./history.js";
import type { Lane } from "./lane.js";
import { RemoteError, remoteGit } from "./remote-git.js";
import { fetchStore } from "./store.js";

const MAX_TRIES = 4;
const FLAGS = ["--porcelain", "--progress", "--no-verify", "--no-follow-tags", "--recurse-submodules=no"];

export class Conflict extends Error {
  readonly files: readonly string[];

  constructor(files: readonly string[]) {
    super("it conflicts with commits that others pushed");
    this.files = files;
  }
}

/** The commit that was `sent` is on the remote. */
export function notePush(lane: Lane, { publish, reviewState }: Entry): void {
  const { sent, head, toPush, toTell, told, wake } = lane.state;
  const link = toTell?.link;
  const moveTo = told?.moveTo === undefined ? reviewState : undefined;
  lane.save({
    sent: undefined,
    toPush: toPush && sent !== head,
    toPublish: publish !== undefined,
    toTell: link || moveTo ? { ...(link && { link }), ...(moveTo && { moveTo }) } : undefined,
    told: { ...told, conflict: undefined },
    wake: { ...wake, hasPushed: true },
    failure: undefined,
  });
}

/** Never forces. If others have pushed, it pushes a merge, which the lane's files get before their next turn. */
export async function push(lane: Lane, entry: Entry): Promise<void> {
  const { workdir, env } = lane.repositories;
  const { head, branch, base } = lane.state;
  if (branch === entry.base || branch === base)
    throw new Error("its branch has become the base, which is never pushed");
  const call = { address: addressOf(entry.url), gitDir: lane.gitDir, workdir, env, signal: lane.signal };
  lane.save({ sent: head });
  for (let [commit, tries] = [head, 1]; ; tries++) {
    try {
      await remoteGit(["push", ...FLAGS, "--", call.address.given, `${commit}:refs/heads/${branch}`], call);
      break;
    } catch (error) {
      const isBehind = error instanceof RemoteError && /^!\t.*\t\[rejected\]/m.test(error.report);
      if (!isBehind || tries === MAX_TRIES) throw error;
    }
    const tip = (await fetchStore(call)).tips.get(branch);
    if (tip === undefined) continue;
    if (await isAncestor(lane, head, tip)) break;
    const { tree, conflicts } = await merge(lane, head, tip);
    if (conflicts.length > 0) throw new Conflict(conflicts);
    commit = await commitOf(lane, tree, [head, tip], madeNow(`Merge what others pushed to ${branch}`));
  }
  notePush(lane, entry);
}
