import type { Settings } from "./settings.js";

/** An entry of an MCP client's config, in the form of Claude Code's `.mcp.json`. */
export type McpServerEntry = {
  type?: string | undefined;
  url?: string | undefined;
  headers?: Record<string, string> | undefined;
  command?: string | undefined;
  args?: string[] | undefined;
  env?: Record<string, string> | undefined;
};

/** The variable that holds a source's key, or that should. */
function keyVariableOf({ accounts }: Settings, source: string): string {
  const label = source.split(":").slice(1).join("_").replace(/\W/g, "_").toUpperCase();
  return accounts.get(source)?.keyVariable ?? `LINEAR_API_KEY${label && `_${label}`}`;
}

function clientSecretVariable({ accounts }: Settings, word: string): string | undefined {
  const names = [...accounts.values()].flatMap(({ oauthVariables }) => oauthVariables.client_secret ?? []);
  return names.find((name) => process.env[name] === word);
}

function withoutKeys(settings: Settings, entry: McpServerEntry): McpServerEntry {
  const hide = (_key: string, value: unknown): unknown =>
    typeof value === "string"
      ? value.replace(/[^\s=:"']+/g, (word) => {
          const owner = settings.sources.find((source) => source.holdsSecret?.(word));
          const isKey = owner !== undefined || /lin_(api|oauth)_\w/.test(word);
          const variable =
            clientSecretVariable(settings, word) ?? (isKey && keyVariableOf(settings, owner?.name ?? ""));
          return variable ? `\${${variable}}` : word;
        })
      : value;
  return JSON.parse(JSON.stringify(entry), hide);
}

/** The servers that an agent should have for writes. The user's own entry wins. No entry holds a key. */
export function mcpServers(settings: Settings): Record<string, McpServerEntry> {
  const builtIn = settings.sources.flatMap(({ name, mcpServer }): [string, McpServerEntry][] => {
    const headers = { Authorization: `Bearer \${${keyVariableOf(settings, name)}}` };
    return mcpServer ? [[mcpServer.name, { type: "http", url: mcpServer.url, headers }]] : [];
  });
  const own = Object.entries(settings.mcpServers).map(([name, entry]) => [
    name,
    withoutKeys(settings, entry),
  ]);
  return Object.fromEntries([...builtIn, ...own]);
}

/** All that an agent's MCP config needs: the inbox's own server, started by `argv`, and those for writes. */
export function clientMcpServers(
  settings: Settings,
  [command, ...args]: readonly string[],
): Record<string, McpServerEntry> {
  const { file, sources, idleSources, accounts } = settings;
  const enabled = [...sources, ...idleSources.filter(({ problem }) => problem)];
  const variablesOf = ({ name }: { name: string }): string | string[] =>
    accounts.get(name)?.keyVariable ?? Object.values(accounts.get(name)?.oauthVariables ?? {});
  const variables = file ? enabled.flatMap(variablesOf) : ["LINEAR_API_KEY"];
  const own = {
    command,
    args: file ? [...args, "--config", file] : args,
    env: Object.fromEntries(variables.map((name) => [name, `\${${name}}`])),
  };
  return { "linear-inbox": own, ...mcpServers(settings) };
}
