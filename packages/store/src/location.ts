import { InboxError } from "@linear-inbox/core";

/** Whether `database` names a Postgres server and not a file. */
export function isPostgres(database: string): boolean {
  const scheme = /^([a-z][a-z0-9+]+):\/\//i.exec(database)?.[1]?.toLowerCase();
  if (scheme === undefined) return false;
  if (scheme === "postgres" || scheme === "postgresql") return true;
  throw new InboxError("config", `database: ${scheme}:// is not supported`, {
    fix: "Give a file's path for SQLite, or a postgres:// URL.",
  });
}
