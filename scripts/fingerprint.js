import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

function filesUnder(path) {
  if (!existsSync(join(root, path))) return [];
  if (!statSync(join(root, path)).isDirectory()) return [path];
  return readdirSync(join(root, path))
    .sort()
    .flatMap((name) => filesUnder(`${path}/${name}`));
}

/** A hash of these files and folders. It goes by content, since a checkout changes modification times. */
export function fingerprint(paths) {
  const hash = createHash("sha256");
  for (const file of paths.flatMap(filesUnder)) {
    hash.update(`\0${file}\0`).update(readFileSync(join(root, file)));
  }
  return hash.digest("hex");
}

/** Changes with anything that `dist` is made from. */
export function sourceFingerprint() {
  const sources = readdirSync(join(root, "packages")).map((name) => `packages/${name}/src`);
  const settings = ["package.json", "pnpm-lock.yaml", "tsconfig.json", "tsconfig.build.json"];
  return fingerprint([...sources.sort(), ...settings, "scripts"]);
}

export function endsWith(file, stamp) {
  return existsSync(file) && readFileSync(file, "utf8").endsWith(stamp);
}
