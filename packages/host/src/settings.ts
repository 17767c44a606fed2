import { join } from "node:path";
import { unescape as unescapeUrl } from "node:querystring";
import type { InboxError, Source } from "@linear-inbox/core";
import type { Routes } from "@linear-inbox/wake";
import envPaths from "env-paths";
import type { McpServerEntry } from "./mcp-servers.js";
import type { ConsumerSettings } from "./wakes/options.js";

/** A source that the config names but that does not run. */
export interface IdleSource {
  name: string;
  /** Set if it is enabled but lacks something, such as its key. Only what needs the source fails with it. */
  problem?: InboxError | undefined;
}

/** The config's `web` section. */
export interface WebSettings {
  port?: number | undefined;
  host?: string | undefined;
  token?: string | undefined;
  /** Names that the `Host` header may have, besides loopback's and `host`. */
  allowedHosts?: string[] | undefined;
}

/** What an inbox runs with, from a config file and `openInbox`'s options. */
export interface Settings {
  /** The config file, absolute; undefined if there is none. */
  file: string | undefined;
  /** The files whose change calls for a reload, whether or not they exist yet. */
  watch: string[];
  /** How those files stood when they were read. */
  stamp: string;
  /** An absolute path, or a URL that may hold a password. */
  database: string;
  sources: Source[];
  idleSources: IdleSource[];
  /** By source: its settings in the file, as text. */
  fingerprints: Map<string, string>;
  /** By source: the environment variable that holds its key. */
  keyVariables: Map<string, string>;
  consumers: Map<string, ConsumerSettings>;
  routes: Routes | undefined;
  web: WebSettings | undefined;
  mcpServers: Record<string, McpServerEntry>;
  /** An unset variable that polling and waking cannot do without, though reading can. */
  problem: InboxError | undefined;
  shutdownGraceMs: number;
  messageTtlDays: number;
  consumerCursorTtlDays: number;
}

function stateFolder(): string {
  const paths = envPaths("linear-inbox", { suffix: "" });
  // On Linux `log` is the XDG state folder. Other systems have none, and may clear their logs.
  return process.platform === "linux" ? paths.log : paths.data;
}

export function defaultSettings(): Settings {
  return {
    file: undefined,
    watch: [],
    stamp: "",
    database: join(stateFolder(), "inbox.db"),
    sources: [],
    idleSources: [],
    fingerprints: new Map(),
    keyVariables: new Map(),
    consumers: new Map(),
    routes: undefined,
    web: undefined,
    mcpServers: {},
    problem: undefined,
    shutdownGraceMs: 10_000,
    messageTtlDays: 7,
    consumerCursorTtlDays: 30,
  };
}

/** This process's environment, without the variables that hold a source's secrets. */
export function commandEnv({ sources, keyVariables }: Settings): NodeJS.ProcessEnv {
  const named = ["LINEAR_API_KEY", ...keyVariables.values()];
  const isSecret = (name: string, value: string): boolean =>
    named.includes(name) || sources.some((source) => source.holdsSecret?.(value));
  return Object.fromEntries(
    Object.entries(process.env).filter(([name, value = ""]) => !isSecret(name, value)),
  );
}

/** A database URL's password, as written and unescaped. */
function passwordsIn(database: string): string[] {
  const written = [/^\w+:\/\/[^:/]*:(.+)@/, /[?&](?:ssl)?password=([^&#]+)/].flatMap(
    (pattern) => pattern.exec(database)?.[1] ?? [],
  );
  return written.flatMap((password) => [password, unescapeUrl(password)]);
}

/** Takes out of a receiver's output each word that holds a secret which the inbox knows of. */
export function redact({ sources, consumers, database }: Settings, text: string): string {
  const secrets = [...consumers.values()]
    .flatMap(({ wake }) => [wake?.http?.secret ?? "", ...Object.values(wake?.env ?? {})])
    // A short value is a setting, and hiding it would garble the text.
    .filter((value) => value.length >= 12);
  secrets.push(...passwordsIn(database));
  const isSecret = (word: string): boolean =>
    secrets.some((secret) => word.includes(secret)) || sources.some((source) => source.holdsSecret?.(word));
  return text.replace(/\S+/g, (word) => (isSecret(word) ? "[secret]" : word));
}
