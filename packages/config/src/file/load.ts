import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { InboxError, pasteable, type ReceiverKind } from "@linear-inbox/core";
import { linear } from "@linear-inbox/source-linear";
import type { RunCondenser } from "../condenser.js";
import { AGENT_WORKDIR, addConsumers, routesOf } from "../consumers.js";
import { locateDatabase } from "../database.js";
import { locateRepositories } from "../repositories.js";
import { fileSchema } from "../schema/file.js";
import { defaultSettings, type Settings } from "../settings.js";
import { stampOf } from "../watch.js";
import { checkWebAccess } from "../web-access.js";
import { configError, isTree } from "./document.js";
import { ConfigFile, overlayPathOf } from "./file.js";
import { addSource, KEY_VARIABLE } from "./sources.js";
import { fillTree, type Unset } from "./variables.js";

const SOURCE_NAME = /^linear(:|$)/;

function usualFiles(): string[] {
  const path = resolve("config.yaml");
  return [path, overlayPathOf(path)];
}

/** The path given, else `LINEAR_INBOX_CONFIG`, else `./config.yaml` if it or its overlay is there. A reload keeps the choice. */
export function locateConfig(
  given: string | true,
  env: NodeJS.ProcessEnv,
  previous?: Settings,
): string | undefined {
  if (previous) {
    const added = previous.file ? undefined : previous.watch.find(existsSync);
    if (added) throw configError(added, "was not there when this process started", "Restart to use it.");
    return previous.file;
  }
  const named = given === true ? env.LINEAR_INBOX_CONFIG : given;
  if (named) return resolve(named);
  const files = usualFiles();
  return files.some(existsSync) ? files[0] : undefined;
}

/** With no file, the key alone is enough. */
export function settingsFromEnv(env: NodeJS.ProcessEnv): Settings {
  const watch = usualFiles();
  const settings = { ...defaultSettings(), watch, stamp: stampOf(watch) };
  const apiKey = env[KEY_VARIABLE]?.trim();
  if (!apiKey) {
    const problem = new InboxError("config", `there is no config file, and ${KEY_VARIABLE} is not set`, {
      fix: `Set ${KEY_VARIABLE} to a Linear API key, or write a config with ${pasteable("linear-inbox init")}.`,
    });
    return { ...settings, idleSources: [{ name: "linear", problem }] };
  }
  return { ...settings, sources: [linear({ apiKey, apiUrl: env.LINEAR_API_URL || undefined })] };
}

/** Tells the sources under `sync` from its other keys. */
function splitSync(sync: unknown = {}): { sources: [string, unknown][]; others: unknown } {
  const entries = isTree(sync) ? Object.entries(sync) : [];
  const sources = entries.filter(([key]) => SOURCE_NAME.test(key));
  return {
    sources: sources.length > 0 ? sources : [["linear", undefined]],
    others: isTree(sync) ? Object.fromEntries(entries.filter(([key]) => !SOURCE_NAME.test(key))) : sync,
  };
}

/** A receiver that lacks a variable is left out, since it can be neither checked nor called. Its rules still hold. */
function splitConsumers(written: unknown, unset: Unset[]): [unknown, incomplete: Map<string, ReceiverKind>] {
  const incomplete = new Map<string, ReceiverKind>();
  if (!isTree(written)) return [written, incomplete];
  const entries = Object.entries(written).map(([name, keys = {}]) => {
    if (!isTree(keys) || !unset.some(({ path }) => path[1] === name)) return [name, keys];
    const { exec, http, mcp, agent_args, sandbox, repository, ...rules } = isTree(keys.wake) ? keys.wake : {};
    incomplete.set(name, http ? "http" : mcp && !exec ? "mcp" : "command");
    return [name, { ...keys, wake: { ...rules, mcp } }];
  });
  return [Object.fromEntries(entries), incomplete];
}

function saysNothing(section: unknown): boolean {
  return isTree(section) && Object.values(section).every((value) => value === undefined || value === "");
}

/** Sources whose settings equal those in `previous` are the same objects as there. */
export function settingsFromFile(
  path: string,
  env: NodeJS.ProcessEnv,
  runCondenser: RunCondenser,
  previous?: Settings,
): Settings {
  const file = new ConfigFile(path);
  const { sources, others } = splitSync(file.tree.sync);
  // The variables of MCP servers are for the client to fill.
  const { mcp_servers, ...rest } = file.tree;
  const allUnset: Unset[] = [];
  const filled = fillTree({ ...rest, sync: others }, env, allUnset);
  const problemOf = (entry: Unset): InboxError =>
    file.unsetError(entry, `Set it, or give a default: \${${entry.variable}:-value}.`);
  // Only the page needs its token, which a woken command does not inherit.
  const isToken = ({ path }: Unset): boolean => path.join(".") === "web.token";
  const unsetToken = allUnset.find(isToken);
  const unset = allUnset.filter((entry) => !isToken(entry));
  // A receiver's secret need not be at hand for reading, as in the receiver's own process.
  const needed = unset.find(({ path }) => path[0] !== "consumers" || path[2] !== "wake");
  if (needed) throw problemOf(needed);
  const [written, incomplete] = splitConsumers(filled.consumers, unset);
  if (saysNothing(filled.routes)) delete filled.routes;
  const { database, sync, consumers, web, routes, mcpServers, shutdownGrace } = file.read(
    fileSchema,
    { ...filled, consumers: written, mcp_servers },
    [],
  );

  const problem =
    unsetToken && file.unsetError(unsetToken, `Set ${unsetToken.variable} where the page is served.`);
  file.blame([], () => checkWebAccess({ ...web, token: problem ? false : web?.token }));
  const defaults = defaultSettings();
  const settings: Settings = {
    ...defaults,
    file: path,
    stamp: file.stamp,
    watch: [path, file.localPath],
    database: file.blame([], () => locateDatabase(database || "inbox.db", (name) => file.resolve(name))),
    messageTtlDays: sync.messageTtlDays,
    consumerCursorTtlDays: sync.consumerCursorTtlDays,
    shutdownGraceMs: shutdownGrace,
    mcpServers,
    web: web && { ...web, ...(problem && { problem }) },
    reloaded: previous?.reloaded ?? defaults.reloaded,
    problem: unset[0] && problemOf(unset[0]),
  };
  for (const { wake } of Object.values(consumers)) {
    if (wake) wake.cwd ??= file.folder;
    if (wake?.agent) wake.workdir ??= file.resolve(AGENT_WORKDIR);
    if (wake?.repository) wake.repository = locateRepositories(wake.repository, (path) => file.resolve(path));
  }
  file.blame([], () => addConsumers(settings, consumers, incomplete));
  settings.routes = routes && file.blame([], () => routesOf(routes, settings));
  for (const [name, values] of sources)
    addSource(name, values, { file, env, runCondenser, settings, previous });
  return settings;
}
