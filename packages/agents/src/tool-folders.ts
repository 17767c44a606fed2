import { existsSync } from "node:fs";
import { basename, delimiter, dirname, join } from "node:path";
import { entriesOf, realPaths } from "./paths.js";

/** What the programs in a folder of this name load from beside it. Not the whole parent, which may hold a registry's token. */
const BESIDE: Record<string, string[]> = {
  bin: ["lib", "lib64", "libexec", "include", "pyvenv.cfg", "Cellar", "opt"],
  shims: ["versions", "version", "installs", "libexec", "plugins", "pyenv.d", "rbenv.d"],
};

function withLibraries(folder: string, home: string): string[] {
  const parent = dirname(folder);
  const beside = parent === home ? [] : (BESIDE[basename(folder)] ?? []);
  const rust = existsSync(join(folder, "rustup")) ? [join(home, ".rustup")] : [];
  const volta = existsSync(join(folder, "volta-shim")) ? [join(parent, "tools")] : [];
  return [folder, ...beside.map((name) => join(parent, name)), ...rust, ...volta];
}

/** What a program needs that a link on the `PATH` leads to. */
function installationOf(program: string, home: string): string[] {
  const modules = /^.*?\/node_modules(?=\/)/.exec(program)?.[0];
  if (modules) return [modules];
  return basename(dirname(program)) === "bin" ? withLibraries(dirname(program), home) : [program];
}

/** The programs on the `PATH`, with their libraries. Not all of these paths exist. */
export function toolPaths(searchPath: string, home: string): string[] {
  const folders = searchPath.split(delimiter);
  const programs = folders.flatMap((folder) =>
    entriesOf(folder).flatMap((entry) => (entry.isSymbolicLink() ? join(folder, entry.name) : [])),
  );
  const paths = [
    ...folders.flatMap((folder) => withLibraries(folder, home)),
    ...realPaths(programs).flatMap((program) => installationOf(program, home)),
  ];
  return [...new Set(paths)];
}
