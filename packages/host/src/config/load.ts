import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { InboxError, parseDuration } from "@linear-inbox/core";
import { linear } from "@linear-inbox/source-linear";
import { isPostgres } from "@linear-inbox/store";
import * as z from "zod";
import { commandEnv, defaultSettings, type Settings } from "../settings.js";
import { routesOf } from "../wakes/options.js";
import { mcpServersSchema, readConsumer, routesSchema } from "./consumers.js";
import { isTree } from "./document.js";
import { ConfigFile } from "./file.js";
import { KEY_VARIABLE, readSource } from "./sources.js";
import { duration, list, number, SECTION, section, switchable, text, unknownKey } from "./values.js";
import { fill, type Unset } from "./variables.js";

const days = number(0, 36_500, { whole: false });
const RETENTION = { message_ttl_days: days, consumer_cursor_ttl_days: days };
const SOURCE_NAME = /^linear(:|$)/;

const rootSchema = section({
  database: text,
  sync: z.record(z.string(), z.unknown(), SECTION),
  consumers: z.record(z.string(), z.unknown(), SECTION),
  routes: routesSchema,
  mcp_servers: mcpServersSchema,
  shutdown_grace: duration,
  web: switchable(section({ port: number(0, 65_535), host: text, token: text, allowed_hosts: list })),
});

/** The path given, else `LINEAR_INBOX_CONFIG`, else `./config.yaml` if there is one. */
export function locateConfig(given: string | true, env: NodeJS.ProcessEnv): string | undefined {
  const named = given === true ? env.LINEAR_INBOX_CONFIG : given;
  if (named) return resolve(named);
  return existsSync("config.yaml") ? resolve("config.yaml") : undefined;
}

/** With no file, the key alone is enough. */
export function settingsFromEnv(env: NodeJS.ProcessEnv): Settings {
  const settings = defaultSettings();
  const apiKey = env[KEY_VARIABLE]?.trim();
  if (!apiKey) {
    const problem = new InboxError("config", `there is no config file, and ${KEY_VARIABLE} is not set`, {
      fix: `Set ${KEY_VARIABLE} to a Linear API key, or write a config with \`linear-inbox init\`.`,
    });
    return { ...settings, idleSources: [{ name: "linear", problem }] };
  }
  return { ...settings, sources: [linear({ apiKey, apiUrl: env.LINEAR_API_URL || undefined })] };
}

/** Sources whose settings equal those in `previous` are the same objects as there. */
export function settingsFromFile(path: string, env: NodeJS.ProcessEnv, previous?: Settings): Settings {
  const file = new ConfigFile(path);
  const { sync = {}, mcp_servers, ...rest } = file.tree;
  if (!isTree(sync)) file.parse(rootSchema, { sync }, []);
  const entries = Object.entries(isTree(sync) ? sync : {});
  const sources = entries.filter(([key]) => SOURCE_NAME.test(key));
  const others = entries.filter(([key]) => !SOURCE_NAME.test(key));
  for (const [key] of others.filter(([key]) => !(key in RETENTION))) {
    const message = unknownKey(key, [...Object.keys(RETENTION), "linear", "linear:<label>"]);
    file.parse(z.never(message), key, ["sync", key]);
  }

  const unset: Unset[] = [];
  const filled = fill({ ...rest, sync: Object.fromEntries(others) }, env, unset);
  const problems = unset.map(({ path, variable }) => {
    const fix = `Set it, or give a default: \${${variable}:-value}.`;
    const problem = file.error(path, `the environment variable ${variable} is not set`, fix);
    // A receiver's secret need not be at hand for reading, as in the receiver's own process.
    if (path[0] === "consumers" && path[2] === "wake") return problem;
    throw problem;
  });
  // The variables of MCP servers are for the client to fill.
  const root = file.parse(rootSchema, { ...(isTree(filled) && filled), mcp_servers }, []);
  const retention = file.parse(section(RETENTION), root.sync, ["sync"]);

  const settings = defaultSettings();
  settings.file = path;
  settings.stamp = file.stamp;
  settings.watch = [path, file.localPath];
  const database = root.database || "inbox.db";
  settings.database = file.within([], () => isPostgres(database)) ? database : file.resolve(database);
  settings.messageTtlDays = retention.message_ttl_days ?? settings.messageTtlDays;
  settings.consumerCursorTtlDays = retention.consumer_cursor_ttl_days ?? settings.consumerCursorTtlDays;
  settings.shutdownGraceMs = parseDuration(root.shutdown_grace ?? settings.shutdownGraceMs, "shutdown_grace");
  settings.mcpServers = root.mcp_servers ?? {};
  if (root.web && Object.keys(root.web).length > 0) {
    const { allowed_hosts: allowedHosts, ...web } = root.web;
    settings.web = { ...web, allowedHosts };
  }
  settings.problem = problems[0];
  for (const [name, values] of Object.entries(root.consumers ?? {})) {
    const incomplete = unset.some(({ path }) => path[1] === name);
    settings.consumers.set(name, readConsumer(file, name, values, incomplete));
  }
  const { default: fallback, projects, fallback_after: fallbackAfter } = root.routes ?? {};
  if (fallback ?? projects ?? fallbackAfter) {
    settings.routes = file.within([], () =>
      routesOf({ default: fallback ?? "", projects, fallbackAfter }, settings.consumers),
    );
  }

  const surroundings = { file, env, commandEnv: () => commandEnv(settings) };
  if (sources.length === 0) sources.push(["linear", undefined]);
  for (const [written, values] of sources) {
    const { source, idle, fingerprint, keyVariable } = readSource(written, values, surroundings);
    if (keyVariable) settings.keyVariables.set(written, keyVariable);
    if (idle) settings.idleSources.push(idle);
    if (!source) continue;
    const unchanged = previous?.fingerprints.get(source.name) === fingerprint;
    settings.fingerprints.set(source.name, fingerprint);
    settings.sources.push((unchanged && previous.sources.find(({ name }) => name === source.name)) || source);
  }
  return settings;
}
