import {
  formatDuration,
  InboxError,
  messageOf,
  type Quota,
  SECOND,
  type Source,
  type SourceContext,
} from "@linear-inbox/core";
import { type Purpose, RESERVES, reserveWaitMs, saveQuota, sourceState } from "@linear-inbox/store";
import type { Runner } from "./admit.js";
import type { Cost } from "./pace.js";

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

function keptForPolls({ name }: Source, purpose: Purpose, waitMs: number): InboxError {
  const message = `less than ${100 * RESERVES[purpose]}% of the quota of source ${name} is left, and that is kept for polls`;
  const fix = `Try again in ${formatDuration(Math.ceil(waitMs / SECOND) * SECOND)}.`;
  return new InboxError("rate-limited", message, { fix, retryAfterMs: waitMs });
}

/**
 * Runs a source's method other than its poll, unless polls need what is left of the quota.
 * What is left afterwards is stored in the background: the store's queue keeps it before any later write, and before a close.
 */
export async function callSource<T>(
  { store, runtime }: Pick<Runner, "store" | "runtime">,
  source: Source,
  signal: AbortSignal,
  call: (context: SourceContext) => Promise<T>,
  purpose: Purpose = "other",
): Promise<T> {
  const waitMs = await store.read(async (tx) =>
    reserveWaitMs(await sourceState(tx, source.name), purpose, tx.now),
  );
  if (waitMs > 0) throw keptForPolls(source, purpose, waitMs);
  const meter = new Meter();
  try {
    return await call({ ...runtime, signal, onQuota: meter.onQuota });
  } finally {
    const { quota } = meter;
    if (quota) {
      store
        .write((tx) => saveQuota(tx, source.name, quota))
        .catch((error: unknown) => runtime.logger.debug(messageOf(error)));
    }
  }
}
