import { existsSync, lstatSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { type Agent, CLIENTS, type Grants } from "./agent.js";
import type { Reach, Start } from "./client.js";
import { entriesOf, isWithin, realPaths } from "./paths.js";
import { toolPaths } from "./tool-folders.js";

const SYSTEM = [
  ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc", "/nix/store"],
  process.platform === "darwin"
    ? [
        "/System/Library",
        "/System/Cryptexes",
        "/Library",
        "/Applications/Xcode.app",
        "/opt/homebrew",
        "/dev",
        "/var/db",
        "/var/select",
      ]
    : [],
].flat();

const READ_BY_OTHERS = 0o004;
const ETC_DEPTH = 3;

/** What not every user may read is no part of the system: a service's file of keys, for one. */
function closedIn(folder: string, depth: number): string[] {
  return entriesOf(folder).flatMap((entry) => {
    if (!entry.isFile() && !entry.isDirectory()) return [];
    const path = join(folder, entry.name);
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (stats && !(stats.mode & READ_BY_OTHERS)) return [path];
    return entry.isDirectory() && depth > 1 ? closedIn(path, depth - 1) : [];
  });
}

/** The longest of `paths` that holds `path`, other than itself. */
function holderOf(path: string, paths: string[]): string | undefined {
  return paths
    .filter((other) => other !== path && isWithin(path, other))
    .sort((a, b) => b.length - a.length)[0];
}

/** Everything is closed but the system, the tools, the lane's two folders and what the config grants. */
export function reachOf(
  agent: Agent,
  grants: Grants,
  { dir, temp, scratch, env }: Pick<Start, "dir" | "temp" | "scratch" | "env">,
): Reach {
  const [home = "/"] = realPaths([env.HOME || homedir()]);
  const system = realPaths(SYSTEM);
  const write = realPaths([dir, temp, ...grants.write]);
  const granted = realPaths(grants.read);
  const clientFolders = Object.values(CLIENTS).map(({ folder }) => folder(env));
  const secret = realPaths([
    ...agent.privatePaths,
    ...clientFolders,
    scratch,
    ...closedIn("/etc", ETC_DEPTH),
  ]);
  // The config's folder may be / or /etc. A grant of the very path opens it, but not what is private within.
  const closed = realPaths([...secret, home, tmpdir()]).filter(
    (path) => ![...write, ...granted].includes(path) && !system.some((root) => isWithin(root, path)),
  );
  const tools = realPaths(toolPaths(env.PATH ?? "", home)).filter(
    (path) => !isWithin(home, path) && !closed.includes(path),
  );

  const open = [...new Set([...system, ...tools, ...granted])];
  const isOpenAbove = (path: string): boolean => {
    const holder = holderOf(path, [...open, ...write, ...closed]);
    return holder !== undefined && !closed.includes(holder);
  };
  // Where /bin is a link, a script's `#!/bin/sh` needs the link too.
  const links = SYSTEM.filter((path) => existsSync(path) && !system.includes(path));
  return {
    read: [...links, ...open.filter((path) => !isOpenAbove(path) && !write.includes(path))],
    write,
    hidden: closed.filter(isOpenAbove),
    hosts: grants.hosts,
  };
}
