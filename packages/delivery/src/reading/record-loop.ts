import { randomUUID } from "node:crypto";
import type { Runtime } from "@linear-inbox/core";
import { InboxError, type InboxRecord, messageOf, Notifier, repeat, SECOND, sleep } from "@linear-inbox/core";
import { LOOK_AGAIN_MS, RENEW_MS, type Store } from "@linear-inbox/store";
import { acknowledgeIn } from "./acknowledge.js";
import type { Reader } from "./position.js";
import { read } from "./read.js";
import { endTurn, hasTurn, renewTurn, takeTurn } from "./turn.js";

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

const PAGE_SIZE = 50;
/** A database that stays away this long ends the loop with its error. */
const PATIENCE_MS = 60 * SECOND;

/** Yields each unread record, and acknowledges it when the next is asked for. */
export async function* recordLoop(
  { store, runtime, tasks }: LoopContext,
  reader: Reader,
  stop: AbortSignal | undefined,
): AsyncGenerator<InboxRecord, void, undefined> {
  const { clock, logger } = runtime;
  const turn = { consumer: reader.consumer, owner: randomUUID() };
  const notifier = new Notifier();
  const unwatch = store.watch(notifier.notify);
  const quietly = (work: Promise<void>): Promise<void> =>
    work.catch((error) => logger.debug(messageOf(error)));
  const stopRenewing = repeat(clock, RENEW_MS, () => quietly(store.write((tx) => renewTurn(tx, turn))));
  const letGo = async (): Promise<void> => {
    unwatch();
    await stopRenewing();
    await quietly(store.write((tx) => endTurn(tx, turn)));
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

  const ack = (seq: number): Promise<boolean> =>
    store.write(async (tx) => {
      const mine = await hasTurn(tx, turn);
      if (mine) await acknowledgeIn(tx, reader, seq);
      return mine;
    });

  async function nextPage(): Promise<InboxRecord[]> {
    const mine =
      (await store.read((tx) => hasTurn(tx, turn))) || (await store.write((tx) => takeTurn(tx, turn)));
    return mine ? (await read(store, reader, PAGE_SIZE)).records : [];
  }

  try {
    while (!signal.aborted) {
      const records = await patiently(nextPage);
      if (records.length === 0) await notifier.wait(clock, LOOK_AGAIN_MS, signal);
      for (const record of records) {
        if (signal.aborted) break;
        yield record;
        if (tasks.closed || !(await patiently(() => ack(record.seq)))) break;
      }
    }
  } finally {
    await letGo();
    release();
  }
}
