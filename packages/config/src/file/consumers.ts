import { EVENTS, parseName } from "@linear-inbox/core";
import * as z from "zod";
import { type ConsumerSettings, consumerSettings, type WakeOptions } from "../consumers.js";
import type { ConfigFile } from "./file.js";
import { argv, duration, flag, list, number, SECTION, section, switchable, text, word } from "./values.js";

const textMap = z.record(
  z.string(),
  z.union([text, z.boolean().transform(String)], "must be text. Put it in quotes.").default(""),
  SECTION,
);

const wakeSchema = section(
  {
    exec: argv,
    http: section({ url: text, secret: text }, "consumers.<name>.wake.http"),
    mcp: flag,
    input: word(["json", "prompt"]),
    env: textMap,
    cwd: text,
    following: flag,
    coalesce: duration,
    max_records: number(1, 1000),
    timeout: duration,
    on_uncertain: word(["hold", "retry"]),
    max_attempts: number(1, 100),
    max_per_issue: number(0, 1_000_000),
    shutdown_grace: duration,
  },
  "consumers.<name>.wake",
);

const consumerSchema = section(
  {
    match: section(
      {
        events: list.pipe(z.array(word(EVENTS))),
        actors: list,
        teams: list,
        projects: list,
        sources: list,
      },
      "consumers.<name>.match",
    ),
    wake: switchable(wakeSchema),
    mark_read: flag,
  },
  "consumers.<name>",
);

export const routesSchema = section({ default: text, projects: textMap, fallback_after: duration }, "routes");

export const mcpServersSchema = z.record(
  z.string(),
  z
    .looseObject(
      { type: text, url: text, headers: textMap, command: text, args: z.array(text), env: textMap },
      SECTION,
    )
    .partial(),
  SECTION,
);

function wakeOptions(file: ConfigFile, wake: z.infer<typeof wakeSchema>): WakeOptions {
  return {
    exec: wake.exec,
    http: wake.http && { url: wake.http.url ?? "", secret: wake.http.secret ?? "" },
    mcp: wake.mcp,
    input: wake.input,
    env: wake.env,
    cwd: file.resolve(wake.cwd ?? "."),
    following: wake.following,
    coalesce: wake.coalesce,
    maxRecords: wake.max_records,
    timeout: wake.timeout,
    onUncertain: wake.on_uncertain,
    maxAttempts: wake.max_attempts,
    maxPerIssue: wake.max_per_issue,
    shutdownGrace: wake.shutdown_grace,
  };
}

/** `incomplete` says that a variable in its wake is unset, so that its receiver can be neither checked nor used. */
export function readConsumer(
  file: ConfigFile,
  name: string,
  written: unknown,
  incomplete: boolean,
): ConsumerSettings {
  const path = ["consumers", name];
  const { match, wake, mark_read } = file.parse(consumerSchema, written ?? {}, path);
  const options = wake && Object.keys(wake).length > 0 ? wakeOptions(file, wake) : undefined;
  return file.within(path, () => {
    parseName(name, "consumer", "config");
    if (!incomplete) return consumerSettings({ match, markRead: mark_read, wake: options });
    const receiver = wake?.http ? "http" : "command";
    const rules = consumerSettings({
      match,
      markRead: mark_read,
      wake: { mcp: true, following: wake?.following },
    });
    return { ...rules, receiver, incomplete };
  });
}
