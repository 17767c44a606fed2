import {
  type Duration,
  InboxError,
  parseDuration,
  parseName,
  parseSchedule,
  type Runtime,
  type Source,
} from "@linear-inbox/core";
import type { RunCondenser } from "./condenser.js";
import {
  type ConsumerConfig,
  consumerSettings,
  type RouteOptions,
  routesOf,
  wakeRules,
} from "./consumers.js";
import { locateDatabase } from "./database.js";
import type { McpServerEntry } from "./mcp-servers.js";
import { defaultSettings, type Settings } from "./settings.js";
import { refuseUnknown } from "./unknown.js";
import { refuseSharedPaths } from "./webhook-address.js";

export type DataOf<S> = S extends Source<infer Data> ? Data : never;

export interface InboxOptions<S extends Source = Source> extends Partial<Runtime> {
  /**
   * A config file's path, or `true` to look for one as the command does. The other options add to
   * the file, or win over it.
   */
  config?: string | true | undefined;
  /** A path, or a `postgres://` URL. Default: `inbox.db` in the user's state folder. */
  database?: string | undefined;
  sources?: readonly S[] | undefined;
  /** These exist before any sync, and always hold records back from retention. */
  consumers?: Record<string, ConsumerConfig<DataOf<S>>> | undefined;
  routes?: RouteOptions | undefined;
  /** An entry wins over a source's own of that name. */
  mcpServers?: Record<string, McpServerEntry> | undefined;
  /** How long `close` and `stop` wait for a consumer that is at work. Default 10s. */
  shutdownGrace?: Duration | undefined;
  /** How long an acknowledged record stays. Default 7. */
  messageTtlDays?: number | undefined;
  /** How long an idle consumer that is not configured holds records back. Default 30. */
  consumerCursorTtlDays?: number | undefined;
}

function refuse(message: string, fix: string): never {
  throw new InboxError("config", message, { fix });
}

function checkSource(source: Source, at: number, all: readonly Source[]): void {
  if (typeof source?.poll !== "function") {
    refuse(
      `sources: entry ${at} has no poll function`,
      "Give linear({ … }), or an object with name and poll.",
    );
  }
  const { name, schedule, condense } = source;
  if (typeof name !== "string") refuse(`sources: entry ${at} has no name`, 'Give it one, such as "rss".');
  if (parseName(name, "source", "config") !== name)
    refuse(`sources: "${name}" is not in lower case`, "Rename it.");
  if (all.findIndex((other) => other.name === name) !== at) {
    refuse(`sources: two are named "${name}"`, 'Name each, such as linear({ name: "linear:work" }).');
  }
  if (schedule !== undefined) parseSchedule(schedule);
  if (condense?.timeout !== undefined) parseDuration(condense.timeout, "condense.timeout");
}

function days(option: string, value: number): number {
  return value >= 0 ? value : refuse(`${option}: ${value} is not a number of days`, "Give 0 or more.");
}

async function fromConfig(
  options: InboxOptions,
  runCondenser: RunCondenser,
  previous: Settings | undefined,
): Promise<Settings> {
  if (options.config === undefined) return defaultSettings();
  const { locateConfig, settingsFromEnv, settingsFromFile } = await import("./file/load.js");
  const path = previous ? previous.file : locateConfig(options.config, process.env);
  return path ? settingsFromFile(path, process.env, runCondenser, previous) : settingsFromEnv(process.env);
}

export async function resolveSettings(
  options: InboxOptions,
  runCondenser: RunCondenser,
  previous?: Settings,
): Promise<Settings> {
  refuseUnknown<InboxOptions>("", options, {
    config: 0,
    database: 0,
    sources: 0,
    consumers: 0,
    routes: 0,
    mcpServers: 0,
    shutdownGrace: 0,
    messageTtlDays: 0,
    consumerCursorTtlDays: 0,
    clock: 0,
    random: 0,
    fetch: 0,
    logger: 0,
  });
  const settings = await fromConfig(options, runCondenser, previous);
  const given = options.sources ?? [];
  given.forEach(checkSource);
  const notGiven = (source: { name: string }): boolean => !given.some(({ name }) => name === source.name);
  settings.sources = [...settings.sources.filter(notGiven), ...given];
  refuseSharedPaths(settings.sources);
  settings.idleSources = settings.idleSources.filter(notGiven);
  if (options.database !== undefined) settings.database = locateDatabase(options.database);
  for (const [name, consumer] of Object.entries(options.consumers ?? {})) {
    settings.consumers.set(parseName(name, "consumer", "config"), consumerSettings(consumer));
  }
  if (options.routes) settings.routes = routesOf(options.routes, settings.consumers);
  settings.mcpServers = { ...settings.mcpServers, ...options.mcpServers };
  settings.shutdownGraceMs = parseDuration(
    options.shutdownGrace ?? settings.shutdownGraceMs,
    "shutdownGrace",
  );
  settings.messageTtlDays = days("messageTtlDays", options.messageTtlDays ?? settings.messageTtlDays);
  settings.consumerCursorTtlDays = days(
    "consumerCursorTtlDays",
    options.consumerCursorTtlDays ?? settings.consumerCursorTtlDays,
  );
  for (const [name, { wake }] of settings.consumers) if (wake) wake.rules = wakeRules(settings, name);
  return settings;
}
