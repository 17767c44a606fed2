import { parseName } from "@linear-inbox/core";
import { DEFAULT_CONSUMER, hasConsumer, unknownConsumer } from "@linear-inbox/store";
import { peekAt } from "./database.js";
import { type McpServerEntry, mcpServers } from "./mcp-servers.js";
import { type InboxOptions, resolveSettings } from "./options.js";
import type { Settings } from "./settings.js";

async function requireConsumer({ consumers, database }: Settings, name: string): Promise<void> {
  if (name === DEFAULT_CONSUMER || consumers.has(name)) return;
  if (!(await peekAt(database, (tx) => hasConsumer(tx, name)))) throw unknownConsumer(name);
}

/** All that an agent's MCP config needs: the inbox's own server, started by `argv`, and those for writes. */
export async function clientServers(
  options: InboxOptions,
  [command, ...args]: readonly string[],
  consumer?: string,
): Promise<Record<string, McpServerEntry>> {
  const settings = await resolveSettings(options);
  if (consumer) await requireConsumer(settings, parseName(consumer, "consumer"));
  const { file, sources, idleSources, keyVariables } = settings;
  const enabled = [...sources, ...idleSources.filter(({ problem }) => problem)];
  const variables = file ? enabled.flatMap(({ name }) => keyVariables.get(name) ?? []) : ["LINEAR_API_KEY"];
  const own = {
    command,
    args: file ? [...args, "--config", file] : args,
    env: Object.fromEntries(variables.map((name) => [name, `\${${name}}`])),
  };
  return { "linear-inbox": own, ...mcpServers(settings) };
}
