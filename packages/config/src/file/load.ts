import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { InboxError, isPostgres, parseDuration } from "@linear-inbox/core";
import { linear } from "@linear-inbox/source-linear";
import * as z from "zod";
import type { RunCondenser } from "../condenser.js";
import { routesOf } from "../consumers.js";
import { refuseMemory } from "../database.js";
import { defaultSettings, type Settings } from "../settings.js";
import { checkWebAccess } from "../web-access.js";
import { mcpServersSchema, readConsumer, routesSchema } from "./consumers.js";
import { isTree, type Tree } from "./document.js";
import { ConfigFile } from "./file.js";
import { KEY_VARIABLE, readSource, type SourceEntry } from "./sources.js";
import { duration, list, number, SECTION, section, switchable, text, unknownKey } from "./values.js";
import { fill, type Unset } from "./variables.js";

const days = number(0, 36_500, { whole: false });
const RETENTION = { message_ttl_days: days, consumer_cursor_ttl_days: days };
const SOURCE_NAME = /^linear(:|$)/;

const anySection = z.record(z.string(), z.unknown(), SECTION);
const rootSchema = section(
  {
    database: text,
    sync: section(RETENTION, "sync"),
    consumers: anySection,
    routes: routesSchema,
    mcp_servers: mcpServersSchema,
    shutdown_grace: duration,
    web: switchable(
      section({ port: number(0, 65_535), host: text, token: text, allowed_hosts: list }, "web"),
    ),
  },
  "the top level",
);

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

/** Tells the sources under `sync` from its other keys. */
function splitSync(file: ConfigFile): { sources: [string, unknown][]; others: Tree } {
  const entries = Object.entries(file.parse(anySection, file.tree.sync ?? {}, ["sync"]));
  const others = entries.filter(([key]) => !SOURCE_NAME.test(key));
  const [stray] = others.find(([key]) => !Object.hasOwn(RETENTION, key)) ?? [];
  if (stray !== undefined) {
    throw file.refuse(
      ["sync", stray],
      unknownKey(stray, [...Object.keys(RETENTION), "linear", "linear:<label>"]),
    );
  }
  const sources = entries.filter(([key]) => SOURCE_NAME.test(key));
  return {
    sources: sources.length > 0 ? sources : [["linear", undefined]],
    others: Object.fromEntries(others),
  };
}

function addConsumers(
  settings: Settings,
  file: ConfigFile,
  root: z.infer<typeof rootSchema>,
  unset: Unset[],
): void {
  for (const [name, values] of Object.entries(root.consumers ?? {})) {
    const incomplete = unset.some(({ path }) => path[1] === name);
    settings.consumers.set(name, readConsumer(file, name, values, incomplete));
  }
  const { default: fallback, projects, fallback_after: fallbackAfter } = root.routes ?? {};
  if (!(fallback ?? projects ?? fallbackAfter)) return;
  const routes = { default: fallback ?? "", projects, fallbackAfter };
  settings.routes = file.within([], () => routesOf(routes, settings.consumers));
}

function addSource(
  settings: Settings,
  name: string,
  entry: SourceEntry,
  previous: Settings | undefined,
): void {
  const { source, idle, fingerprint, keyVariable, condenser, webhookProblem } = entry;
  if (keyVariable) settings.keyVariables.set(name, keyVariable);
  if (idle) settings.idleSources.push(idle);
  if (!source) return;
  if (condenser) settings.condensers.set(name, condenser);
  if (webhookProblem) settings.webhookProblems.set(name, webhookProblem);
  const unchanged = previous?.fingerprints.get(name) === fingerprint;
  settings.fingerprints.set(name, fingerprint);
  settings.sources.push((unchanged && previous.sources.find((old) => old.name === name)) || source);
}

/** Sources whose settings equal those in `previous` are the same objects as there. */
export function settingsFromFile(
  path: string,
  env: NodeJS.ProcessEnv,
  runCondenser: RunCondenser,
  previous?: Settings,
): Settings {
  const file = new ConfigFile(path);
  const { sources, others } = splitSync(file);
  // The variables of MCP servers are for the client to fill.
  const { mcp_servers, ...rest } = file.tree;
  const allUnset: Unset[] = [];
  const filled = fill({ ...rest, sync: others }, env, allUnset);
  const problemOf = (entry: Unset): InboxError =>
    file.unsetError(entry, `Set it, or give a default: \${${entry.variable}:-value}.`);
  // Only the page needs its token, which a woken command does not inherit.
  const isToken = ({ path }: Unset): boolean => path.join(".") === "web.token";
  const unsetToken = allUnset.find(isToken);
  const unset = allUnset.filter((entry) => !isToken(entry));
  // A receiver's secret need not be at hand for reading, as in the receiver's own process.
  const needed = unset.find(({ path }) => path[0] !== "consumers" || path[2] !== "wake");
  if (needed) throw problemOf(needed);
  const root = file.parse(rootSchema, { ...(isTree(filled) && filled), mcp_servers }, []);

  const defaults = defaultSettings();
  const database = root.database || "inbox.db";
  const { allowed_hosts: allowedHosts, ...web } = root.web ?? {};
  const problem =
    unsetToken && file.unsetError(unsetToken, `Set ${unsetToken.variable} where the page is served.`);
  file.within([], () => {
    refuseMemory(database);
    checkWebAccess({ ...web, allowedHosts, token: problem ? false : web.token });
  });
  const settings: Settings = {
    ...defaults,
    file: path,
    stamp: file.stamp,
    watch: [path, file.localPath],
    database: file.within([], () => isPostgres(database)) ? database : file.resolve(database),
    messageTtlDays: root.sync?.message_ttl_days ?? defaults.messageTtlDays,
    consumerCursorTtlDays: root.sync?.consumer_cursor_ttl_days ?? defaults.consumerCursorTtlDays,
    shutdownGraceMs: parseDuration(root.shutdown_grace ?? defaults.shutdownGraceMs, "shutdown_grace"),
    mcpServers: root.mcp_servers ?? {},
    web:
      Object.keys(root.web ?? {}).length > 0
        ? { ...web, allowedHosts, ...(problem && { problem }) }
        : undefined,
    reloaded: previous?.reloaded ?? defaults.reloaded,
    problem: unset[0] && problemOf(unset[0]),
  };
  addConsumers(settings, file, root, unset);
  const surroundings = { file, env, runCondenser, settings: () => settings.reloaded.settings ?? settings };
  for (const [name, values] of sources)
    addSource(settings, name, readSource(name, values, surroundings), previous);
  return settings;
}
