import { type Clock, isPostgres, type Logger } from "@linear-inbox/core";
import { createStore, type Store } from "./store.js";

/** Opens the database at a path or URL, making and migrating it as needed. Only its own driver is loaded. */
export async function openStore(database: string, clock: Clock, logger?: Logger): Promise<Store> {
  if (isPostgres(database))
    return createStore((await import("./postgres/engine.js")).openPostgres(database, logger));
  return createStore((await import("./sqlite/engine.js")).openSqlite(database, clock, logger));
}
