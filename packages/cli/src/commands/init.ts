import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { InboxError, messageOf, shellWords } from "@linear-inbox/core";
import { polledDefaultDatabase, repositoryForFile } from "@linear-inbox/host";
import { type Command, Option } from "commander";
import { docsPage } from "../docs-page.js";
import { examples } from "../help.js";
import { ownCommand } from "../own-command.js";
import { globalsOf } from "../session.js";
import { AGENTS, type Agent, STARTER_INSTRUCTIONS, starterConfig } from "../starter-files.js";
import { TOOLS_SNIPPET } from "../tools-snippet.js";

interface Flags {
  agent?: Agent;
  repository?: string;
  force?: boolean;
  tools?: boolean;
}

const MAKE_KEY = "1. Make an API key in Linear, best for a service account, and: export LINEAR_API_KEY=…";

/** Writes none of them if one is in the way. */
function writeFiles(files: Map<string, string>, force: boolean): void {
  const taken = force ? undefined : [...files.keys()].find((path) => existsSync(path));
  if (taken) {
    throw new InboxError("usage", `${taken} exists already`, {
      fix: "Edit it, or add --force to replace it.",
    });
  }
  for (const [path, text] of files) {
    try {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, text, { mode: 0o600 });
    } catch (error) {
      throw new InboxError("storage", `cannot write ${path}: ${messageOf(error)}`, {
        fix: "Choose another place with --config.",
      });
    }
  }
}

function cronLine(config: string): string {
  const sync = shellWords(...ownCommand(), "sync", "--quiet", "--config", config);
  // In a crontab, a bare % ends the command.
  return `*/5 * * * * ${sync.replaceAll("%", "'\\%'")}`;
}

const pollingSteps = (cron: string, flags: string): string[] => [
  MAKE_KEY,
  `2. Check it: linear-inbox doctor${flags}`,
  `3. Poll with \`linear-inbox run${flags}\`, or add this to \`crontab -e\`, with api_key_file in the config:`,
  "",
  cron,
  "",
  "To teach an agent the inbox: linear-inbox init --tools >> TOOLS.md",
];

const agentSteps = (agent: Agent, flags: string): string[] => [
  MAKE_KEY,
  `2. Install \`${agent}\` and sign in to it. Say in agent.md what it is to do.`,
  `3. Check the set-up: linear-inbox doctor${flags}`,
  `4. Start it: linear-inbox run${flags}`,
  '5. In Linear, assign an issue to the key\'s account. Comment to talk to the agent, or say "stop".',
  "",
  "Whoever can assign or comment writes into the agent's prompt. The agent works in a sandbox, and its answer",
  "is posted in Linear. To limit who that is, or to let the agent reach more, read",
  docsPage("agents.md"),
];

export function addInit(program: Command): void {
  program
    .command("init")
    .summary("write a starter config")
    .description("write a starter config with the Linear source on, and print the next steps")
    .addOption(
      new Option("--agent <name>", "also set up this coding agent for each issue, and write its agent.md")
        .choices(AGENTS)
        .conflicts("tools"),
    )
    .option(
      "--repository <url>",
      "with --agent: the git repository to which it pushes a branch for each issue",
    )
    .option("--force", "replace the files that exist")
    .option("--tools", "write nothing; print a snippet for an agent's TOOLS.md")
    .addHelpText(
      "after",
      examples(
        "init --agent claude --repository git@github.com:acme/app.git",
        "init",
        "init --tools >> TOOLS.md",
        "init --config ~/.config/linear-inbox/config.yaml",
      ),
    )
    .action(async ({ agent, repository, force = false, tools }: Flags, command: Command) => {
      const { output, options } = globalsOf(command);
      if (repository !== undefined && !agent)
        throw new InboxError("usage", "--repository needs an agent", {
          fix: "Add --agent claude or --agent codex.",
        });
      const url = repository === undefined ? undefined : repositoryForFile(repository);
      if (tools) return output.result({ tools: TOOLS_SNIPPET }, () => [TOOLS_SNIPPET]);
      const named = typeof options.config === "string" ? options.config : process.env.LINEAR_INBOX_CONFIG;
      const config = resolve(named || "config.yaml");
      const hasOwn = existsSync(resolve(dirname(config), "inbox.db"));
      const inUse = hasOwn ? undefined : await polledDefaultDatabase();
      const instructions = agent && resolve(dirname(config), "agent.md");
      const database = inUse ? JSON.stringify(inUse) : "./inbox.db";
      const files = new Map([[config, starterConfig(database, agent, url)]]);
      if (instructions) files.set(instructions, STARTER_INSTRUCTIONS);
      writeFiles(files, force);
      const cron = cronLine(config);
      const flags = named ? ` --config ${shellWords(config)}` : "";
      await output.result({ config, instructions, cron }, () => [
        `Wrote ${[...files.keys()].join(" and ")}`,
        ...(inUse ? [`The config names the inbox that you have been using: ${inUse}`] : []),
        "",
        ...(agent ? agentSteps(agent, flags) : pollingSteps(cron, flags)),
      ]);
    });
}
