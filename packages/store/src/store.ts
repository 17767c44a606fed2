import { CompiledQuery } from "kysely";
import { type Db, type Engine, type Meta, SELECT_META } from "./engine.js";
import { migrate, refuseNewer } from "./migrations.js";

/** One visit to the database. Every storage operation takes one. */
export interface Tx {
  readonly db: Db;
  /** The database's clock. */
  readonly now: number;
  /** The newest `seq` ever given out. */
  lastSeq: number;
  /** Set it when there is something new for consumers: watchers are called after the commit. */
  news: boolean;
}

export interface Store extends Pick<Engine, "label" | "verify" | "countOn" | "backUp" | "close"> {
  read<T>(work: (tx: Tx) => Promise<T>): Promise<T>;
  /** All of `work` commits, or none of it. It may be run again, and must wait for nothing but the database. */
  write<T>(work: (tx: Tx) => Promise<T>): Promise<T>;
  /** A prompt to look again, from this process or another. Returns a function that unsubscribes. */
  watch(listener: () => void): () => void;
}

/** `watch` only speeds things up. Looking again this often is the guarantee. */
export const LOOK_AGAIN_MS = 1000;

const META = CompiledQuery.raw(SELECT_META);

async function begin(engine: Engine, db: Db, given?: Meta): Promise<Tx> {
  const meta = given ?? (await db.executeQuery<Meta>(META)).rows[0];
  if (!meta) throw new Error("the meta table is empty");
  // A newer release may have migrated the database since this process opened it.
  refuseNewer(engine, meta.version);
  return { db, now: meta.now, lastSeq: meta.last_seq, news: false };
}

export async function createStore(engine: Engine): Promise<Store> {
  try {
    await migrate(engine);
  } catch (error) {
    await engine.close();
    throw error;
  }

  const listeners = new Set<() => void>();
  const ring = (): void => {
    for (const listener of listeners) listener();
  };
  let unwatch: (() => void) | undefined;
  const stopWatching = (): void => {
    unwatch?.();
    unwatch = undefined;
  };

  return {
    label: engine.label,
    read: (work) => engine.read(async (db) => work(await begin(engine, db))),
    async write(work) {
      const { result, news } = await engine.write(async (db, meta) => {
        const tx = await begin(engine, db, meta);
        const result = await work(tx);
        if (tx.news) await engine.announce(db);
        return { result, news: tx.news };
      }, true);
      if (news) ring();
      return result;
    },
    watch(listener) {
      listeners.add(listener);
      unwatch ??= engine.watch(ring);
      return () => {
        listeners.delete(listener);
        if (listeners.size === 0) stopWatching();
      };
    },
    verify: engine.verify,
    countOn: engine.countOn,
    backUp: engine.backUp,
    close() {
      stopWatching();
      return engine.close();
    },
  };
}
