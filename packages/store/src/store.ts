import { CompiledQuery } from "kysely";
import type { RunBatch } from "./batch.js";
import { type Db, type Engine, type Meta, SELECT_META, type WriteOptions } from "./engine.js";
import { migrate, refuseNewer } from "./migrations/migrate.js";
import { type ProcessLocks, processLocks } from "./process-locks.js";

/** One visit to the database. Every storage operation takes one. */
export interface Tx {
  readonly db: Db;
  readonly runBatch: RunBatch;
  readonly locks: ProcessLocks;
  /** The database's clock. */
  readonly now: number;
  /** The newest `seq` ever given out. */
  lastSeq: number;
  /** Differs for each state of the subscriptions, and is empty if there has never been one. */
  subscriptionsId: string;
  /** How many earlier transactions have set `changed`. */
  readonly changes: number;
  /** Set it when there is something new for consumers: watchers are called after the commit. */
  changed: boolean;
}

/** `changes` is the count after the commit, where that is known. */
export type Watcher = (changes?: number) => void;

export interface Store
  extends Pick<
    Engine,
    "label" | "condition" | "limitWaits" | "letOthersWrite" | "verify" | "countOn" | "backUp" | "close"
  > {
  readonly locks: ProcessLocks;
  read<T>(work: (tx: Tx) => Promise<T>): Promise<T>;
  /** All of `work` commits, or none of it. It may be run again, and must wait for nothing but the database. */
  write<T>(work: (tx: Tx) => Promise<T>, options?: WriteOptions): Promise<T>;
  /** Tells of changes by this process or another. A call can be lost. Returns a function that unsubscribes. */
  watch(watcher: Watcher): () => void;
}

const META = CompiledQuery.raw(SELECT_META);

export async function createStore(engine: Engine): Promise<Store> {
  try {
    await migrate(engine);
  } catch (error) {
    await engine.close();
    throw error;
  }
  const locks = processLocks(engine.lockPrefix());

  async function begin(db: Db, given?: Meta): Promise<Tx> {
    const meta = given ?? (await db.executeQuery<Meta>(META)).rows[0];
    if (!meta) throw new Error("the meta table is empty");
    // A newer release may have migrated the database since this process opened it.
    refuseNewer(engine, meta.version);
    const { now, changes, last_seq: lastSeq, subscriptions_id: subscriptionsId } = meta;
    return {
      db,
      runBatch: engine.batchRunner(db),
      locks,
      now,
      lastSeq,
      subscriptionsId,
      changes,
      changed: false,
    };
  }

  const watchers = new Set<Watcher>();
  const notify: Watcher = (changes) => {
    for (const watcher of watchers) watcher(changes);
  };
  let unwatch: (() => void) | undefined;
  const stopWatching = (): void => {
    unwatch?.();
    unwatch = undefined;
  };

  return {
    label: engine.label,
    locks,
    read: (work) => engine.read(async (db) => work(await begin(db))),
    async write(work, options) {
      const { result, tx } = await engine.write(
        async (db, meta) => {
          const tx = await begin(db, meta);
          // An engine that gave no meta has started nothing ahead.
          if (!meta) options?.first?.(tx);
          const result = await work(tx);
          if (tx.changed) await engine.announce(db, tx.changes + 1);
          return { result, tx };
        },
        { ...options, withMeta: true },
      );
      if (tx.changed) notify(tx.changes + 1);
      return result;
    },
    watch(watcher) {
      watchers.add(watcher);
      unwatch ??= engine.watch(notify);
      return () => {
        watchers.delete(watcher);
        if (watchers.size === 0) stopWatching();
      };
    },
    letOthersWrite: engine.letOthersWrite,
    condition: engine.condition,
    limitWaits: engine.limitWaits,
    verify: engine.verify,
    countOn: engine.countOn,
    backUp: engine.backUp,
    close() {
      stopWatching();
      return engine.close();
    },
  };
}
