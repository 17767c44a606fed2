import { mkdir, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { shellWords } from "@linear-inbox/core";
import { readClaudeEvent } from "./claude-events.js";
import type { Client, Reach, Start } from "./client.js";
import { isWithin } from "./paths.js";
import { tableSchema, userSettings } from "./user-settings.js";

const SIGN_IN_COMMAND = /^(apiKeyHelper|awsAuthRefresh|awsCredentialExport|gcpAuthRefresh)$/;
const MODEL_SETTING = /^(env|model\w*|\w+Models?|effortLevel|alwaysThinkingEnabled|forceLogin\w+)$/;
const KEPT_SETTING = new RegExp(`${SIGN_IN_COMMAND.source}|${MODEL_SETTING.source}`);

const FLAGS = [
  ["--print", "--output-format", "stream-json", "--verbose"],
  // No settings file applies but ours, and the file tools stay in the working folders.
  "--restricted",
  // No CLAUDE.md, skill, hook, plugin or MCP server is loaded.
  ["--safe-mode", "--strict-mcp-config"],
  ["--tools", "Bash,Read,Edit,Write,Glob,Grep,NotebookEdit"],
  ["--permission-mode", "acceptEdits", "--allowedTools", "Bash"],
].flat();

const folder: Client["folder"] = (env) => env.CLAUDE_CONFIG_DIR || join(env.HOME || homedir(), ".claude");

function sandboxOf({ read, write, hidden, hosts }: Reach, withheld: string[]): object {
  return {
    enabled: true,
    failIfUnavailable: true,
    allowUnsandboxedCommands: false,
    autoAllowBashIfSandboxed: true,
    filesystem: { denyRead: ["/", ...hidden], allowRead: [...read, ...write], allowWrite: write },
    network: { allowedDomains: hosts, strictAllowlist: true },
    credentials: { envVars: withheld.map((name) => ({ name, mode: "deny" })) },
  };
}

/** The file tools know no exceptions within a folder, so one that holds something hidden is left to the shell. */
function fileToolFolders({ reach, temp }: Start): string[] {
  if (!reach) return [temp];
  return reach.write.filter((path) => !reach.hidden.some((hidden) => isWithin(hidden, path)));
}

async function command(start: Start): ReturnType<Client["command"]> {
  const { scratch, temp, reach, shared, commandEnv, resume } = start;
  const { env: userEnv, ...user } = await userSettings(
    join(folder(start.env), "settings.json"),
    JSON.parse,
    KEPT_SETTING,
  );
  for (const [key, value] of Object.entries(user)) {
    // These run outside the sandbox, so not in a folder that the agent writes.
    if (SIGN_IN_COMMAND.test(key)) user[key] = `cd || exit; ${value}`;
  }
  const added = Object.entries(tableSchema.safeParse(userEnv).data ?? {}).filter(
    ([name]) => !shared.includes(name),
  );
  const env = { ...start.env, ...Object.fromEntries(added.map(([name, value]) => [name, String(value)])) };
  const withheld = Object.keys(env).filter((name) => !shared.includes(name));

  const [settings, prelude] = [join(scratch, "settings.json"), join(scratch, "prelude.sh")];
  // Commands reach `hosts` through sockets that the client makes in its own temporary folder.
  const sockets = join(scratch, "s");
  await mkdir(sockets);
  const sandbox = reach
    ? sandboxOf({ ...reach, read: [...reach.read, sockets] }, withheld)
    : { enabled: false };
  await writeFile(settings, JSON.stringify({ ...user, sandbox, includeGitInstructions: false }));
  const lines = [
    ...(reach ? [] : withheld.map((name) => `unset ${shellWords(name)}`)),
    ...Object.entries(commandEnv).map(([name, value]) => `export ${name}=${shellWords(value)}`),
  ];
  await writeFile(prelude, lines.join("\n"));
  return {
    args: [
      ...FLAGS,
      ...["--settings", settings, "--add-dir", ...fileToolFolders(start)],
      ...(resume === "latest" ? ["--continue"] : resume ? ["--resume", resume.id] : []),
      ...start.args,
    ],
    env: { ...env, TMPDIR: sockets, CLAUDE_CODE_TMPDIR: temp, CLAUDE_ENV_FILE: prelude },
    cwd: start.dir,
  };
}

export const claude: Client = {
  package: "@anthropic-ai/claude-code",
  needs: ["socat"],
  runningTotals: ["costUsd"],
  folder,
  command,
  read: readClaudeEvent,
};
