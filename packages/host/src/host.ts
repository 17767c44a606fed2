import { DAY, messageOf, type Runtime } from "@linear-inbox/core";
import { applyRetention, register, type Store } from "@linear-inbox/store";
import type { Settings } from "./settings.js";
import type { Tasks } from "./tasks.js";

/** What the parts of an open inbox share. */
export interface Host {
  readonly store: Store;
  readonly runtime: Runtime;
  readonly tasks: Tasks;
  /** Replaced whole by a reload. */
  settings: Settings;
}

export function registerNames(store: Store, { sources, idleSources, consumers }: Settings): Promise<void> {
  return register(store, {
    sources: [...sources, ...idleSources].map(({ name }) => name),
    consumers: [...consumers.keys()],
  });
}

/** Applies retention. A failure is logged: it only means that records stay longer. */
export async function tidy({ store, runtime, settings }: Host): Promise<void> {
  try {
    const removed = await applyRetention(store, {
      recordTtlMs: Math.round(settings.messageTtlDays * DAY),
      consumerTtlMs: Math.round(settings.consumerCursorTtlDays * DAY),
      configured: [...settings.consumers.keys()],
    });
    if (removed > 0) runtime.logger.info(`retention removed ${removed} acknowledged records`);
  } catch (error) {
    runtime.logger.warn(`retention failed: ${messageOf(error)}`);
  }
}
