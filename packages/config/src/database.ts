import { resolve } from "node:path";
import { isPostgres, OptionError } from "@linear-inbox/core";

/** An absolute path, or a Postgres URL. */
export function locateDatabase(database: string, resolvePath: (path: string) => string = resolve): string {
  // SQLite's name for a database in memory would here become a file of that name.
  if (database === ":memory:") {
    const fix = "Give a file's path. For a throwaway inbox, use a temporary folder.";
    throw new OptionError(["database"], "an inbox cannot be kept in memory", fix);
  }
  return isPostgres(database) ? database : resolvePath(database);
}
