import { PostgresAdapter, sql } from "kysely";
import type { Tx } from "./store.js";

/**
 * Lets this transaction free the write lock before it is on the disk. A crash of the server may then undo it, whole,
 * unless a later one has committed. Now and then Postgres makes a new log file as it commits, which takes up to 100 ms.
 */
export async function commitLazily({ db }: Tx): Promise<void> {
  if (db.getExecutor().adapter instanceof PostgresAdapter)
    await sql`set local synchronous_commit = off`.execute(db);
}
