import { readFileSync, writeFileSync } from "node:fs";
import type { Clock } from "@linear-inbox/core";
import { openStore, type Store } from "@linear-inbox/store";
import Sqlite from "better-sqlite3";

/** So that the ledger reads the records and stops again only after a commit that touched them. */
const COUNT_RECORD_WRITES = [
  "create table record_writes as select 0 as n",
  ...["insert", "update", "delete"].map(
    (write) =>
      `create trigger count_${write} after ${write} on records begin update record_writes set n = n + 1; end`,
  ),
  "create trigger count_stop after insert on stops begin update record_writes set n = n + 1; end",
  `create trigger count_move after update of reason on deliveries when new.reason = 'moved'
   begin update record_writes set n = n + 1; end`,
].join(";");

let empty: Buffer | undefined;

/** Opens a new database. Every history starts at the same time, so only the first is migrated and the rest are copies. */
export async function openNewDatabase(path: string, clock: Clock): Promise<Store> {
  if (empty) writeFileSync(path, empty);
  else {
    await (await openStore(path, clock)).close();
    new Sqlite(path).exec(COUNT_RECORD_WRITES).close();
    empty = readFileSync(path);
  }
  return openStore(path, clock);
}
