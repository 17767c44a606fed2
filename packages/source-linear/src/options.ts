import {
  type Condense,
  DEFAULT_SCHEDULE,
  type Duration,
  type FilterRules,
  InboxError,
  nearMiss,
  parseDuration,
  parseName,
  SECOND,
} from "@linear-inbox/core";
import * as z from "zod";
import type { ApiKey, ClientSettings, Credential } from "./client/index.js";
import { DEFAULT_TYPES, type LinearData, resolveTypes } from "./mapping/index.js";

export interface LinearOptions extends FilterRules {
  /** Default `linear`. Name further accounts `linear:<label>`. */
  name?: string;
  /** A personal key, or an OAuth token. A function is called on each run. */
  apiKey?: ApiKey;
  /** A file that holds the key, read on each run. */
  apiKeyFile?: string;
  /** Default: Linear's. Plain `http` is allowed only on loopback. */
  apiUrl?: string;
  /** A cron expression, an interval such as `10s`, or `adaptive`. Default: every five minutes. */
  schedule?: string;
  /** Default: `assigned`, `mentioned` and `comments`. */
  types?: readonly string[];
  /** How late a notification may become visible and still be found. Default 2m, at least 1s. */
  overlap?: Duration;
  /** How far back to report after more than a day without a poll, or `unlimited`. Default 25h. */
  maxGap?: Duration;
  /** The most records in one transaction. Default 50. */
  batchSize?: number;
  /** Shortens long content before it is stored. */
  condense?: Condense<LinearData> | Condense<LinearData>["run"] | false;
  /** For each request. Default 30s. */
  timeout?: Duration;
  /** The part of each hourly quota that adaptive and prompted polls may spend. Default 0.25. */
  quotaShare?: number;
  /** Offer Linear's own MCP server for writes. Default true. */
  mcp?: boolean;
  /** Hold Linear's subscription socket, and poll as soon as it tells of a notification. Default false. */
  live?: boolean;
  /** Take deliveries from a Linear webhook. */
  webhook?: {
    /** The webhook's signing secret. */
    secret: string;
    /** Where `run` listens; 0 for any free port. Without it, mount the handler in your own server. */
    port?: number;
    /** Default `127.0.0.1`. */
    host?: string;
    /** Default `/hooks/linear`. */
    path?: string;
    /** With `all`, every comment on an issue or a project update is stored. Default `notified`. */
    comments?: "notified" | "all";
  };
}

export type WebhookSettings = z.infer<typeof webhookSchema>;

/** The options, checked and with their defaults. */
export interface Settings extends ClientSettings {
  name: string;
  schedule: string;
  /** As the user wrote them. */
  typeNames: readonly string[];
  /** Linear's notification types. */
  types: readonly string[];
  rules: FilterRules;
  overlapMs: number;
  maxGapMs: number;
  batchSize: number;
  condense: Condense<LinearData> | undefined;
  quotaShare: number | undefined;
  mcp: boolean;
  live: boolean;
  webhook: WebhookSettings | undefined;
}

const isFunction = (value: unknown): boolean => typeof value === "function";
const text = z.string("must be text").trim().min(1, "is empty");
const list = z.array(z.string("must hold only text").trim().min(1, "holds an empty entry"), "must be a list");
const flag = z.boolean("must be true or false");
const duration = z.union([z.string(), z.number()], "must be a duration, such as 2m");
const condenser = z.custom<Condense<LinearData>["run"]>(isFunction);

const PORT = "must be a whole number from 0 to 65535";
const webhookSchema = z.object(
  {
    secret: z.string("must be the webhook's signing secret, as text").trim().min(1, "is empty"),
    port: z.int(PORT).min(0, PORT).max(65_535, PORT).optional(),
    host: text.default("127.0.0.1"),
    path: text.regex(/^\/[\w./~-]*$/, "must be a plain path, such as /hooks/linear").default("/hooks/linear"),
    comments: z.enum(["notified", "all"], "must be notified or all").default("notified"),
  },
  "must be an object with a secret",
);

// No message here may quote a value: it could be the key.
const optionsSchema = z.object({
  name: text.default("linear"),
  apiKey: z
    .union([z.string(), z.custom<Exclude<ApiKey, string>>(isFunction)], "must be text or a function")
    .optional(),
  apiKeyFile: text.optional(),
  apiUrl: text.default("https://api.linear.app/graphql"),
  schedule: text.default(DEFAULT_SCHEDULE),
  types: list.default([...DEFAULT_TYPES]),
  includeBots: flag.default(false),
  allowActors: list.default([]),
  denyActors: list.default([]),
  allowTeams: list.default([]),
  denyTeams: list.default([]),
  overlap: duration.default("2m"),
  maxGap: duration.default("25h"),
  batchSize: z.int("must be a whole number").min(1, "must be at least 1").default(50),
  condense: z
    .union(
      [
        z.literal(false),
        condenser,
        z.custom<Condense<LinearData>>((value) => z.object({ run: condenser }).safeParse(value).success),
      ],
      "must be false, a function, or an object with a run function",
    )
    .default(false),
  timeout: duration.default("30s"),
  quotaShare: z.number("must be a number").gt(0, "must be above 0").max(1, "must be at most 1").optional(),
  mcp: flag.default(true),
  live: flag.default(false),
  webhook: webhookSchema.optional(),
});

/** The config loader finds the file and key by the name before the colon. */
function bad(option: string, problem: string, fix: string): InboxError {
  return new InboxError("config", `${option}: ${problem}`, { fix });
}

function nameOf(name: string): string {
  try {
    return parseName(name, "source", "config");
  } catch (error) {
    throw error instanceof InboxError ? bad("name", error.message, error.fix ?? "") : error;
  }
}

function credentialOf(apiKey: ApiKey | undefined, apiKeyFile: string | undefined): Credential {
  const key = typeof apiKey === "string" ? apiKey.trim() : apiKey;
  if (key && apiKeyFile) throw bad("apiKeyFile", "an API key is given too", "Give only one of the two.");
  if (key) return { apiKey: key };
  if (apiKeyFile) return { apiKeyFile };
  throw bad("apiKey", "no API key is given", "Give a Linear API key, or the path of a file that holds one.");
}

function urlOf(apiUrl: string): string {
  const fix = "Use https://api.linear.app/graphql, another https URL, or http on 127.0.0.1.";
  if (!URL.canParse(apiUrl)) throw bad("apiUrl", "is not a URL", fix);
  const { protocol, hostname, username, password, href } = new URL(apiUrl);
  if (username || password) throw bad("apiUrl", "must not hold a user name or password", fix);
  const isLoopback = /^(localhost|\[::1\]|127(\.\d+){3})$/.test(hostname);
  if (protocol === "https:" || (protocol === "http:" && isLoopback)) return href;
  throw bad("apiUrl", "must be https, or the key would travel in the clear", fix);
}

function durationOf(option: string, value: Duration, leastMs: number, least: string): number {
  const ms = parseDuration(value, option);
  if (ms >= leastMs) return ms;
  throw bad(option, `must be at least ${least}`, "Raise it, or leave it out for the default.");
}

function refuseUnknown(given: unknown, shape: object, prefix = ""): void {
  const names = Object.keys(shape);
  const keys = Object.keys(z.looseObject({}).safeParse(given).data ?? {});
  const unknown = keys.find((key) => !names.includes(key));
  if (unknown === undefined) return;
  const meant = nearMiss(unknown, names);
  const fix = meant ? `Did you mean ${meant}?` : `The options are ${names.join(", ")}.`;
  throw bad(prefix + unknown, "is not an option of the Linear source", fix);
}

export function readOptions(options: LinearOptions): Settings {
  const given = { ...options };
  refuseUnknown(given, optionsSchema.shape);
  refuseUnknown(given.webhook, webhookSchema.shape, "webhook.");
  const { data, error } = optionsSchema.safeParse(given);
  if (!data) {
    const [issue] = error.issues;
    const option = issue?.path.filter((part) => typeof part === "string").join(".") ?? "";
    const fix =
      option === "webhook.secret"
        ? "Copy it from the webhook's page in Linear's settings."
        : "Correct it, or leave it out for the default.";
    throw bad(option, String(issue?.message), fix);
  }
  const { includeBots, allowActors, denyActors, allowTeams, denyTeams, condense } = data;
  return {
    name: nameOf(data.name),
    credential: credentialOf(data.apiKey, data.apiKeyFile),
    apiUrl: urlOf(data.apiUrl),
    schedule: data.schedule,
    typeNames: data.types,
    types: resolveTypes(data.types),
    rules: { includeBots, allowActors, denyActors, allowTeams, denyTeams },
    // Linear's clock is only known to the second.
    overlapMs: durationOf("overlap", data.overlap, SECOND, "1s"),
    maxGapMs: data.maxGap === "unlimited" ? Infinity : parseDuration(data.maxGap, "maxGap"),
    batchSize: data.batchSize,
    condense: typeof condense === "function" ? { run: condense } : condense || undefined,
    timeoutMs: durationOf("timeout", data.timeout, 1, "1ms"),
    quotaShare: data.quotaShare,
    mcp: data.mcp,
    live: data.live,
    webhook: data.webhook,
  };
}
