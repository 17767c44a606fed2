import { messageOf, type Runtime, repeat } from "@linear-inbox/core";
import {
  acknowledgeIn,
  endTurn,
  hasTurn,
  type Page,
  RENEW_MS,
  type Reader,
  read,
  readOn,
  type Store,
  type Tx,
  takeTurn,
} from "@linear-inbox/queue";
import { Heartbeat } from "../heartbeat.js";

/** How a reading loop keeps its place. */
export interface Progress {
  /** Undefined while another loop holds the consumer. */
  nextPage(): Promise<Page | undefined>;
  /** Moves past a record. False if the rest of its page is no longer this loop's. */
  pass(seq: number): Promise<boolean>;
  end(): Promise<void>;
}

const PAGE_SIZE = 50;

/** By acknowledging, which only one loop at a time may do for a consumer. */
export function storedProgress(store: Store, { clock, logger }: Runtime, reader: Reader): Progress {
  const heartbeat = new Heartbeat();
  const turn = { consumer: reader.consumer, holder: heartbeat.id };
  const beat = async (tx: Tx): Promise<void> => {
    await heartbeat.write(tx, [reader.consumer]);
    heartbeat.consumers = [reader.consumer];
  };
  async function take(tx: Tx): Promise<boolean> {
    const isTaken = await takeTurn(tx, turn);
    if (isTaken) await beat(tx);
    return isTaken;
  }
  const quietly = (work: Promise<void>): Promise<void> =>
    work.catch((error) => logger.debug(messageOf(error)));
  const stopRenewing = repeat(clock, RENEW_MS, () =>
    quietly(store.write(async (tx) => ((await hasTurn(tx, turn)) ? beat(tx) : undefined))),
  );
  return {
    async nextPage() {
      const mine = (await store.read((tx) => hasTurn(tx, turn))) || (await store.write(take));
      return mine ? read(store, reader, PAGE_SIZE) : undefined;
    },
    pass: (seq) =>
      store.write(async (tx) => {
        const mine = await hasTurn(tx, turn);
        if (mine) await acknowledgeIn(tx, reader, seq);
        return mine;
      }),
    async end() {
      await stopRenewing();
      await quietly(store.write((tx) => endTurn(tx, turn)));
      await quietly(heartbeat.end(store, []));
    },
  };
}

/** In memory, so the records stay unread and any number of loops can run. */
export function progressInMemory(store: Store, reader: Reader): Progress {
  let shownUpTo = 0;
  return {
    nextPage: () => readOn(store, reader, PAGE_SIZE, shownUpTo),
    async pass(seq) {
      shownUpTo = Math.max(shownUpTo, seq);
      return true;
    },
    async end() {},
  };
}
