import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { untilAborted } from "@linear-inbox/core";
import { replaceFile } from "../replace-file.js";
import { keptIn } from "./files.js";
import { localGit, textOf } from "./local-git.js";
import { withLock } from "./lock.js";
import { type RemoteCall, remoteGit } from "./remote-git.js";

// A store is a bare copy of one remote. Lanes borrow its objects, so none is ever pruned.

/** A remote's branches, as a fetch found them. */
export interface Fetched {
  tips: ReadonlyMap<string, string>;
  defaultBranch: string | undefined;
}

type Call = Omit<RemoteCall, "gitDir"> & { workdir: string };

const CONFIG =
  "[core]\nrepositoryformatversion = 0\nbare = true\n[gc]\npruneExpire = never\nautoDetach = false\n";
/** As a pattern, `HEAD` may be missing. */
const REFSPECS = ["+refs/heads/*:refs/heads/*", "+HEAD*:refs/default/HEAD*"];

export function storeOf(workdir: string, url: string): string {
  return keptIn(workdir, "stores", createHash("sha256").update(url).digest("hex").slice(0, 16));
}

/** Makes the store, or takes away the locks of a git that was killed in it. */
export function mendStore(store: string): void {
  for (const folder of ["objects", "refs"]) mkdirSync(join(store, folder), { recursive: true });
  if (!existsSync(join(store, "HEAD"))) {
    replaceFile(join(store, "config"), CONFIG);
    replaceFile(join(store, "HEAD"), "ref: refs/unborn\n");
  }
  const refs = readdirSync(join(store, "refs"), { recursive: true, encoding: "utf8" });
  const locks = refs.filter((name) => name.endsWith(".lock")).map((name) => join("refs", name));
  for (const name of [...locks, "packed-refs.lock", "packed-refs.new"])
    rmSync(join(store, name), { force: true });
}

export function defaultBranchIn(listing: string): string | undefined {
  return /^ref: refs\/heads\/(.+)\tHEAD$/m.exec(listing)?.[1];
}

/** A fetch gives only the commit of the remote's HEAD. The remote is asked for the name if that leaves a doubt. */
async function defaultBranchOf(
  tips: Fetched["tips"],
  head: string | undefined,
  call: RemoteCall,
): Promise<string | undefined> {
  const file = join(call.gitDir, "default-branch");
  const known = existsSync(file) ? readFileSync(file, "utf8") : undefined;
  const names = [...tips.keys()].filter((name) => head === undefined || tips.get(name) === head);
  if (known !== undefined && names.includes(known)) return known;
  const name =
    names.length > 1
      ? defaultBranchIn(await remoteGit(["ls-remote", "--symref", "--", call.address.given, "HEAD"], call))
      : names[0];
  if (name !== undefined) replaceFile(file, name);
  return name;
}

async function fetchInto(call: RemoteCall): Promise<Fetched> {
  mendStore(call.gitDir);
  const flags = ["--progress", "--prune", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules"];
  await remoteGit(["fetch", ...flags, "--", call.address.given, ...REFSPECS], call);
  const { out } = await localGit(["for-each-ref", "--format=%(objectname) %(refname)"], call);
  const refs = textOf(out);
  const tips = new Map(
    [...refs.matchAll(/^(\w+) refs\/heads\/(.+)$/gm)].map(([, id = "", name = ""]) => [name, id]),
  );
  const head = /^(\w+) refs\/default\/HEAD$/m.exec(refs)?.[1];
  return { tips, defaultBranch: await defaultBranchOf(tips, head, call) };
}

const latest = new Map<string, { result: Promise<Fetched>; signal: AbortSignal; endedAt: number }>();

function withStore<T>({ workdir, address, signal }: Call, work: (store: string) => Promise<T>): Promise<T> {
  const store = storeOf(workdir, address.shown);
  return withLock(keptIn(workdir, "locks", basename(store)), signal, () => work(store));
}

/** Fetches, or shares a fetch that had not ended at `since`, a time of `performance.now()`. */
export async function fetchStore(call: Call, since = performance.now()): Promise<Fetched> {
  const store = storeOf(call.workdir, call.address.shown);
  const shared = latest.get(store);
  if (shared && shared.endedAt > since) {
    try {
      return await untilAborted(shared.result, call.signal);
    } catch (error) {
      if (call.signal.aborted || !shared.signal.aborted) throw error;
      // The lane that began it was stopped.
      if (latest.get(store) === shared) latest.delete(store);
      return fetchStore(call, since);
    }
  }
  const result = withStore(call, (gitDir) => fetchInto({ ...call, gitDir }));
  const own = { result, signal: call.signal, endedAt: Number.POSITIVE_INFINITY };
  latest.set(store, own);
  return result.finally(() => {
    own.endedAt = performance.now();
  });
}

/** Packs what many fetches have left, if git finds that worth it. */
export async function packStore(call: Call): Promise<void> {
  await withStore(call, (gitDir) => localGit(["gc", "--auto", "--quiet"], { ...call, gitDir }));
}
