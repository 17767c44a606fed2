import {
  InboxError,
  type InboxRecord,
  messageOf,
  Notifier,
  type Runtime,
  SECOND,
  sleep,
} from "@linear-inbox/core";
import { LOOK_AGAIN_MS, type Page, type Reader, type Store } from "@linear-inbox/queue";
import { progressInMemory, storedProgress } from "./progress.js";

interface LoopContext {
  store: Store;
  runtime: Runtime;
  /** How the loop learns that the inbox is closing. If it is not waited for, `abandon` cleans up in its place. */
  tasks: {
    readonly closed: boolean;
    hold(
      signal: AbortSignal | undefined,
      abandon: () => Promise<void>,
    ): { signal: AbortSignal; release(): void };
  };
}

/** A database that stays away this long ends the loop with its error. */
const PATIENCE_MS = 60 * SECOND;

/** What the loop's user could not tell from the records alone. */
function newsOf(page: Page | undefined, { consumer }: Reader): string | undefined {
  if (!page) return `another loop is reading for consumer ${consumer}; this one waits until that has ended`;
  const { missed } = page.position;
  if (missed === 0) return undefined;
  return `${missed} of the records of consumer ${consumer} had been removed before it acknowledged them`;
}

/** Yields each unread record once. With `ack`, it acknowledges a record when the next is asked for. */
export async function* recordLoop(
  { store, runtime, tasks }: LoopContext,
  reader: Reader,
  { stop, ack }: { stop: AbortSignal | undefined; ack: boolean },
): AsyncGenerator<InboxRecord, void, undefined> {
  const { clock, logger } = runtime;
  const progress = ack ? storedProgress(store, runtime, reader) : progressInMemory(store, reader);
  const notifier = new Notifier();
  const unwatch = store.watch(notifier.notify);
  const letGo = (): Promise<void> => {
    unwatch();
    return progress.end();
  };
  const { signal, release } = tasks.hold(stop, letGo);

  async function patiently<T>(work: () => Promise<T>): Promise<T> {
    for (const started = clock.now(); ; await sleep(clock, LOOK_AGAIN_MS, signal)) {
      try {
        return await work();
      } catch (error) {
        const passing = error instanceof InboxError && error.code === "storage";
        if (!passing || signal.aborted || clock.now() - started > PATIENCE_MS) throw error;
        logger.warn(messageOf(error));
      }
    }
  }

  let lastNews: string | undefined;
  async function nextRecords(): Promise<InboxRecord[]> {
    const page = await patiently(progress.nextPage);
    const news = newsOf(page, reader);
    if (news && news !== lastNews) logger[page ? "warn" : "info"](news);
    lastNews = news;
    return page?.records ?? [];
  }

  try {
    while (!signal.aborted) {
      const records = await nextRecords();
      if (records.length === 0) await notifier.wait(clock, LOOK_AGAIN_MS, signal);
      for (const record of records) {
        if (signal.aborted) break;
        yield record;
        if (tasks.closed || !(await patiently(() => progress.pass(record.seq)))) break;
      }
    }
  } finally {
    await letGo();
    release();
  }
}
