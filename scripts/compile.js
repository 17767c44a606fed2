// Compiles the library to modules and types, with no private package name left in them.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { endsWith, root, sourceFingerprint } from "./fingerprint.js";
import { joinModules } from "./join-modules.js";
import { builtPage } from "./page.js";

/** The script behind a dev dependency's command. */
export function tool(packageName, bin) {
  const folder = join(root, "node_modules", packageName);
  return join(folder, JSON.parse(readFileSync(join(folder, "package.json"), "utf8")).bin[bin]);
}

/** Does nothing if `dist` is current. */
export async function compileLibrary() {
  const stampFile = join(root, "dist", ".stamp");
  const stamp = sourceFingerprint();
  if (endsWith(stampFile, stamp)) return;

  const run = (...args) =>
    execFileSync(process.execPath, [...args, "-p", "tsconfig.build.json"], { cwd: root, stdio: [0, 2, 2] });
  run(tool("typescript", "tsc"));
  run(tool("tsc-alias", "tsc-alias"), "--resolve-full-paths");
  writeFileSync(join(root, "dist", "web", "src", "assets", "built.js"), (await builtPage()).contents);
  await joinModules();
  writeFileSync(stampFile, stamp);
}
