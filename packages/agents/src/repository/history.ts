import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { SECOND } from "@linear-inbox/core";
import type { Lane } from "./lane.js";
import { listIn } from "./local-git.js";
import type { State } from "./state.js";

// Commits and merges, none of which touches the lane's files.

const NOBODY = { name: "linear-inbox", email: "linear-inbox@localhost" };
const CONFIG_MS = 30 * SECOND;

/** The user's git identity, or else the agent's account. */
async function authorOf({ gitDir, repositories: { env }, state, signal }: Lane): Promise<typeof NOBODY> {
  const args = [`--git-dir=${gitDir}`, "-c", "user.useConfigOnly=true", "var", "GIT_AUTHOR_IDENT"];
  const { stdout } = await promisify(execFile)("git", args, {
    cwd: gitDir,
    env,
    signal,
    timeout: CONFIG_MS,
  }).catch(() => ({ stdout: "" }));
  const [, name, email] = /^(.+) <(.+)> /.exec(stdout) ?? [];
  if (name && email) return { name, email };
  // Git refuses a name that is all punctuation.
  return state.account && /[\p{L}\p{N}]/u.test(state.account.name) ? state.account : NOBODY;
}

/** The same arguments give the same commit, so one that is made again after a kill is no second one. */
export async function commitOf(
  lane: Lane,
  tree: string,
  parents: (string | undefined)[],
  { message, seconds }: NonNullable<State["toCommit"]>,
): Promise<string> {
  const { name, email } = await authorOf(lane);
  const variables = Object.fromEntries(
    ["AUTHOR", "COMMITTER"].flatMap((role) => [
      [`GIT_${role}_NAME`, name],
      [`GIT_${role}_EMAIL`, email],
      [`GIT_${role}_DATE`, `@${seconds} +0000`],
    ]),
  );
  const args = ["commit-tree", tree, ...parents.flatMap((parent) => (parent ? ["-p", parent] : []))];
  return lane.id(args, { variables, input: Buffer.from(`${message}\n`) });
}

export const madeNow = (message: string): NonNullable<State["toCommit"]> => ({
  message,
  seconds: Math.floor(Date.now() / SECOND),
});

export function treeOf(lane: Lane, commit: string): Promise<string> {
  return lane.id(["rev-parse", `${commit}^{tree}`]);
}

export async function isAncestor(lane: Lane, older: string, newer: string): Promise<boolean> {
  return !(await lane.run(["merge-base", "--is-ancestor", older, newer], { mayDeny: true })).denied;
}

/** The tree has markers where the two conflict. */
export async function merge(
  lane: Lane,
  ours: string,
  theirs: string,
): Promise<{ tree: string; conflicts: string[] }> {
  const flags = ["--write-tree", "--name-only", "--no-messages", "-z"];
  const { out, denied } = await lane.run(["merge-tree", ...flags, ours, theirs], { mayDeny: true });
  const [tree, ...conflicts] = listIn(out);
  if (tree === undefined) throw new Error("git merge-tree gave no tree");
  return { tree, conflicts: denied && conflicts.length === 0 ? ["."] : conflicts };
}

/** Those of the files that still have a marker of our merge. */
export async function unresolved(lane: Lane, tree: string, files: readonly string[]): Promise<string[]> {
  if (files.length === 0) return [];
  const marker = "^(<{7,}|>{7,}) [0-9a-f]{40}";
  const { out } = await lane.run(["grep", "-lzE", marker, tree], { mayDeny: true });
  const marked = new Set(listIn(out).map((name) => name.slice(tree.length + 1)));
  return files.filter((file) => marked.has(file));
}
