import { execFile } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { type Finding, messageOf, SECOND, shellWords, toFault } from "@linear-inbox/core";
import { entriesOf } from "../paths.js";
import { addressOf } from "./address.js";
import type { Entry, Repositories } from "./entry.js";
import { remoteGit } from "./remote-git.js";
import { readState, type State } from "./state.js";
import { defaultBranchIn, mendStore } from "./store.js";
import { laneNames } from "./upkeep.js";

const CHECK_MS = 15 * SECOND;
/** The first with `merge-tree --write-tree`. */
const OLDEST_GIT = { major: 2, minor: 38 };
const MAX_LANES_NAMED = 20;
/** Matches nothing in an empty repository. The remote still says whether this user may push. */
const NO_REFS = "refs/heads/*:refs/heads/*";

interface Problem {
  problem: string;
  fix: string;
}

function problemOf(state: State, dir: string): Problem | undefined {
  const { issue, hasEnded, isReady, toCommit, toPush, toPublish, failure, branch } = state;
  const cause = failure ? ` (${failure.cause})` : "";
  const retried = "It is tried again while the inbox runs, and at each sync.";
  if (hasEnded && isReady && entriesOf(dir).length > 0) {
    const why = toPush
      ? `its commits are not pushed to ${branch}${cause}`
      : "it has changes that are not pushed";
    return {
      problem: `the work on ${issue.identifier} has ended, but its folder stays: ${why}`,
      fix: `${toPush ? `${retried} ` : ""}To give up that work, delete ${shellWords(dir)}.`,
    };
  }
  if (!failure) return undefined;
  if (toCommit || toPush)
    return {
      problem: `the work on ${issue.identifier} is not yet pushed to ${branch}${cause}`,
      fix: `${retried} Its files are in ${shellWords(dir)}.`,
    };
  const what = toPublish ? "publish failed" : "the issue is not yet linked or moved";
  return { problem: `the work on ${issue.identifier} is pushed, but ${what}${cause}`, fix: retried };
}

/** For `status` and `doctor`: the lanes whose work has not arrived. It asks no remote. */
export function laneProblems(repositories: Repositories): Problem[] {
  const { workdir, consumer } = repositories;
  const problems = laneNames(repositories).flatMap((name) => {
    try {
      const state = readState(workdir, name);
      return (state?.consumer === consumer && problemOf(state, join(workdir, name))) || [];
    } catch (error) {
      const { message, fix = "" } = toFault(error, "storage");
      return { problem: message, fix };
    }
  });
  const more = problems.length - MAX_LANES_NAMED;
  const rest = {
    problem: `the work of ${more} more lanes has not arrived`,
    fix: "They are named once those above are settled.",
  };
  return more > 0 ? [...problems.slice(0, MAX_LANES_NAMED), rest] : problems;
}

async function gitProblem({ env }: Repositories): Promise<Finding | undefined> {
  const { stdout } = await promisify(execFile)("git", ["--version"], { env, timeout: CHECK_MS }).catch(
    () => ({ stdout: "" }),
  );
  const [major = 0, minor = 0] = /(\d+)\.(\d+)/.exec(stdout)?.slice(1).map(Number) ?? [];
  if (major > OLDEST_GIT.major || (major === OLDEST_GIT.major && minor >= OLDEST_GIT.minor)) return undefined;
  const message = stdout
    ? `${stdout.trim()} is too old for a repository`
    : "the program git is not on the PATH";
  return { level: "error", message, fix: `Install git ${OLDEST_GIT.major}.${OLDEST_GIT.minor} or later.` };
}

async function checkEntry(
  { env, redact }: Repositories,
  { url, base }: Entry,
  gitDir: string,
): Promise<Finding> {
  const address = addressOf(url);
  const call = { address, gitDir, env, signal: new AbortController().signal, silenceMs: CHECK_MS };
  const list = (...patterns: string[]): Promise<string> =>
    remoteGit(["ls-remote", "--symref", "--", address.given, ...patterns], call);
  const subject = `repository ${address.shown}`;
  let [attempt, command] = ["read", "ls-remote"];
  try {
    const listing = await list(base === undefined ? "HEAD" : `refs/heads/${base}`);
    const branches = [
      ...(listing || base ? listing : await list("refs/heads/*")).matchAll(/^\w+\trefs\/heads\/(.+)$/gm),
    ];
    const found = defaultBranchIn(listing) ?? (branches.length === 1 ? branches[0]?.[1] : undefined);
    if (found !== undefined) {
      [attempt, command] = ["pushed to", "push"];
      await remoteGit(["push", "--dry-run", "--no-follow-tags", "--", address.given, NO_REFS], call);
      return {
        level: "ok",
        message: `${subject} can be read and pushed to, and branches start from ${found}`,
      };
    }
    const message = `${subject} has no ${base === undefined ? "default branch" : `branch ${base}`}`;
    return {
      level: "error",
      message,
      fix: "Set the entry's base to a branch that it has, or push a first commit.",
    };
  } catch (error) {
    return {
      level: "error",
      message: redact(`${subject} cannot be ${attempt}: ${messageOf(error)}`),
      fix: `Make \`git ${command} ${shellWords(address.shown)}\` work for this user with no question asked, as with an ssh key or a credential helper.`,
    };
  }
}

/** For `doctor`. It writes nothing to a remote. */
export async function checkRepositories(repositories: Repositories): Promise<Finding[]> {
  const problem = await gitProblem(repositories);
  if (problem) return [problem];
  const empty = await mkdtemp(join(tmpdir(), "git-"));
  mendStore(empty);
  const checks = repositories.entries.map((entry) => checkEntry(repositories, entry, empty));
  return Promise.all(checks).finally(() => rm(empty, { recursive: true, force: true }));
}
