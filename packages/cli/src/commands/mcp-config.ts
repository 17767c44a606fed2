import { InboxError } from "@linear-inbox/core";
import { clientServers, type McpServerEntry } from "@linear-inbox/host";
import { Argument, type Command } from "commander";
import { codexConfig } from "../codex-config.js";
import { examples } from "../help.js";
import { ownCommand } from "../own-command.js";
import { globalsOf } from "../session.js";

interface Flags {
  consumer?: string;
  sync: boolean;
  only?: string;
  unattended?: boolean;
}

const NO_LINEAR = "Linear's own server needs the source enabled, mcp: true and a key, not oauth.";

function pick(servers: Record<string, McpServerEntry>, name: string): Record<string, McpServerEntry> {
  const entry = Object.entries(servers).find(([key]) => key === name);
  if (entry) return Object.fromEntries([entry]);
  throw new InboxError("usage", `there is no MCP server "${name}"`, {
    fix: `Use one of: ${Object.keys(servers).join(", ")}.${name === "linear" ? ` ${NO_LINEAR}` : ""}`,
  });
}

export function addMcpConfig(program: Command): void {
  program
    .command("mcp-config")
    .summary("print the config for an MCP client")
    .description("print an MCP client's config for this inbox and for Linear's own server; it holds no key")
    .addArgument(new Argument("<client>").choices(["claude", "codex", "json"]))
    .option("--consumer <name>", "the consumer that this client is")
    .option(
      "--no-sync",
      "leave polling, and command and HTTP wakes, to `run` or cron; it still routes and marks read",
    )
    .option("--only <server>", "only this server, such as linear for an agent that a wake starts")
    .option(
      "--unattended",
      "for `codex exec`, where nobody can be asked: approve the inbox's tools that write, but not Linear's",
    )
    .addHelpText(
      "after",
      examples("mcp-config claude > .mcp.json", "mcp-config codex --unattended >> ~/.codex/config.toml"),
    )
    .action(async (client: string, { consumer, sync, only, unattended = false }: Flags, command: Command) => {
      if (unattended && client !== "codex") {
        throw new InboxError("usage", "--unattended is only for codex", {
          fix: "Leave it out. Claude Code approves the tools with --allowedTools mcp__linear-inbox.",
        });
      }
      const { output, options } = globalsOf(command);
      const flags = [
        ...(sync ? ["--sync"] : []),
        // A whole wake that the host ignores would count as delivered.
        ...(client === "claude" ? ["--channel", "nudge"] : ["--no-channel"]),
        ...(consumer ? ["--consumer", consumer] : []),
      ];
      const all = await clientServers(options, [...ownCommand(), "mcp", ...flags], consumer);
      const mcpServers = only === undefined ? all : pick(all, only);
      if (only === undefined && Object.keys(all).length === 1) output.logger.warn(NO_LINEAR);
      const toml = client === "codex" ? await codexConfig(mcpServers, unattended) : undefined;
      await output.result({ mcpServers, toml }, () => [toml ?? JSON.stringify({ mcpServers }, null, 2)]);
    });
}
