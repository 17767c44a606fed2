// Installs the workspace if it is not current, so that `npm start` and `npm test` work in a fresh clone.
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { endsWith, fingerprint, root } from "./fingerprint.js";

const INSTALL =
  "npx --yes --loglevel=error pnpm@10.34.10 install --frozen-lockfile --prod=false --loglevel=info --config.confirmModulesPurge=false";

const stampFile = join(root, "node_modules", ".setup-stamp");
const stamp = fingerprint(["package.json", "pnpm-lock.yaml", "pnpm-workspace.yaml"]);

if (!endsWith(stampFile, stamp)) {
  // Standard input and output belong to the command that follows.
  const { status } = spawnSync(INSTALL, { cwd: root, shell: true, stdio: ["ignore", 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
  writeFileSync(stampFile, stamp);
}
