import { randomBytes } from "node:crypto";
import { noteSeen, removeHolder, type Store, saveHolder, type Tx } from "@linear-inbox/queue";

/** This process as a holder of wakes or of a reader's turn: one row and one locked file, however many consumers it serves. */
export class Heartbeat {
  readonly id = randomBytes(8).toString("hex");
  /** What the row said at the last commit. */
  consumers: readonly string[] = [];
  #unlock: (() => void) | undefined;

  async write(tx: Tx, consumers: readonly string[]): Promise<void> {
    this.#unlock ??= await tx.locks.take(this.id);
    await saveHolder(tx, this.id, consumers);
    const detached = this.consumers.filter((name) => !consumers.includes(name));
    await noteSeen(tx, detached, tx.now);
  }

  /** While receivers are `unfinished` it stays a holder, and once they end it looks dead, which frees their lanes. */
  async end(store: Store, unfinished: readonly Promise<unknown>[]): Promise<void> {
    const unlock = this.#unlock;
    if (!unlock) return;
    try {
      await store.write(async (tx) => {
        await this.write(tx, []);
        if (unfinished.length === 0) await removeHolder(tx, this.id);
      });
      if (unfinished.length === 0) store.locks.remove(this.id);
    } finally {
      void Promise.allSettled(unfinished).then(unlock);
    }
  }
}
