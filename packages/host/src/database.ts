import { existsSync } from "node:fs";
import { defaultSettings, type InboxOptions } from "@linear-inbox/config";
import { InboxError, isPostgres, pasteable } from "@linear-inbox/core";
import { withDefaults } from "@linear-inbox/network";
import { openStore, sourceStates, type Tx } from "@linear-inbox/store";
import { loadSettings } from "./load-settings.js";

/** Asks a question of the database, without making one. Undefined if there is no such file. */
export async function peekAt<T>(database: string, ask: (tx: Tx) => Promise<T>): Promise<T | undefined> {
  if (!isPostgres(database) && !existsSync(database)) return undefined;
  const store = await openStore(database, withDefaults({}).clock);
  return store.read(ask).finally(() => store.close());
}

async function isPolled(database: string): Promise<boolean> {
  const states = await peekAt(database, sourceStates);
  return states?.some((state) => state.lastSuccessAt) ?? false;
}

/** An inbox that was never polled counts as missing, since any command makes an empty one. */
export async function requireDatabase(options: InboxOptions): Promise<void> {
  const { database } = await loadSettings(options);
  if (await isPolled(database)) return;
  const place = isPostgres(database) ? "the Postgres database" : database;
  throw new InboxError("storage", `${place} is missing or has never been polled, so nothing was synced`, {
    fix: `Restore it. Or start again with ${pasteable("linear-inbox sync --since 1d")}, which also stores the last day's events.`,
  });
}

/** The database that is used with no config, if anything has been polled into it. */
export async function polledDefaultDatabase(): Promise<string | undefined> {
  const { database } = defaultSettings();
  return (await isPolled(database)) ? database : undefined;
}
