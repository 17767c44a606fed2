import { EVENTS, option, type WakeHandler } from "@linear-inbox/core";
import * as z from "zod";
import { type WakeOptions, wakeSchema } from "./wake.js";

const { duration, filledText, flag, list, map, section, switchable, textThat, word } = option;

const globs = list(filledText).optional();

const matchSchema = section("match", {
  /** The events to take. */
  events: list(word(EVENTS)).optional(),
  /** Globs on ids, names, handles or e-mail addresses. */
  actors: globs,
  /** Globs on a team's key, name or id. */
  teams: globs,
  /** Globs on a project's name or id. */
  projects: globs,
  /** Globs on a source's name. */
  sources: globs,
  /** Globs on the name or id of any of the labels. */
  labels: globs,
  /** Globs on the notification's type, such as "issueCommentMention". */
  types: globs,
});

const wakeOrHandler = z.preprocess(
  (value) => (typeof value === "function" ? { handler: value } : value),
  switchable(wakeSchema),
);

export const consumerSchema = section("consumer", {
  /** A record must pass every list here that is not empty. A notice always passes. */
  match: matchSchema.default({}),
  /** What is started or called for new records. */
  wake: wakeOrHandler.optional(),
  /** Mark the notifications behind a record read, once this consumer has consumed it. */
  markRead: flag.default(false),
});

export interface ConsumerConfig<Data = unknown> extends Omit<z.input<typeof consumerSchema>, "wake"> {
  /** What is started or called for new records. */
  wake?: WakeHandler<Data> | WakeOptions<Data> | false | undefined;
}

const consumerName = textThat(
  Boolean,
  "must name a consumer",
  "Name a consumer that stands under consumers.",
).toLowerCase();

export const routesSchema = section("routes", {
  /** The consumer that gets what no lead does. */
  default: consumerName,
  /** From a project's id, or a glob of its name, to its lead. The first that matches wins. */
  projects: map(consumerName).default({}),
  /** The same for an issue's labels. They are tried before `projects`. */
  labels: map(consumerName).default({}),
  /** The same for a team's key, name or id. They are tried last. */
  teams: map(consumerName).default({}),
  /** How long a lead may be unavailable before its records move to the default. Default 10m. */
  fallbackAfter: duration().prefault("10m"),
});
export type RouteOptions = z.input<typeof routesSchema>;
