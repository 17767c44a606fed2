import { InboxError, messageOf, Notifier, type Runtime, type WakeRules } from "@linear-inbox/core";
import {
  RENEW_MS,
  readyLanes,
  refreshQueue,
  type Store,
  type Tx,
  unknownConsumer,
} from "@linear-inbox/queue";

interface Wait {
  consumer: string;
  rules(): WakeRules;
  signal: AbortSignal;
}

/** Waits until a wake could be taken, and takes nothing. False if the signal aborts first. */
export async function waitForWork(
  { store, runtime }: { store: Store; runtime: Runtime },
  { consumer, rules, signal }: Wait,
): Promise<boolean> {
  const demands = () => [
    { consumer, rules: rules(), slots: 1, skipsWindow: false, skipsBackoff: true, refused: [] },
  ];
  async function readyInMs(tx: Tx): Promise<number> {
    const { lanes, nextInMs, unknown } = await readyLanes(tx, demands());
    if (unknown.length > 0) throw unknownConsumer(consumer);
    return lanes.length > 0 ? 0 : nextInMs();
  }

  async function look(): Promise<number> {
    const waitMs = await store.read(readyInMs);
    if (waitMs > 0) return waitMs;
    // A reader may have taken the records of a lane that is still queued.
    return store.write(async (tx) => {
      await refreshQueue(tx, consumer);
      return readyInMs(tx);
    });
  }

  const notifier = new Notifier();
  const unwatch = store.watch(notifier.notify);
  try {
    while (!signal.aborted) {
      const waitMs = await look().catch((error: unknown) => {
        if (!(error instanceof InboxError) || error.code !== "storage") throw error;
        runtime.logger.debug(messageOf(error));
        return RENEW_MS;
      });
      if (waitMs === 0) return true;
      await notifier.wait(runtime.clock, Math.min(waitMs, RENEW_MS), signal);
    }
    return false;
  } finally {
    unwatch();
  }
}
