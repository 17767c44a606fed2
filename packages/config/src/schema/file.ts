import { condenseSchema, option, refusal } from "@linear-inbox/core";
import { linearSchema, oauthSchema, webhookSchema } from "@linear-inbox/source-linear";
import { commonSchema, retentionSchema } from "./inbox.js";

// A config file has the library's options, and these differences.

const { command, filledText, flag, list, number, section, switchable, text } = option;

export const CONDENSER_FIX = "Name a command under it, as exec: [program, argument, …], or set it to false.";

const commandCondenserSchema = section("condense", {
  /** A program and its arguments. It gets the content on standard input, and prints a shorter one. */
  exec: command.optional(),
  minLength: condenseSchema.shape.minLength,
  timeout: condenseSchema.shape.timeout,
});

const listeningWebhookSchema = section("webhook", {
  ...webhookSchema.shape,
  secret: webhookSchema.shape.secret.optional(),
  /** Where `run` listens; 0 for any free port. Default 8787. */
  port: webhookSchema.shape.port.unwrap().default(8787),
});

// A source whose variable is unset does not run, and the rest of the file stays usable.
const appSchema = section("oauth", {
  ...oauthSchema.shape,
  clientId: text.optional(),
  clientSecret: text.optional(),
});

// An account's name is its key in the file.
const { name: _, ...linearKeys } = linearSchema.shape;

export const accountSchema = section("account", {
  /** Whether it is polled. Default false. */
  enabled: flag.default(false),
  ...linearKeys,
  /** A personal key, or an OAuth token. Default: the variable LINEAR_API_KEY. */
  apiKey: text.optional(),
  oauth: switchable(appSchema),
  condense: switchable(commandCondenserSchema, refusal("names no command", CONDENSER_FIX)),
  webhook: switchable(listeningWebhookSchema),
});

const syncSchema = section("sync", {
  ...retentionSchema.shape,
  /** A Linear account. */
  linear: accountSchema.optional(),
  /** A further account. Give it a key of its own. */
  "linear:<label>": accountSchema.optional(),
});

const webSchema = section("web", {
  /** Where the page is served; 0 for any free port. Default 8788. */
  port: number(0, 65_535).optional(),
  /** The address to listen on. Any but loopback needs `token`. Default `127.0.0.1`. */
  host: text.optional(),
  /** What a visitor must give to see the page. At least 16 characters. */
  token: text.optional(),
  /** Names that the `Host` header may have, besides loopback's and `host`. */
  allowedHosts: list(filledText).optional(),
});

export const fileSchema = section("file", {
  ...commonSchema.shape,
  /** The accounts to poll, and how long records stay. */
  sync: syncSchema.prefault({}),
  /** With it, `run` serves the web page. */
  web: switchable(webSchema),
});
