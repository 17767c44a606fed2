import { type McpServerEntry, mcpServers } from "./mcp-servers.js";
import { type InboxOptions, resolveSettings } from "./options.js";

/** All that an agent's MCP config needs: the inbox's own server, started by `argv`, and those for writes. */
export async function clientServers(
  options: InboxOptions,
  [command, ...args]: readonly string[],
): Promise<Record<string, McpServerEntry>> {
  const settings = await resolveSettings(options);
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
