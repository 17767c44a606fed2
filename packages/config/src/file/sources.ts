import { type Condense, type InboxError, parseName, parseSchedule, type Source } from "@linear-inbox/core";
import { linear } from "@linear-inbox/source-linear";
import type * as z from "zod";
import type { RunCondenser } from "../condenser.js";
import { commandEnv, redact } from "../secrets.js";
import type { IdleSource, Settings } from "../settings.js";
import { isTree } from "./document.js";
import type { ConfigFile } from "./file.js";
import { argv, duration, flag, list, number, section, switchable, text, word } from "./values.js";
import { fill, soleVariable, type Unset } from "./variables.js";

export const KEY_VARIABLE = "LINEAR_API_KEY";

const condenseSchema = section(
  { exec: argv, min_length: number(0, 10_000_000), timeout: duration },
  "sync.linear.condense",
);

const webhookSchema = section(
  {
    secret: text,
    port: number(0, 65_535),
    host: text,
    path: text,
    comments: word(["notified", "all"]),
  },
  "sync.linear.webhook",
);
const WEBHOOK_PORT = 8787;

const sourceSchema = section(
  {
    enabled: flag,
    schedule: text,
    api_key: text,
    api_key_file: text,
    api_url: text,
    types: list,
    include_bots: flag,
    allow_actors: list,
    deny_actors: list,
    allow_teams: list,
    deny_teams: list,
    overlap: duration,
    max_gap: text,
    batch_size: number(1, 5000),
    timeout: duration,
    condense: switchable(condenseSchema),
    mcp: flag,
    quota_share: number(0.001, 1, { whole: false }),
    live: flag,
    webhook: switchable(webhookSchema),
  },
  "sync.linear",
);

interface Surroundings {
  file: ConfigFile;
  env: NodeJS.ProcessEnv;
  runCondenser: RunCondenser;
  /** The settings in force when it is called. */
  settings(): Settings;
}

function commandCondenser(
  { exec, min_length, timeout }: z.infer<typeof condenseSchema>,
  { file, settings, runCondenser }: Surroundings,
  path: string[],
): Condense {
  if (!exec) throw file.error([...path, "condense"], "names no command", "Add exec: [program, argument, …].");
  return {
    minLength: min_length,
    timeout,
    run(input, { signal }) {
      const env = commandEnv(settings());
      const command = { argv: exec, cwd: file.folder, env, input, signal };
      return runCondenser(command, (text) => redact(settings(), text));
    },
  };
}

export interface SourceEntry {
  /** Undefined if it does not run. */
  source: Source | undefined;
  idle: IdleSource | undefined;
  /** Equal for equal settings, so that a reload leaves an unchanged source running. */
  fingerprint: string;
  keyVariable: string | undefined;
  condenser: string | undefined;
  webhookProblem: InboxError | undefined;
}

export function readSource(name: string, written: unknown, surroundings: Surroundings): SourceEntry {
  const { file, env } = surroundings;
  const path = ["sync", name];
  file.within(path, () => parseName(name, "source"));
  const given = isTree(written) ? { ...written } : (written ?? {});
  // The local file's way of giving the key replaces the other.
  const [byValue, byFile] = ["api_key", "api_key_file"].map((key) => file.isLocal([...path, key]));
  if (isTree(given) && byValue !== byFile) delete given[byValue ? "api_key_file" : "api_key"];
  if (isTree(given) && given.api_key_file === undefined) given.api_key ??= `\${${KEY_VARIABLE}}`;
  const allUnset: Unset[] = [];
  const values = file.parse(sourceSchema, fill(given, env, allUnset, path), path);
  // Only the webhook needs its secret, which a woken command does not inherit.
  const isSecret = ({ path }: Unset): boolean => path.slice(2).join(".") === "webhook.secret";
  const unsetSecret = allUnset.find(isSecret);
  const unset = allUnset.filter((entry) => !isSecret(entry));

  const hasKey = Boolean(values.api_key || values.api_key_file);
  const runs = values.enabled === true && hasKey && unset.length === 0;
  const webhook = Object.keys(values.webhook ?? {}).length > 0 ? values.webhook : undefined;
  // A source that does not run is built all the same, to check its values.
  const source = file.within(path, () => {
    if (values.schedule !== undefined) parseSchedule(values.schedule);
    return linear({
      name,
      apiKey: hasKey ? values.api_key : "unset",
      apiKeyFile: values.api_key_file ? file.resolve(values.api_key_file) : undefined,
      apiUrl: values.api_url ?? (env.LINEAR_API_URL || undefined),
      schedule: values.schedule,
      types: values.types,
      includeBots: values.include_bots,
      allowActors: values.allow_actors,
      denyActors: values.deny_actors,
      allowTeams: values.allow_teams,
      denyTeams: values.deny_teams,
      overlap: values.overlap,
      maxGap: values.max_gap?.toLowerCase(),
      batchSize: values.batch_size,
      timeout: values.timeout,
      mcp: values.mcp,
      quotaShare: values.quota_share,
      live: values.live,
      webhook: unsetSecret
        ? undefined
        : webhook && {
            ...webhook,
            port: webhook.port ?? WEBHOOK_PORT,
            secret: webhook.secret ?? (runs ? "" : "unset"),
          },
      condense: runs && values.condense && commandCondenser(values.condense, surroundings, path),
    });
  });

  // If the switch itself is unset, nobody has said that the source is off.
  const unsetSwitch = unset.find(({ path }) => path.at(-1) === "enabled");
  const missing = unsetSwitch ?? unset[0];
  const problemOf = (entry: Unset): InboxError =>
    file.unsetError(
      entry,
      `Set ${entry.variable} where linear-inbox runs. Cron does not read your shell's profile.`,
    );
  const problem = missing
    ? problemOf(missing)
    : file.error([...path, "api_key"], "is empty", "Give a Linear API key, or set api_key_file.");
  return {
    source: runs ? source : undefined,
    idle: runs ? undefined : { name, problem: values.enabled || unsetSwitch ? problem : undefined },
    fingerprint: JSON.stringify(values),
    condenser: values.condense?.exec?.[0],
    webhookProblem: unsetSecret && problemOf(unsetSecret),
    keyVariable: isTree(given) ? soleVariable(given.api_key) : undefined,
  };
}
