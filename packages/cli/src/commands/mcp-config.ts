import { clientServers } from "@linear-inbox/host";
import { Argument, type Command } from "commander";
import { codexConfig } from "../codex-config.js";
import { examples } from "../help.js";
import { globalsOf } from "../session.js";
import { ownCommand } from "../shell-words.js";

export function addMcpConfig(program: Command): void {
  program
    .command("mcp-config")
    .description("print an MCP client's config for this inbox and for Linear's own server; it holds no key")
    .addArgument(new Argument("<client>").choices(["claude", "codex", "json"]))
    .option("--consumer <name>", "the consumer that this client is")
    .addHelpText(
      "after",
      examples("mcp-config claude > .mcp.json", "mcp-config codex >> ~/.codex/config.toml"),
    )
    .action(async (client: string, { consumer }: { consumer?: string }, command: Command) => {
      const { output, options } = globalsOf(command);
      // A push that the host ignores would count as delivered.
      const flags = [
        ...(client === "claude" ? [] : ["--no-channel"]),
        ...(consumer ? ["--consumer", consumer] : []),
      ];
      const mcpServers = await clientServers(options, [...ownCommand(), "mcp", "--sync", ...flags]);
      if (Object.keys(mcpServers).length === 1) {
        output.logger.info(
          "Linear's own server is left out: it needs the source enabled, mcp: true and a key.",
        );
      }
      const toml = client === "codex" ? await codexConfig(mcpServers) : undefined;
      await output.result({ mcpServers, toml }, () => [toml ?? JSON.stringify({ mcpServers }, null, 2)]);
    });
}
