import {
  type Condense,
  checkAt,
  checkName,
  checkOptions,
  condenseSchema,
  type FilterRules,
  OptionError,
} from "@linear-inbox/core";
import type * as z from "zod";
import { type ClientSettings, type Credential, keyCredential } from "./client/index.js";
import {
  type LinearData,
  readScopeOf,
  resolveTypes,
  type Selection,
  scopedSubjectsOf,
} from "./mapping/index.js";
import { AppCredential } from "./oauth/app-credential.js";
import { type LinearOptions, linearSchema, type oauthSchema, type webhookSchema } from "./options-schema.js";
import { selftestOptions } from "./selftest/mark.js";

export type WebhookSettings = z.infer<typeof webhookSchema>;

/** The options, checked and with their defaults. */
export interface Settings extends ClientSettings, Selection {
  name: string;
  schedule: string;
  /** As the user wrote them. */
  typeNames: readonly string[];
  rules: FilterRules;
  overlapMs: number;
  /** Undefined if there is no audit. */
  auditMs: number | undefined;
  maxGapMs: number;
  batchSize: number;
  condense: Condense<LinearData> | undefined;
  quotaShare: number | undefined;
  mcp: boolean;
  live: boolean;
  isSelftest: boolean;
  webhook: WebhookSettings | undefined;
}

function appOf(
  { tokenDir, ...app }: z.infer<typeof oauthSchema>,
  apiUrl: string,
  types: readonly string[],
): Credential {
  // OAuth itself puts spaces between scopes, and Linear commas.
  const scopes = app.scopes.flatMap((entry) => entry.match(/[^\s,]+/g) ?? []);
  scopes.push(...scopedSubjectsOf(types).map(readScopeOf));
  const tokenUrl = new URL(app.tokenUrl ?? "/oauth/token", apiUrl).href;
  return new AppCredential({ ...app, scopes, tokenUrl }, tokenDir);
}

function credentialOf(
  { apiKey, apiKeyFile, oauth }: z.infer<typeof linearSchema>,
  apiUrl: string,
  types: readonly string[],
): Credential {
  if (apiKey && (apiKeyFile || oauth))
    throw new OptionError(
      [oauth ? "oauth" : "apiKeyFile"],
      "an API key is given too",
      "Give only one of the two.",
    );
  if (apiKeyFile && oauth)
    throw new OptionError(["oauth"], "a key file is given too", "Give only one of the two.");
  if (apiKey) return keyCredential({ apiKey });
  if (apiKeyFile) return keyCredential({ apiKeyFile });
  if (oauth) return appOf(oauth, apiUrl, types);
  throw new OptionError(
    ["apiKey"],
    "no API key is given",
    "Give a Linear API key, the path of a file that holds one, or an app as oauth.",
  );
}

export function readOptions(options: LinearOptions): Settings {
  const data = checkOptions(linearSchema, options ?? {});
  const { includeBots, allowActors, denyActors, allowTeams, denyTeams } = data;
  const condense = typeof data.condense === "function" ? { run: data.condense } : data.condense || undefined;
  checkAt(["condense"], () => checkOptions(condenseSchema.optional(), condense));
  const apiUrl = new URL(data.apiUrl).href;
  const selection = resolveTypes(data.types);
  return {
    name: checkName(data.name, "source", ["name"]),
    credential: credentialOf(data, apiUrl, selection.types),
    apiUrl,
    schedule: data.schedule,
    typeNames: data.types,
    ...selection,
    rules: { includeBots, allowActors, denyActors, allowTeams, denyTeams },
    overlapMs: data.overlap,
    auditMs: data.audit || undefined,
    maxGapMs: data.maxGap === "unlimited" ? Infinity : data.maxGap,
    batchSize: data.batchSize,
    condense,
    timeoutMs: data.timeout,
    quotaShare: data.quotaShare,
    // Linear's server would need the app's token, which an agent is never given.
    mcp: data.mcp && !data.oauth,
    live: data.live,
    isSelftest: selftestOptions.has(options),
    webhook: data.webhook,
  };
}
