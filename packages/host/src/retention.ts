import { DAY, messageOf } from "@linear-inbox/core";
import { applyRetention } from "@linear-inbox/queue";
import { type Host, registerNames } from "./host.js";

/** Applies retention. A failure is logged: it only means that records stay longer. */
export async function removeOldRecords({ store, runtime, settings }: Host): Promise<void> {
  try {
    // A process that runs for months says again that its consumers are wanted, for one with another config.
    await registerNames(store, settings);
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
