import {
  type Condense,
  DAY,
  DEFAULT_SCHEDULE,
  type FilterRules,
  filterRulesSchema,
  MAX_IMPORT_DAYS,
  option,
  quotaShareSchema,
  refusal,
  SECOND,
  scheduleSchema,
} from "@linear-inbox/core";
import * as z from "zod";
import type { ApiKey } from "./client/index.js";
import { DEFAULT_TYPES, type LinearData, resolveTypes } from "./mapping/index.js";

const { callback, code, duration, filledText, flag, list, number, path, section, text, word } = option;
const { readableBy, switchable, textThat } = option;

type Condenser = Condense<LinearData> | Condense<LinearData>["run"] | false;

function endpoint(usual: string) {
  const fix = `Use ${usual}, another https URL, or http on 127.0.0.1.`;
  return filledText.superRefine((url, context) => {
    const refuse = (problem: string): void => context.addIssue(refusal(problem, fix));
    if (!URL.canParse(url)) return refuse("is not a URL");
    const { protocol, hostname, username, password } = new URL(url);
    if (username || password) refuse("must not hold a user name or password");
    const isLoopback = /^(localhost|\[::1\]|127(\.\d+){3})$/.test(hostname);
    if (protocol !== "https:" && !(protocol === "http:" && isLoopback))
      refuse("must be https, or the key would travel in the clear");
  });
}

const API_URL = "https://api.linear.app/graphql";
const apiKey = z.union([text, callback<Exclude<ApiKey, string>>()]);
const gap = z.union([duration(), text.toLowerCase().pipe(z.literal("unlimited"))]);
const auditInterval = z.union(
  [duration({ least: SECOND, most: DAY }), z.literal(false)],
  refusal("must be a duration from 1s to 24h, or false", "Write one such as 1h, or false for no audit."),
);
const scopes = list(filledText).refine(
  (entries) => /[^\s,]/.test(entries.join()),
  refusal("the list is empty", "Leave it out for the default."),
);
const condenser = code<Condenser>(
  (value) => value === false || value instanceof Object,
  "false, a function, or an object with a run function",
);
const webhookSecret = textThat(
  Boolean,
  "must be the webhook's signing secret, as text",
  "Copy it from the webhook's page in Linear's settings.",
);
const webhookPath = textThat(
  (value) => /^\/[\w./~-]*$/.test(value),
  "must be a plain path",
  "Write one such as /hooks/linear.",
);

export const webhookSchema = section("webhook", {
  /** The webhook's signing secret. */
  secret: webhookSecret,
  /** Where `run` listens; 0 for any free port. Without it, mount the handler in your own server. */
  port: number(0, 65_535).optional(),
  /** The address to listen on. Default `127.0.0.1`. */
  host: filledText.default("127.0.0.1"),
  /** The path of its URL. Default `/hooks/linear`. */
  path: webhookPath.default("/hooks/linear"),
  /** With `all`, every comment on an issue or a project update is stored. Default `notified`. */
  comments: word(["notified", "all"]).default("notified"),
});

export const oauthSchema = section("oauth", {
  /** The app's client id. */
  clientId: filledText,
  /** The app's client secret. */
  clientSecret: filledText,
  /** What the app may do, besides reading what `types` selects. Default: `read`, `write`, `app:assignable` and `app:mentionable`. */
  scopes: scopes.default(["read", "write", "app:assignable", "app:mentionable"]),
  /** Where tokens come from. Default: `/oauth/token` on the host of `apiUrl`. */
  tokenUrl: endpoint("https://api.linear.app/oauth/token").optional(),
  /** The folder in which processes share the token. Default: `tokens` in this user's state folder. */
  tokenDir: path.optional(),
});

export const linearSchema = section("account", {
  /** Default `linear`. Name further accounts `linear:<label>`. */
  name: filledText.default("linear"),
  /** A personal key, or an OAuth token. A function is called on each run, and again after a refusal. */
  apiKey: apiKey.optional(),
  /** A file that holds the key, read on each run. */
  apiKeyFile: path.optional(),
  /** An OAuth app to run as, in place of a key. Its token is got and renewed for you. */
  oauth: switchable(oauthSchema),
  /** Default: Linear's. Plain `http` is allowed only on loopback. */
  apiUrl: endpoint(API_URL).default(API_URL),
  /** A cron expression, an interval such as `10s`, or `adaptive`. Default: every five minutes. */
  schedule: scheduleSchema.default(DEFAULT_SCHEDULE),
  /** The notifications to fetch. Default: `assigned`, `mentioned` and `comments`. */
  types: readableBy(list(filledText), resolveTypes).default(DEFAULT_TYPES),
  ...filterRulesSchema.shape,
  /** How late a notification may become visible and still be found by the next poll. Default 2m, at least 1s. */
  overlap: duration({ least: SECOND }).prefault("2m"),
  /** How often a poll also looks through the last 24 hours for what was missed, or `false`. Default 1h. */
  audit: auditInterval.prefault("1h"),
  /** How far back to report after more than a day without a poll, or `unlimited`. Default 90d, as far as an import reaches. */
  maxGap: gap.prefault(`${MAX_IMPORT_DAYS}d`),
  /** The most records in one transaction. Default 250. */
  batchSize: number(1, 100_000).default(250),
  /** Shortens long content before it is stored. */
  condense: condenser.optional(),
  /** For each request. Default 30s. */
  timeout: duration({ least: 1 }).prefault("30s"),
  /** The part of each hourly quota that adaptive and prompted polls may spend. Default 0.25. */
  quotaShare: quotaShareSchema.optional(),
  /** Offer Linear's own MCP server for writes. Default true. */
  mcp: flag.default(true),
  /** Hold Linear's subscription socket, and poll as soon as it tells of a notification. Default false. */
  live: flag.default(false),
  /** Take deliveries from a Linear webhook. */
  webhook: switchable(webhookSchema),
});

export interface LinearOptions
  extends Omit<z.input<typeof linearSchema>, "oauth" | "webhook" | keyof FilterRules>,
    FilterRules {
  /** An OAuth app to run as, in place of a key. Its token is got and renewed for you. */
  oauth?: z.input<typeof oauthSchema> | false | undefined;
  /** Take deliveries from a Linear webhook. */
  webhook?: z.input<typeof webhookSchema> | false | undefined;
}
