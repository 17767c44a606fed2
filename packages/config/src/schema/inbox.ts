import { type Clock, type Logger, option, type Runtime, refusal, type Source } from "@linear-inbox/core";
import * as z from "zod";
import { type ConsumerConfig, consumerSchema, routesSchema } from "./consumer.js";

const { argument, callback, code, duration, list, map, number, openSection, section, text } = option;

const NOT_A_PATH = refusal("must be a path, or true", "Write one value, in quotes if need be.");
const MAX_DAYS = 36_500;
const days = z.union([number(0, MAX_DAYS, { whole: false }), z.literal(Infinity).transform(() => MAX_DAYS)]);

function withMethods<Value>(...names: (keyof Value & string)[]) {
  const passes = (value: unknown): boolean =>
    names.every((name) => typeof Object(value)[name] === "function");
  return code<Value>(passes, `an object with the functions ${names.join(", ")}`);
}

const mcpServerSchema = openSection("MCP server", {
  /** Such as `http` or `stdio`. */
  type: text.optional(),
  /** Where a server of type `http` is. */
  url: text.optional(),
  /** Sent with each request. The client fills their variables. */
  headers: map(argument).optional(),
  /** The program of a server of type `stdio`. */
  command: text.optional(),
  /** The program's arguments. */
  args: list(argument).unwrap().optional(),
  /** Added to the program's environment. The client fills the variables. */
  env: map(argument).optional(),
});

export const retentionSchema = section("retention", {
  /** How long an acknowledged record stays. Default 7. */
  messageTtlDays: days.default(7),
  /** How long an idle consumer that is not configured holds records back. Default 30. */
  consumerCursorTtlDays: days.default(30),
});

/** What stands at the top of both a config file and `openInbox`'s options. */
export const commonSchema = section("inbox", {
  /** A path, or a `postgres://` URL. Default: `inbox.db` beside the config file, or without one in the user's state folder. */
  database: text.optional(),
  /** These exist before any sync, and always hold records back from retention. */
  consumers: map(consumerSchema).default({}),
  /** Which consumer gets each project's records. */
  routes: routesSchema.optional(),
  /** MCP servers for an agent's config. An entry wins over a source's own of that name. */
  mcpServers: map(mcpServerSchema).default({}),
  /** How long a shutdown waits for a consumer that is at work. Default 4s. */
  shutdownGrace: duration().prefault("4s"),
});

export const inboxSchema = section("library", {
  /** A config file's path, or `true` to look for one as the command does. The other options add to the file, or win over it. */
  config: z.union([z.string(), z.literal(true)], NOT_A_PATH).optional(),
  sources: list(code<Source>((value) => typeof value === "object", "a list of sources")).default([]),
  ...commonSchema.shape,
  ...retentionSchema.shape,
  clock: withMethods<Clock>("now", "setTimer").optional(),
  random: callback<Runtime["random"]>().optional(),
  fetch: callback<Runtime["fetch"]>().optional(),
  logger: withMethods<Logger>("debug", "info", "warn", "error").optional(),
});

export type DataOf<S> = S extends Source<infer Data> ? Data : never;

/** The config's keys in camel case, and what only code can give. A flag, a number or a list cannot be given as text. */
export interface InboxOptions<S extends Source = Source>
  extends Omit<z.input<typeof inboxSchema>, "sources" | "consumers" | keyof Runtime>,
    Partial<Runtime> {
  /** Each is a `linear(…)`, or a `Source` of your own. */
  sources?: readonly S[] | undefined;
  /** These exist before any sync, and always hold records back from retention. */
  consumers?: Record<string, ConsumerConfig<DataOf<S>>> | undefined;
}
