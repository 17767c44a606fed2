import { mkdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { wakeVariables } from "@linear-inbox/command";
import { messageOf, type WakePayload } from "@linear-inbox/core";
import { entriesOf } from "../paths.js";
import { addressOf } from "./address.js";
import { isUsableBranch } from "./branch-name.js";
import { removeIfPushed } from "./end-lane.js";
import { type Entry, keptEntry, matchingEntry, type Repositories, selectorOf } from "./entry.js";
import { keptIn, removeAll } from "./files.js";
import { catchUp, finishCheckout, makeFolder, noteLeftOver } from "./folder.js";
import { Lane } from "./lane.js";
import { oneLine } from "./one-line.js";
import { RemoteError } from "./remote-git.js";
import { readState, type State } from "./state.js";
import { type Fetched, fetchStore } from "./store.js";

const MAX_TITLE_LENGTH = 250;

export interface Opening {
  /** The name of the lane's folder. */
  name: string;
  payload: WakePayload;
  signal: AbortSignal;
  /** Times of `performance.now()`: when the wake began, and when its work must have ended. */
  began: number;
  deadline: number;
}

export interface Opened {
  lane: Lane;
  entry: Entry;
  /** The folder may lack the remote's latest commits. */
  isStale: boolean;
}

/** The issue could not be read, and its branch's name and its labels are needed. */
export class NoContext extends Error {}

/** What each wake renews. */
function factsOf(
  payload: WakePayload,
  known?: State,
): Pick<State, "issue" | "account" | "variables" | "checkedAt"> {
  const record = payload.records.findLast(({ scope }) => scope?.issue);
  const { issue: now, viewer } = payload.context ?? {};
  const { id = "", identifier = "" } = now ?? record?.scope?.issue ?? known?.issue ?? {};
  const { LINEAR_INBOX_MARK: _, ...variables } = wakeVariables(payload);
  const issue = {
    id,
    identifier: oneLine(identifier, MAX_TITLE_LENGTH),
    title: oneLine(now?.title ?? known?.issue.title ?? "", MAX_TITLE_LENGTH),
    url: oneLine(now?.url ?? known?.issue.url ?? record?.url ?? "", 2000),
    source: record?.source ?? known?.issue.source ?? "",
    seq: record?.seq ?? known?.issue.seq ?? 0,
  };
  const account = viewer && {
    name: oneLine(viewer.name, 100),
    email: `${oneLine(viewer.id, 100)}@linear.invalid`,
  };
  return { issue, account: account ?? known?.account, variables, checkedAt: Date.now() };
}

function baseOf(base: string | undefined, { tips }: Fetched): { base: string; baseTip: string } {
  const baseTip = base === undefined ? undefined : tips.get(base);
  if (base !== undefined && baseTip !== undefined) return { base, baseTip };
  if (tips.size === 0) throw new RemoteError("it has no commit yet, so push a first one");
  throw new RemoteError(
    `it has no ${base === undefined ? "default branch" : `branch ${base}`}, so set its base to one that it has`,
  );
}

async function newLane(
  repositories: Repositories,
  entry: Entry,
  fetched: Fetched,
  opening: Opening,
): Promise<Lane> {
  const { consumer, entries, workdir } = repositories;
  const { name, payload, signal } = opening;
  const start = baseOf(entry.base ?? fetched.defaultBranch, fetched);
  const bases = [fetched.defaultBranch, ...entries.map(({ base }) => base)].flatMap((base) => base ?? []);
  const wanted = payload.context?.issue.branchName ?? "";
  const branch = isUsableBranch(wanted, bases, [...fetched.tips.keys()]) ? wanted : name.toLowerCase();
  // What an agent wrote before the issue had a repository is kept, out of the reach of `setup`.
  if (entriesOf(join(workdir, name)).length > 0) {
    mkdirSync(keptIn(workdir, "earlier"), { recursive: true });
    renameSync(join(workdir, name), keptIn(workdir, "earlier", `${name}-${Date.now()}`));
  }
  const identity = { consumer, url: addressOf(entry.url).shown, selector: selectorOf(entry), branch };
  const state = { ...identity, ...start, ...factsOf(payload), head: start.baseTip, wake: { id: payload.id } };
  const lane = new Lane(repositories, name, state, signal);
  lane.save({});
  return lane;
}

/** The lane as its last wake left it, unless its repository has left the config. */
async function knownLane(
  repositories: Repositories,
  { name, payload, signal }: Opening,
): Promise<Omit<Opened, "isStale"> | undefined> {
  const state = readState(repositories.workdir, name);
  if (!state) return undefined;
  const lane = new Lane(repositories, name, state, signal);
  const entry = keptEntry(repositories.entries, state);
  if (!entry) {
    if (!(await removeIfPushed(lane)))
      throw new Error(
        `it has work that is not pushed to ${state.url}. Put that back in the config, or delete ${lane.dir}`,
      );
    await removeAll(keptIn(repositories.workdir, "lanes", `${name}.json`));
    mkdirSync(lane.dir, { recursive: true });
    return undefined;
  }
  const isNewWake = state.wake.id !== payload.id;
  const wasGivenUp =
    isNewWake && !payload.resumed && (!state.wake.finished || payload.lane.previous === "stopped");
  lane.save({
    ...factsOf(payload, state),
    ...(isNewWake && { wake: { id: payload.id } }),
    ...(wasGivenUp && state.isReady && { leftOver: true }),
    // New work on a reopened issue goes to review again.
    ...(state.hasEnded && { hasEnded: undefined, told: { link: state.told?.link } }),
  });
  return { lane, entry };
}

/** Whether an earlier attempt's turn finished, and no request has joined the wake since. */
export function isAnswered({ state }: Lane, { records }: WakePayload): boolean {
  return state.wake.finished !== undefined && state.wake.finished.seq === records.at(-1)?.seq;
}

/** Makes the lane's folder ready for a turn. Undefined if no entry matches its issue. */
export async function openLane(repositories: Repositories, opening: Opening): Promise<Opened | undefined> {
  const { payload, signal, began, deadline } = opening;
  const known = await knownLane(repositories, opening);
  if (!known && payload.contextError) throw new NoContext(payload.contextError);
  const entry = known?.entry ?? matchingEntry(repositories.entries, payload);
  if (!entry) return undefined;
  const isReady = Boolean(known?.lane.state.isReady && known.lane.hasFolder);
  if (known && isReady) {
    known.lane.writeGitFolder();
    await finishCheckout(known.lane);
    if (isAnswered(known.lane, payload)) return { ...known, isStale: false };
  }

  const address = addressOf(entry.url);
  let lane = known?.lane;
  let isStale = false;
  try {
    if (lane && isReady) await noteLeftOver(lane);
    const fetched = await fetchStore({ ...repositories, address, signal }, began);
    if (!lane) lane = await newLane(repositories, entry, fetched, opening);
    else
      lane.save(
        baseOf(
          fetched.tips.has(lane.state.base) ? lane.state.base : (entry.base ?? fetched.defaultBranch),
          fetched,
        ),
      );
    const tip = fetched.tips.get(lane.state.branch);
    if (!isReady) await makeFolder(lane, entry, tip, deadline - performance.now());
    if (known) await catchUp(lane, entry, tip);
  } catch (error) {
    // A folder that is whole can be worked in. The push brings in what it lacks.
    if (!lane || !isReady || lane.state.checkout || signal.aborted)
      throw error instanceof RemoteError
        ? new RemoteError(`${address.shown} cannot be fetched: ${messageOf(error)}`)
        : error;
    isStale = true;
  }
  lane.writeGitFolder();
  await lane.writeGitFile();
  return { lane, entry, isStale };
}
