import { resolve } from "node:path";
import { InboxError, isPostgres } from "@linear-inbox/core";

/** SQLite's name for a database in memory would here become a file of that name. */
export function refuseMemory(database: string): void {
  if (database !== ":memory:") return;
  throw new InboxError("config", "database: an inbox cannot be kept in memory", {
    fix: "Give a file's path. For a throwaway inbox, use a temporary folder.",
  });
}

/** An absolute path, or a Postgres URL. */
export function locateDatabase(database: string): string {
  refuseMemory(database);
  return isPostgres(database) ? database : resolve(database);
}
