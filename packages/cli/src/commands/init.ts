import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { InboxError, messageOf } from "@linear-inbox/core";
import { polledDefaultDatabase } from "@linear-inbox/host";
import type { Command } from "commander";
import { examples } from "../help.js";
import { globalsOf } from "../session.js";
import { ownCommand, shellWords } from "../shell-words.js";
import { TOOLS_SNIPPET } from "../tools-snippet.js";

const starter = (
  database: string,
): string => `# yaml-language-server: $schema=${import.meta.resolve("linear-inbox/config.schema.json")}
# linear-inbox. Every key is described in docs/config.md; \`linear-inbox doctor\` checks this file.
database: ${database}

sync:
  linear:
    enabled: true
    # Use a service account's key: what the key's owner does in Linear never notifies them.
    # Cron does not read your shell's profile. There, put \`api_key_file: ./linear.key\` in place of this line.
    api_key: \${LINEAR_API_KEY}
    # Recommended: \`run\` then hears within seconds, on at most a quarter of the key's quota. Cron ignores it.
    schedule: adaptive
    types: [assigned, mentioned, comments]

# To start an agent for new records (docs/wakes.md):
# consumers:
#   coder:
#     wake: { exec: [my-agent], input: prompt }
`;

function writeConfig(path: string, force: boolean, inUse: string | undefined): void {
  if (!force && existsSync(path)) {
    throw new InboxError("usage", `${path} exists already`, {
      fix: "Edit it, or add --force to replace it.",
    });
  }
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, starter(inUse ? JSON.stringify(inUse) : "./inbox.db"), { mode: 0o600 });
  } catch (error) {
    throw new InboxError("storage", `cannot write ${path}: ${messageOf(error)}`, {
      fix: "Choose another place with --config.",
    });
  }
}

export function addInit(program: Command): void {
  program
    .command("init")
    .description("write a starter config with the Linear source on, and print a cron line")
    .option("--force", "replace a config that exists")
    .option("--tools", "write nothing; print a snippet for an agent's TOOLS.md")
    .addHelpText(
      "after",
      examples("init", "init --tools >> TOOLS.md", "init --config ~/.config/linear-inbox/config.yaml"),
    )
    .action(async ({ force = false, tools }: { force?: boolean; tools?: boolean }, command: Command) => {
      const { output, options } = globalsOf(command);
      if (tools) return output.result({ tools: TOOLS_SNIPPET }, () => [TOOLS_SNIPPET]);
      const named = typeof options.config === "string" ? options.config : process.env.LINEAR_INBOX_CONFIG;
      const config = resolve(named || "config.yaml");
      const hasOwn = existsSync(resolve(dirname(config), "inbox.db"));
      const inUse = hasOwn ? undefined : await polledDefaultDatabase();
      writeConfig(config, force, inUse);
      // In a crontab, a bare % ends the command.
      const sync = shellWords(...ownCommand(), "sync", "--quiet", "--config", config).replaceAll(
        "%",
        "'\\%'",
      );
      const cron = `*/5 * * * * ${sync}`;
      await output.result({ config, cron }, () => [
        `Wrote ${config}`,
        ...(inUse ? [`It names the inbox that you have been using: ${inUse}`] : []),
        "",
        "1. Make an API key in Linear, best for a service account, and: export LINEAR_API_KEY=…",
        "2. Check it: linear-inbox doctor",
        "3. Poll with `linear-inbox run`, or add this to `crontab -e`, with api_key_file in the config:",
        "",
        cron,
        "",
        "To teach an agent the inbox: linear-inbox init --tools >> TOOLS.md",
      ]);
    });
}
