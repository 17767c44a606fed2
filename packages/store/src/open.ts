import type { Clock } from "@linear-inbox/core";
import { createStore, type Store } from "./store.js";

/** Opens the database at a path, making and migrating it as needed. */
export async function openStore(database: string, clock: Clock): Promise<Store> {
  const { openSqlite } = await import("./sqlite/engine.js");
  return createStore(openSqlite(database, clock));
}
