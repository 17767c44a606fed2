import { join } from "node:path";
import { checkOptions, type InboxError, type Routes, type Source } from "@linear-inbox/core";
import { stateFolder } from "@linear-inbox/source-linear";
import type { ConsumerSettings } from "./consumers.js";
import type { McpServerEntry } from "./mcp-servers.js";
import { inboxSchema } from "./schema/inbox.js";

/** A source that the config names but that does not run. */
export interface IdleSource {
  name: string;
  /** Set if it is enabled but lacks something, such as its key. Only what needs the source fails with it. */
  problem?: InboxError | undefined;
}

/** What the config file says of a source. */
export interface Account {
  /** Equal for equal settings, so that a reload leaves an unchanged source running. */
  fingerprint: string;
  /** The environment variable that holds its key. */
  keyVariable: string | undefined;
  /** The variable that each key of its `oauth` consists of, such as `client_secret`. */
  oauthVariables: Record<string, string>;
  /** Its key file or token folder. */
  keyPath: string | undefined;
  /** Its condenser's program, if it runs. */
  condenser: string | undefined;
  /** Why it runs without the webhook that the config asks for. */
  webhookProblem: InboxError | undefined;
}

/** The config's `web` section. */
export interface WebSettings {
  port?: number | undefined;
  host?: string | undefined;
  token?: string | undefined;
  /** Names that the `Host` header may have, besides loopback's and `host`. */
  allowedHosts?: readonly string[] | undefined;
  /** Set if the token's variable is unset. The page is then not served. */
  problem?: InboxError | undefined;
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
  /** The sources that the config file names, whether or not they run. */
  accounts: Map<string, Account>;
  /** Shared through reloads, so that a source which outlives these settings finds their successor. */
  reloaded: { settings?: Settings };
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

export function defaultSettings(): Settings {
  const { shutdownGrace, messageTtlDays, consumerCursorTtlDays } = checkOptions(inboxSchema, {});
  return {
    file: undefined,
    watch: [],
    stamp: "",
    database: join(stateFolder(), "inbox.db"),
    sources: [],
    idleSources: [],
    accounts: new Map(),
    reloaded: {},
    consumers: new Map(),
    routes: undefined,
    web: undefined,
    mcpServers: {},
    problem: undefined,
    shutdownGraceMs: shutdownGrace,
    messageTtlDays,
    consumerCursorTtlDays,
  };
}
