import { messageOf, type Quota, type Source, type SourceContext } from "@linear-inbox/core";
import { saveSpending, sourceState } from "@linear-inbox/store";
import type { Runner } from "./admit.js";
import { type Cost, DEFAULT_QUOTA_SHARE, spend } from "./pace.js";

/** Adds up what a source reports of its requests. */
export class Meter {
  quota: Quota | undefined;
  readonly cost: Cost = { requests: 0, complexity: 0 };

  readonly onQuota = (seen: Quota): void => {
    if (seen.requests ?? seen.complexity) this.quota = seen;
    this.cost.requests++;
    this.cost.complexity += seen.cost ?? 0;
  };
}

/**
 * Runs a source's method other than its poll, and counts its requests against the quota share.
 * The count is stored in the background: the store's queue keeps it before any later write, and before a close.
 */
export async function callSource<T>(
  { store, runtime }: Pick<Runner, "store" | "runtime">,
  source: Source,
  signal: AbortSignal,
  call: (context: SourceContext) => Promise<T>,
): Promise<T> {
  const meter = new Meter();
  try {
    return await call({ ...runtime, signal, onQuota: meter.onQuota });
  } finally {
    if (meter.cost.requests > 0) {
      store
        .write(async (tx) => {
          const state = await sourceState(tx, source.name);
          const { at, debt } = spend(state, source.quotaShare ?? DEFAULT_QUOTA_SHARE, meter.cost, tx.now);
          // What a poll costs is learned from polls alone.
          await saveSpending(
            tx,
            source.name,
            { at, debt, perRequest: state.spending?.perRequest ?? 0 },
            meter.quota,
          );
        })
        .catch((error: unknown) => runtime.logger.debug(messageOf(error)));
    }
  }
}
