import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { tempFolder } from "../../../test/support/temp-folder.js";
import { isWithin } from "../src/paths.js";
import { reachOf } from "../src/reach.js";

/** Whether each of `paths` can be read, by the rule that both sandboxes follow. */
function readable(
  paths: string[],
  { PATH = [], read = [], secret = [] }: Record<string, string[]>,
): string[] {
  const root = tempFolder();
  const at = (path: string): string => (path.startsWith("/") ? path : join(root, path));
  for (const path of [...paths, ...PATH, ...secret, "home/app/work/lane", "scratch/t"])
    if (!path.startsWith("/")) mkdirSync(at(path), { recursive: true });
  const env = { HOME: at("home"), PATH: PATH.map(at).join(":") };
  const reach = reachOf(
    { privatePaths: ["home/app", "home/app/work", ...secret].map(at) },
    { read: read.map(at), write: [], hosts: [] },
    { dir: at("home/app/work/lane"), temp: at("scratch/t"), scratch: at("scratch"), env },
  );
  const longest = (path: string, rules: string[]) =>
    Math.max(0, ...rules.filter((rule) => isWithin(at(path), rule)).map(({ length }) => length));
  return paths.filter((path) => longest(path, [...reach.read, ...reach.write]) > longest(path, reach.hidden));
}

test("a folder on the PATH opens its libraries, and nothing else beside it", () => {
  const paths = [
    "home/.local/lib",
    "home/.local/share",
    "home/.pyenv/versions",
    "home/lib",
    "home/.ssh",
    "home/app/data",
  ];
  const PATH = ["home/.local/bin", "home/.pyenv/shims", "home/bin", "home", "home/app", "."];
  expect(readable(paths, { PATH })).toEqual(["home/.local/lib", "home/.pyenv/versions"]);
});

test("what is private stays closed within a folder that is granted", () => {
  const paths = [
    "home/notes",
    "home/key",
    "home/.claude",
    "home/.codex",
    "home/app/work/other",
    "home/app/work/lane",
  ];
  expect(readable(paths, { read: ["home"], secret: ["home/key"] })).toEqual([
    "home/notes",
    "home/app/work/lane",
  ]);
});

test("a config among the system's files is closed, and the system stays open", () => {
  expect(readable(["/usr/bin", "/usr/share"], { secret: ["/", "/usr", "/usr/share"] })).toEqual(["/usr/bin"]);
});

test.runIf(existsSync("/etc/shadow"))("a file of the system that not every user may read is closed", () => {
  expect(readable(["/etc/passwd", "/etc/shadow"], {})).toEqual(["/etc/passwd"]);
});
