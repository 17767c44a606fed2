import { homedir } from "node:os";
import { join } from "node:path";
import { parse } from "smol-toml";
import type { Client, Reach, Start } from "./client.js";
import { readCodexEvent } from "./codex-events.js";
import { tableSchema, userSettings } from "./user-settings.js";

const KEPT_SETTING =
  /^(model(?!_instructions)\w*|service_tier|analytics|oss_provider|\w+_base_url|forced_\w+|cli_auth_credentials_store)$/;

/** Each acts outside the sandbox, carries something from lane to lane, or waits out an outage for ever. */
const FEATURES_OFF = [
  [
    "apps",
    "plugins",
    "hooks",
    "browser_use",
    "computer_use",
    "image_generation",
    "skill_mcp_dependency_install",
  ],
  ["memories", "multi_agent", "shell_snapshot", "unbounded_connection_retries"],
].flat();

const folder: Client["folder"] = (env) => env.CODEX_HOME || join(env.HOME || homedir(), ".codex");

/** A value on one line, as `-c` needs it and as no TOML library writes a table. */
function inlineToml(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inlineToml).join(",")}]`;
  const table = tableSchema.safeParse(value).data;
  if (!table) return JSON.stringify(value);
  const pairs = Object.entries(table).map(([key, item]) => `${JSON.stringify(key)}=${inlineToml(item)}`);
  return `{${pairs.join(",")}}`;
}

const each = <Value>(keys: readonly string[], value: Value): Record<string, Value> =>
  Object.fromEntries(keys.map((key) => [key, value]));

function permissionsOf({ read, write, hidden, hosts }: Reach): object {
  return {
    filesystem: {
      ":minimal": "read",
      ...each(hidden, "deny"),
      ...each(read, "read"),
      ...each(write, "write"),
    },
    network: { enabled: hosts.length > 0, domains: each(hosts, "allow") },
  };
}

/** Every user of the machine can read arguments, so a provider's token and headers go by the environment. */
function withoutSecrets(provider: unknown, env: NodeJS.ProcessEnv): Record<string, unknown> {
  const { experimental_bearer_token: token, http_headers, ...rest } = tableSchema.parse(provider);
  const variableFor = (value: unknown): string => {
    const name = `LINEAR_INBOX_PROVIDER_${Object.keys(env).length}`;
    env[name] = String(value);
    return name;
  };
  const headers = Object.entries(tableSchema.parse(http_headers ?? {})).map(([name, value]) => [
    name,
    variableFor(value),
  ]);
  if (token) rest.env_key ??= variableFor(token);
  if (headers.length > 0)
    rest.env_http_headers = {
      ...Object.fromEntries(headers),
      ...tableSchema.parse(rest.env_http_headers ?? {}),
    };
  return rest;
}

async function command(start: Start): ReturnType<Client["command"]> {
  const { dir, reach, shared, commandEnv, resume } = start;
  const env = { ...start.env };
  const { model_providers = {}, ...user } = await userSettings(
    join(folder(env), "config.toml"),
    parse,
    KEPT_SETTING,
  );
  const providers = Object.entries(tableSchema.parse(model_providers)).map(
    ([name, one]) => [name, withoutSecrets(one, env)] as const,
  );
  const modelKeys = providers.flatMap(([, { env_key, env_http_headers = {} }]) => [
    env_key,
    ...Object.values(tableSchema.parse(env_http_headers)),
  ]);
  const settings = {
    ...user,
    model_providers: Object.fromEntries(providers),
    approval_policy: "never",
    default_permissions: reach ? "lane" : ":danger-full-access",
    ...(reach && { permissions: { lane: permissionsOf(reach) }, web_search: "disabled" }),
    // Without the proxy, a network that is enabled is open to every host.
    features: { ...each(FEATURES_OFF, false), network_proxy: Boolean(reach?.hosts.length) },
    allow_login_shell: false,
    shell_environment_policy: {
      inherit: "all",
      ignore_default_excludes: true,
      set: commandEnv,
      include_only: [...shared.filter((name) => !modelKeys.includes(name)), ...Object.keys(commandEnv)],
    },
    // Nothing in or above the lane's folder is loaded: no .codex, AGENTS.md or skill.
    projects: { [dir]: { trust_level: "untrusted" } },
    project_root_markers: [],
    project_doc_max_bytes: 0,
    skills: { include_instructions: false },
  };
  const args = [
    ["exec", "--cd", dir, "--json", "--skip-git-repo-check", "--ignore-user-config", "--ignore-rules"],
    ...Object.entries(settings).map(([key, value]) => ["-c", `${key}=${inlineToml(value)}`]),
    start.args,
    resume ? ["resume", resume === "latest" ? "--last" : resume.id] : [],
    "-",
  ];
  // Codex starts through `node`, which a version manager would choose by a file in the lane's folder.
  return { args: args.flat(), env, cwd: start.scratch };
}

export const codex: Client = {
  package: "@openai/codex",
  needs: [],
  runningTotals: ["inputTokens", "outputTokens"],
  folder,
  command,
  read: readCodexEvent,
};
