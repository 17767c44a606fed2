import { randomBytes } from "node:crypto";
import { hostname } from "node:os";
import { insertEach, type Store, type Tx, updateEach } from "@linear-inbox/store";

const updateSeen = updateEach(
  "consumers",
  { name: "text", at: "int" },
  { set: "seen_at = @at", where: "name = @name and seen_at < @at" },
);

/** While a receiver is attached its holder's heartbeat speaks for it. This is for when that ends. */
export async function noteSeen(tx: Tx, consumers: readonly string[], at: number): Promise<void> {
  await updateSeen(
    tx,
    consumers.map((name) => ({ name, at })),
  );
}

const upsertHolder = insertEach(
  "holders",
  { id: "text", process: "text", consumers: "text", beat_at: "int" },
  "on conflict (id) do update set consumers = excluded.consumers, beat_at = excluded.beat_at, misses = 0",
);

/** This process as a holder of wakes: one row and one locked file, however many consumers it serves. */
export class Heartbeat {
  readonly id = randomBytes(8).toString("hex");
  /** What the row said at the last commit. */
  consumers: readonly string[] = [];
  #unlock: (() => void) | undefined;

  async write(tx: Tx, consumers: readonly string[]): Promise<void> {
    this.#unlock ??= await tx.locks.take(this.id);
    const row = { id: this.id, process: `${hostname()}:${process.pid}`, beat_at: tx.now };
    await upsertHolder(tx, [{ ...row, consumers: JSON.stringify(consumers) }]);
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
        if (unfinished.length === 0) await tx.db.deleteFrom("holders").where("id", "=", this.id).execute();
      });
      if (unfinished.length === 0) store.locks.remove(this.id);
    } finally {
      void Promise.allSettled(unfinished).then(unlock);
    }
  }
}
