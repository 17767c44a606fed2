import type { Runtime, Source, SourceContext } from "@linear-inbox/core";
import type { Purpose, Store } from "@linear-inbox/queue";

export interface Sender {
  store: Store;
  runtime: Runtime;
  /** Runs a source's method, unless polls need what is left of the quota. */
  callSource<T>(
    source: Source,
    signal: AbortSignal,
    call: (context: SourceContext) => Promise<T>,
    purpose?: Purpose,
  ): Promise<T>;
}
