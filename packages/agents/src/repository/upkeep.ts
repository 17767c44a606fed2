import { DAY, HOUR, messageOf, SECOND } from "@linear-inbox/core";
import { entriesOf } from "../paths.js";
import { addressOf } from "./address.js";
import { deliver, noteFailure } from "./deliver.js";
import { removeIfPushed } from "./end-lane.js";
import { keptEntry, type Repositories } from "./entry.js";
import { keptIn } from "./files.js";
import { Lane } from "./lane.js";
import { tryLock } from "./lock.js";
import { hasWorkDue, type News, readState, type State } from "./state.js";
import { packStore } from "./store.js";

const FIRST_RETRY_MS = 15 * SECOND;
const MAX_RETRY_MS = HOUR / 4;

export interface Upkeep {
  signal: AbortSignal;
  /** Tries now what has failed, however lately. */
  atOnce: boolean;
  /** False for an issue that is closed or deleted. */
  isOpen(issue: State["issue"]): Promise<boolean>;
  tell(issue: State["issue"], news: News): Promise<void>;
  onError(error: unknown): void;
}

/** The lanes that have a git folder. They may be another consumer's. */
export function laneNames({ workdir }: Repositories): string[] {
  return entriesOf(keptIn(workdir, "git")).map(({ name }) => name);
}

/** A clock that was set back ends the wait. */
const hasPassed = (ms: number, since: number): boolean => Math.abs(Date.now() - since) >= ms;

function isRetryDue(state: State, atOnce: boolean): boolean {
  const { failure } = state;
  if (!hasWorkDue(state)) return false;
  return (
    atOnce ||
    !failure ||
    hasPassed(Math.min(FIRST_RETRY_MS * 2 ** (failure.count - 1), MAX_RETRY_MS), failure.at)
  );
}

async function retry(lane: Lane, { tell }: Upkeep): Promise<void> {
  const entry = keptEntry(lane.repositories.entries, lane.state);
  if (!entry) return noteFailure(lane, "its repository is no longer in the config");
  lane.writeGitFolder();
  await deliver(lane, entry);
  const { toTell, issue } = lane.state;
  if (!toTell) return;
  try {
    await tell(issue, toTell);
    lane.save({ toTell: undefined, told: { ...lane.state.told, ...toTell } });
  } catch (error) {
    noteFailure(lane, messageOf(error));
  }
}

async function tend(repositories: Repositories, name: string, upkeep: Upkeep): Promise<void> {
  const { workdir, consumer } = repositories;
  const { signal, atOnce, isOpen } = upkeep;
  const read = (): Lane | undefined => {
    const state = readState(workdir, name);
    if (state?.consumer !== consumer) return undefined;
    const lane = new Lane(repositories, name, state, signal);
    const isLeftOver = state.hasEnded && !(state.isReady && lane.hasFolder);
    return isLeftOver || isRetryDue(state, atOnce) || hasPassed(DAY, state.checkedAt) ? lane : undefined;
  };
  const release = read() && (await tryLock(keptIn(workdir, "locks", name)));
  if (!release) return;
  try {
    const lane = read();
    if (!lane) return;
    if (isRetryDue(lane.state, atOnce) && (lane.hasFolder || !lane.state.hasEnded)) await retry(lane, upkeep);
    if (hasPassed(DAY, lane.state.checkedAt)) {
      lane.save({ checkedAt: Date.now() });
      // An issue can close with no notification.
      if (!lane.state.hasEnded && !(await isOpen(lane.state.issue))) lane.save({ hasEnded: true });
      await packStore({ ...repositories, address: addressOf(lane.state.url), signal });
    }
    if (lane.state.hasEnded) await removeIfPushed(lane);
  } finally {
    release();
  }
}

/** Finishes, without the agent, what a failure or a kill left undone. A lane that is at work is passed over. */
export async function keepUp(repositories: Repositories, upkeep: Upkeep): Promise<void> {
  for (const name of laneNames(repositories))
    if (!upkeep.signal.aborted) await tend(repositories, name, upkeep).catch(upkeep.onError);
}
