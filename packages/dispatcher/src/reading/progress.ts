import { randomUUID } from "node:crypto";
import { messageOf, type Runtime, repeat } from "@linear-inbox/core";
import type { Page, Reader } from "@linear-inbox/queue";
import {
  acknowledgeIn,
  endTurn,
  hasTurn,
  RENEW_MS,
  read,
  readOn,
  renewTurn,
  type Store,
  takeTurn,
} from "@linear-inbox/queue";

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
  const turn = { consumer: reader.consumer, owner: randomUUID() };
  const quietly = (work: Promise<void>): Promise<void> =>
    work.catch((error) => logger.debug(messageOf(error)));
  const stopRenewing = repeat(clock, RENEW_MS, () => quietly(store.write((tx) => renewTurn(tx, turn))));
  return {
    async nextPage() {
      const mine =
        (await store.read((tx) => hasTurn(tx, turn))) || (await store.write((tx) => takeTurn(tx, turn)));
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
