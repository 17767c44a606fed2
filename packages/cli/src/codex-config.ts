import type { McpServerEntry } from "@linear-inbox/host";

/** Codex fills no `${VAR}`, so the values that are one are split off, to go under keys that name variables. */
function split(values: Record<string, string> = {}): {
  literal: [string, string][];
  named: [string, string][];
} {
  const entries = Object.entries(values).map(([key, value]) => ({
    key,
    value,
    name: /^\$\{(\w+)\}$/.exec(value)?.[1],
  }));
  return {
    literal: entries.flatMap(({ key, value, name }) => (name ? [] : [[key, value]])),
    named: entries.flatMap(({ key, name }) => (name ? [[key, name]] : [])),
  };
}

function unlessEmpty(entries: [string, string][]): Record<string, string> | undefined {
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

function tableOf({ type: _, headers = {}, env, ...rest }: McpServerEntry): Record<string, unknown> {
  const bearerOf = ([key, value]: [string, string]): string | undefined =>
    key.toLowerCase() === "authorization" ? /^Bearer \$\{(\w+)\}$/.exec(value)?.[1] : undefined;
  const sent = split(Object.fromEntries(Object.entries(headers).filter((header) => !bearerOf(header))));
  const passed = split(env);
  return {
    ...rest,
    env_vars: passed.named.length > 0 ? passed.named.map(([, name]) => name) : undefined,
    bearer_token_env_var: Object.entries(headers).map(bearerOf).find(Boolean),
    env: unlessEmpty(passed.literal),
    http_headers: unlessEmpty(sent.literal),
    env_http_headers: unlessEmpty(sent.named),
  };
}

/** Codex ends a call after `tool_timeout_sec`, and cancels one that needs an approval when nobody can give it. */
async function inboxKeys(unattended: boolean): Promise<Record<string, unknown>> {
  const { MAX_WAIT_SECONDS, WRITING_TOOLS } = await import("@linear-inbox/mcp");
  const approved = WRITING_TOOLS.map((name) => [name, { approval_mode: "approve" }]);
  return {
    tool_timeout_sec: MAX_WAIT_SECONDS + 60,
    // Unless the server is required, Codex begins without its tools when it is slow to start.
    ...(unattended && { required: true, tools: Object.fromEntries(approved) }),
  };
}

/** The servers as part of Codex's `config.toml`. */
export async function codexConfig(
  servers: Record<string, McpServerEntry>,
  unattended: boolean,
): Promise<string> {
  const { stringify } = await import("smol-toml");
  const own = await inboxKeys(unattended);
  const tables = Object.entries(servers).map(([name, entry]) => [
    name,
    { ...tableOf(entry), ...(name === "linear-inbox" && own) },
  ]);
  return stringify({ mcp_servers: Object.fromEntries(tables) }).trimEnd();
}
