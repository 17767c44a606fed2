import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { COMMAND } from "./command.js";
import { tempFolder } from "./temp-folder.js";

export const root = fileURLToPath(new URL("../..", import.meta.url));

/** Makes the folder a project that has the built package installed. */
export function userProject(folder = tempFolder()): string {
  const modules = join(folder, "node_modules");
  mkdirSync(join(modules, ".bin"), { recursive: true });
  symlinkSync(root, join(modules, "linear-inbox"));
  symlinkSync(join(root, "node_modules/@types"), join(modules, "@types"));
  symlinkSync(COMMAND, join(modules, ".bin/linear-inbox"));
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  return folder;
}
