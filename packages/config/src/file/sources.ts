import { type Condense, checkName, type InboxError } from "@linear-inbox/core";
import { linear } from "@linear-inbox/source-linear";
import type * as z from "zod";
import type { RunCondenser } from "../condenser.js";
import { accountSchema, CONDENSER_FIX } from "../schema/file.js";
import { commandEnv, redact } from "../secrets.js";
import type { Settings } from "../settings.js";
import { isTree, type Tree, valueAt } from "./document.js";
import type { ConfigFile } from "./file.js";
import { fill, soleVariable, type Unset } from "./variables.js";

export const KEY_VARIABLE = "LINEAR_API_KEY";
const APP_FIX = "Copy it from the app's page in Linear's settings.";
const WEBHOOK_FIX = "Copy it from the webhook's page in Linear's settings.";

interface Surroundings {
  file: ConfigFile;
  env: NodeJS.ProcessEnv;
  runCondenser: RunCondenser;
  settings: Settings;
  /** The settings before a reload. */
  previous: Settings | undefined;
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
      const inForce = (): Settings => settings.reloaded.settings ?? settings;
      const env = commandEnv(inForce());
      const command = { argv: exec, cwd: file.folder, env, input, signal };
      return runCondenser(command, (text) => redact(inForce(), text));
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

function variablesOf(section: unknown): Record<string, string> {
  const entries = Object.entries(isTree(section) ? section : {}).map(([key, value]) => [
    key,
    soleVariable(value),
  ]);
  return Object.fromEntries(entries.filter(([, variable]) => variable));
}

/** Only a source that runs is built. One whose settings are unchanged stays the same object. */
export function addSource(name: string, written: unknown, surroundings: Surroundings): void {
  const { file, env, settings, previous } = surroundings;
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
  if (options.apiKey && options.apiKeyFile)
    throw file.error([...path, "api_key_file"], "an API key is given too", "Give only one of the two.");
  const { clientId, clientSecret } = oauth ?? {};
  const app = clientId && clientSecret ? { ...oauth, clientId, clientSecret } : undefined;
  const runs = enabled && Boolean(options.apiKey || options.apiKeyFile || app) && unset.length === 0;
  const problemOf = (entry: Unset): InboxError =>
    file.unsetError(
      entry,
      `Set ${entry.variable} where linear-inbox runs. Cron does not read your shell's profile.`,
    );
  const fingerprint = JSON.stringify(values);
  settings.accounts.set(name, {
    fingerprint,
    keyVariable: soleVariable(valueAt(given, ["api_key"])),
    oauthVariables: variablesOf(valueAt(given, ["oauth"])),
    keyPath: options.apiKeyFile ?? oauth?.tokenDir,
    condenser: runs ? condense?.exec?.[0] : undefined,
    webhookProblem: runs && unsetSecret ? problemOf(unsetSecret) : undefined,
  });

  if (!runs) {
    // If the switch itself is unset, nobody has said that the source is off.
    const unsetSwitch = unset.find(({ path }) => path.at(-1) === "enabled");
    const missing = unsetSwitch ?? unset[0];
    const empty = oauth
      ? file.error([...path, "oauth", clientId ? "client_secret" : "client_id"], "is missing", APP_FIX)
      : file.error([...path, "api_key"], "is empty", "Give a Linear API key, or set api_key_file or oauth.");
    const problem = missing ? problemOf(missing) : empty;
    settings.idleSources.push({ name, problem: enabled || unsetSwitch ? problem : undefined });
    return;
  }
  const secret = webhook?.secret;
  if (webhook && !secret && !unsetSecret)
    throw file.error([...path, "webhook", "secret"], "is missing", WEBHOOK_FIX);
  const source = file.blame(path, () =>
    linear({
      ...options,
      name,
      oauth: app,
      webhook: secret ? { ...webhook, secret } : false,
      condense: isTree(valueAt(filled, ["condense"])) && commandCondenser(condense ?? {}, surroundings, path),
    }),
  );
  const unchanged = previous?.accounts.get(name)?.fingerprint === fingerprint;
  settings.sources.push((unchanged && previous.sources.find((old) => old.name === name)) || source);
}
