import { type Condense, checkName, type InboxError, type Source } from "@linear-inbox/core";
import { linear } from "@linear-inbox/source-linear";
import type * as z from "zod";
import type { RunCondenser } from "../condenser.js";
import { accountSchema, CONDENSER_FIX } from "../schema/file.js";
import { commandEnv, redact } from "../secrets.js";
import type { IdleSource, Settings } from "../settings.js";
import { isTree, type Tree, valueAt } from "./document.js";
import type { ConfigFile } from "./file.js";
import { fill, soleVariable, type Unset } from "./variables.js";

export const KEY_VARIABLE = "LINEAR_API_KEY";

interface Surroundings {
  file: ConfigFile;
  env: NodeJS.ProcessEnv;
  runCondenser: RunCondenser;
  /** The settings in force when it is called. */
  settings(): Settings;
}

function commandCondenser(
  { exec, minLength, timeout }: NonNullable<z.output<typeof accountSchema>["condense"]>,
  { file, settings, runCondenser }: Surroundings,
  path: string[],
): Condense {
  if (!exec) throw file.error([...path, "condense"], "names no command", CONDENSER_FIX);
  return {
    minLength,
    timeout,
    run(input, { signal }) {
      const env = commandEnv(settings());
      const command = { argv: exec, cwd: file.folder, env, input, signal };
      return runCondenser(command, (text) => redact(settings(), text));
    },
  };
}

const CREDENTIAL_KEYS = ["api_key", "api_key_file", "oauth"];

/** The local file's way of signing in replaces the base's. With none, the key is in the usual variable. */
function withOneCredential(written: Tree, file: ConfigFile, path: string[]): Tree {
  const { oauth } = written;
  const hasApp = isTree(oauth) && Object.keys(oauth).length > 0;
  const ways = CREDENTIAL_KEYS.filter((key) => (key === "oauth" ? hasApp : written[key] !== undefined));
  const local = ways.filter((key) => file.isLocal([...path, key]));
  const kept = local.length > 0 ? local : ways;
  if (kept.length === 0) return { ...written, api_key: `\${${KEY_VARIABLE}}` };
  if (kept.length > 1 && kept.includes("oauth"))
    throw file.error([...path, "oauth"], `${kept[0]} is given too`, "Give only one of the two.");
  return Object.fromEntries(
    Object.entries(written).filter(([key]) => kept.includes(key) || !ways.includes(key)),
  );
}

function variablesOf(section: unknown): Record<string, string> | undefined {
  if (!isTree(section)) return undefined;
  const entries = Object.entries(section).map(([key, value]) => [key, soleVariable(value)]);
  return Object.fromEntries(entries.filter(([, variable]) => variable));
}

export interface SourceEntry {
  /** Undefined if it does not run. */
  source: Source | undefined;
  idle: IdleSource | undefined;
  /** Equal for equal settings, so that a reload leaves an unchanged source running. */
  fingerprint: string;
  keyVariable: string | undefined;
  oauthVariables: Record<string, string> | undefined;
  keyPath: string | undefined;
  condenser: string | undefined;
  webhookProblem: InboxError | undefined;
}

export function readSource(name: string, written: unknown, surroundings: Surroundings): SourceEntry {
  const { file, env } = surroundings;
  const path = ["sync", name];
  file.blame(path, () => checkName(name, "source", []));
  const section = written ?? {};
  const given = isTree(section) ? withOneCredential(section, file, path) : section;
  const allUnset: Unset[] = [];
  const filled = fill(given, env, allUnset, path);
  // Only the webhook needs its secret, which a woken command does not inherit.
  const isSecret = ({ path }: Unset): boolean => path.slice(2).join(".") === "webhook.secret";
  const unsetSecret = allUnset.find(isSecret);
  const unset = allUnset.filter((entry) => !isSecret(entry));

  if (isTree(filled)) filled.api_url ??= env.LINEAR_API_URL || undefined;
  const values = file.read(accountSchema, filled, path);
  const { enabled, condense, webhook, oauth, ...options } = values;
  const hasKey = Boolean(options.apiKey || options.apiKeyFile || (oauth?.clientId && oauth.clientSecret));
  const runs = enabled && hasKey && unset.length === 0;
  const condenses = runs && isTree(valueAt(filled, ["condense"]));
  // A source that does not run is built all the same, to check its values.
  const source = file.blame(path, () =>
    linear({
      ...options,
      name,
      apiKey: hasKey || oauth ? options.apiKey : "unset",
      oauth: oauth && {
        ...oauth,
        clientId: oauth.clientId || "unset",
        clientSecret: oauth.clientSecret || "unset",
      },
      webhook: webhook && !unsetSecret && { ...webhook, secret: webhook.secret ?? (runs ? "" : "unset") },
      condense: condenses && commandCondenser(condense ?? {}, surroundings, path),
    }),
  );

  // If the switch itself is unset, nobody has said that the source is off.
  const unsetSwitch = unset.find(({ path }) => path.at(-1) === "enabled");
  const missing = unsetSwitch ?? unset[0];
  const problemOf = (entry: Unset): InboxError =>
    file.unsetError(
      entry,
      `Set ${entry.variable} where linear-inbox runs. Cron does not read your shell's profile.`,
    );
  const empty = oauth
    ? file.error(
        [...path, "oauth", oauth.clientId ? "client_secret" : "client_id"],
        "is missing",
        "Copy it from the app's page in Linear's settings.",
      )
    : file.error([...path, "api_key"], "is empty", "Give a Linear API key, or set api_key_file or oauth.");
  const problem = missing ? problemOf(missing) : empty;
  return {
    source: runs ? source : undefined,
    idle: runs ? undefined : { name, problem: enabled || unsetSwitch ? problem : undefined },
    fingerprint: JSON.stringify(values),
    keyPath: options.apiKeyFile ?? oauth?.tokenDir,
    condenser: condense?.exec?.[0],
    webhookProblem: unsetSecret && problemOf(unsetSecret),
    keyVariable: isTree(given) ? soleVariable(given.api_key) : undefined,
    oauthVariables: variablesOf(valueAt(given, ["oauth"])),
  };
}
