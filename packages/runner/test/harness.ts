import type { Source } from "@linear-inbox/core";
import { withDefaults } from "@linear-inbox/network";
import { register, reviveWrites, sourceNeeds, storeAndDistribute } from "@linear-inbox/queue";
import { history, listRuns, openStore, sourceCursor } from "@linear-inbox/store";
import { onTestFinished } from "vitest";
import { type EngineName, newDatabase } from "../../../test/support/database.js";
import { recordingLogger } from "../../../test/support/inbox.js";
import { type Runner, syncSource } from "../src/index.js";

/** A runner with no jitter, on a database that knows the sources named. */
export async function newRunner(engine: EngineName, sources = ["feed"]) {
  const database = await newDatabase(engine);
  const logger = recordingLogger();

  /** Another connection, as another process would have. */
  async function connect(): Promise<Runner> {
    const store = await openStore(database.location, database.clock);
    onTestFinished(() => store.close());
    await register(store, { sources, consumers: [] });
    return {
      store,
      append: storeAndDistribute,
      sourceNeeds,
      afterGoodPoll: reviveWrites,
      runtime: withDefaults({ clock: database.clock, random: () => 0, logger }),
    };
  }

  const runner = await connect();
  const { store } = runner;
  return {
    ...database,
    runner,
    connect,
    log: logger.lines,
    sync: (source: Source, options = {}) => syncSource(runner, source, options),
    /** Oldest first, as are `runs`. */
    stored: async () => (await store.read((tx) => history(tx, { limit: 1000 }))).reverse(),
    runs: async () => (await store.read((tx) => listRuns(tx, undefined, 1000))).reverse(),
    cursor: (name = "feed") => store.read((tx) => sourceCursor(tx, name)),
  };
}

export function failWith(error: unknown): () => never {
  return () => {
    throw error;
  };
}

export const never = (): Promise<never> => new Promise(() => {});
