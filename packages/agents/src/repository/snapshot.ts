import { createHash } from "node:crypto";
import { createReadStream, lstatSync, readlinkSync, rmSync, type Stats } from "node:fs";
import { pipeline } from "node:stream/promises";
import type { Lane } from "./lane.js";
import { bytesOf, listIn } from "./local-git.js";
import type { State } from "./state.js";

// `git add` would run git within a repository that the agent has made, with that one's settings. So files are added by name.

const MAX_FILE_BYTES = 100_000_000;
const MAX_TOTAL_BYTES = 1_000_000_000;
const MAX_FILES = 20_000;
const MAX_NESTING = 10;
const WRITABLE = 0o222;
export const FILE_LIMIT = "100 MB";

interface Change {
  path: string;
  isNew: boolean;
  /** Undefined if it is gone, or lies behind a link. */
  stats: Stats | undefined;
}

const placeOf = ({ dir }: Lane, path: string): Buffer =>
  Buffer.concat([Buffer.from(`${dir}/`), bytesOf(path)]);

/** Where the files differ from the index. */
async function changesIn(lane: Lane, ...listing: string[]): Promise<Change[]> {
  const flags = ["--porcelain", "-z", "--no-renames", "--ignore-submodules=all", ...listing];
  const { out } = await lane.run(["status", ...flags], { workTree: lane.dir });
  return listIn(out)
    .filter((line) => line[1] !== " ")
    .map((line) => ({
      path: line.slice(3),
      isNew: line[1] === "?" || line[1] === "!",
      stats: line[1] === "D" ? undefined : lstatSync(placeOf(lane, line.slice(3)), { throwIfNoEntry: false }),
    }));
}

async function hashOf(lane: Lane, { path, stats }: Change): Promise<string> {
  if (stats?.isSymbolicLink()) return `link ${readlinkSync(placeOf(lane, path))}`;
  if (!stats?.isFile() || stats.size > MAX_FILE_BYTES) return `size ${stats?.size}`;
  const hash = createHash("sha256");
  await pipeline(createReadStream(placeOf(lane, path)), hash);
  return `${stats.mode} ${hash.digest("hex")}`;
}

export async function leftBySetup(lane: Lane): Promise<NonNullable<State["leftBySetup"]>> {
  const left: NonNullable<State["leftBySetup"]> = { made: [], changed: [] };
  // An ignored file, such as one of keys, must stay out even if the agent rewrites `.gitignore`.
  for (const change of await changesIn(lane, "--untracked-files=normal", "--ignored=matching")) {
    if (change.isNew) left.made.push(change.path);
    else left.changed.push([change.path, await hashOf(lane, change)]);
  }
  return left;
}

/** A sandbox mounts over empty, read-only files of its own making, and leaves them if its client is killed. */
function isPlaceholder({ isNew, stats }: Change): boolean {
  return Boolean(isNew && stats?.isFile() && stats.size === 0 && !(stats.mode & WRITABLE));
}

async function agentsChanges(lane: Lane, depth = 0): Promise<Change[]> {
  const { made = [], changed = [] } = lane.state.leftBySetup ?? {};
  const hashes = new Map(changed);
  const isMade = (path: string): boolean =>
    made.some((one) => (one.endsWith("/") ? path.startsWith(one) : path === one));
  const changes: Change[] = [];
  for (const change of await changesIn(lane, "--untracked-files=all")) {
    const { path, isNew } = change;
    const isSetups = isNew
      ? isMade(path)
      : hashes.has(path) && hashes.get(path) === (await hashOf(lane, change));
    if (isSetups) continue;
    if (isPlaceholder(change)) rmSync(placeOf(lane, path));
    else changes.push(change);
  }
  // Git lists a folder only if it is a repository, as a project generator makes one. Its files are the work.
  const nested = changes.filter(({ stats }) => stats?.isDirectory());
  if (nested.length === 0) return changes;
  if (depth === MAX_NESTING) throw new Error(`repositories are nested more than ${MAX_NESTING} deep`);
  for (const { path } of nested) rmSync(placeOf(lane, `${path}/.git`), { recursive: true, force: true });
  return agentsChanges(lane, depth + 1);
}

/** Puts the agent's changes in the index, and gives its tree. */
export async function snapshot(lane: Lane): Promise<{ tree: string; tooLarge: string[] }> {
  const changes = await agentsChanges(lane);
  const sizeOf = ({ stats }: Change): number => stats?.size ?? 0;
  const isStorable = ({ stats }: Change): boolean => Boolean(stats?.isFile() || stats?.isSymbolicLink());
  const added = changes.filter((change) => isStorable(change) && sizeOf(change) <= MAX_FILE_BYTES);
  if (added.length > MAX_FILES || added.reduce((sum, change) => sum + sizeOf(change), 0) > MAX_TOTAL_BYTES)
    throw new Error(`the changes are over ${MAX_FILES} files or 1 GB, so .gitignore may lack a line`);

  const update = async (flags: string[], list: Change[]): Promise<unknown> => {
    const input = bytesOf(list.map(({ path }) => `${path}\0`).join(""));
    return (
      list.length > 0 && lane.run(["update-index", ...flags, "-z", "--stdin"], { workTree: lane.dir, input })
    );
  };
  await update(
    ["--force-remove"],
    changes.filter((change) => !isStorable(change)),
  );
  await update(["--add", "--replace"], added);
  const tooLarge = changes.filter((change) => sizeOf(change) > MAX_FILE_BYTES).map(({ path }) => path);
  return { tree: await lane.id(["write-tree"]), tooLarge };
}
