import type { InboxError, Runtime, Source, TraceTarget } from "@linear-inbox/core";
import type { ConfiguredConsumers } from "@linear-inbox/queue";
import type { Store } from "@linear-inbox/store";

/** What this process's config says, as far as an answer needs it. */
export interface Setup {
  sources: readonly Source[];
  /** Those that the config names and that do not run. One with a problem is enabled. */
  idleSources: readonly { name: string; problem?: InboxError | undefined }[];
  consumers: ConfiguredConsumers;
  /** Why nothing can be polled, of all sources or of the one named. */
  nothingToPoll(name?: string): InboxError;
  /** Reads a pasted link, also with no running source. */
  locate(link: string): TraceTarget | undefined;
  /** The user that a cursor follows, also of a source that does not run. */
  viewerOf(cursor: string): string | undefined;
}

export interface Inspected extends Setup {
  store: Store;
  runtime: Runtime;
}
