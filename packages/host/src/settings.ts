import type { InboxError, Source } from "@linear-inbox/core";

/** A source that the config names but that does not run. */
export interface IdleSource {
  name: string;
  /** Set if it is enabled but lacks something, such as its key. Only what needs the source fails with it. */
  problem?: InboxError;
}

/** What an inbox runs with, from a config file or from `openInbox`'s options. */
export interface Settings {
  /** The config file, absolute; undefined if there is none. */
  file: string | undefined;
  /** The files whose change calls for a reload, whether or not they exist yet. */
  watch: string[];
  /** An absolute path. */
  database: string;
  sources: Source[];
  idleSources: IdleSource[];
  /** The configured consumers, by name. */
  consumers: Record<string, object>;
  messageTtlDays: number;
  consumerCursorTtlDays: number;
}
