// Runs test/agents with the real Claude Code and Codex, on a scripted model and the simulator. Needs Linux, `unshare` and `ip`.
//   npm run check:agents -- [--folder DIR] [--install-only] [-t NAME]
// The clients, about 700 MB, go in a temporary folder. With --folder they are kept, and installed only once.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { endsWith, root } from "./fingerprint.js";

const CLIENTS = ["@anthropic-ai/claude-code@2.1.358", "@openai/codex@0.177.3"];
const SYSTEM_PATH = ["/usr/local/bin", "/usr/bin", "/bin", "/usr/sbin", "/sbin"];

function run(program, args, options) {
  const { status, error } = spawnSync(program, args, { stdio: "inherit", ...options });
  if (status !== 0) throw new Error(`${program} failed: ${error?.message ?? `exit ${status}`}`);
}

function install(folder) {
  const stamp = join(folder, ".installed");
  if (endsWith(stamp, CLIENTS.join())) return;
  mkdirSync(folder, { recursive: true });
  run("npm", ["install", "--prefix", folder, "--no-audit", "--no-fund", "--loglevel=error", ...CLIENTS], {
    cwd: folder,
  });
  writeFileSync(stamp, CLIENTS.join());
}

/** The clients find no credential, and can reach only the test's own servers. */
function check(folder, name) {
  const vitest = [
    process.execPath,
    "node_modules/vitest/vitest.mjs",
    "run",
    "--config",
    "test/agents/vitest.config.js",
  ];
  const isolated = ["-rn", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"];
  const PATH = [join(folder, "node_modules/.bin"), dirname(process.execPath), ...SYSTEM_PATH].join(delimiter);
  run("unshare", [...isolated, ...vitest, ...(name ? ["-t", name] : [])], {
    cwd: root,
    env: { PATH, HOME: folder, NO_COLOR: "1" },
  });
}

const { values } = parseArgs({
  options: {
    folder: { type: "string" },
    "install-only": { type: "boolean" },
    test: { type: "string", short: "t" },
  },
});
const folder = values.folder ? resolve(values.folder) : mkdtempSync(join(tmpdir(), "linear-inbox-agents-"));
try {
  install(folder);
  if (!values["install-only"]) check(folder, values.test);
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
} finally {
  if (!values.folder) rmSync(folder, { recursive: true, force: true });
}
