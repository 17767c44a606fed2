import { deleteEach, type Tables, type Tx } from "@linear-inbox/store";
import { sql } from "kysely";
import { REMOVAL_STEP } from "./retention/step.js";
import { noteFormerName } from "./sources/former-names.js";

// The rows that belong to a source, a consumer or a record, in all tables. They move or go together.

type SourceTable = {
  [Name in keyof Tables]: "source" extends keyof Tables[Name] ? Name : never;
}[keyof Tables];

/** Every table with a `source` column, and what is unique within one source there. A missing one does not compile. */
const UNIQUE_BY: Record<SourceTable, string[]> = {
  records: ["key"],
  superseded: [],
  addressed_records: [],
  retired_keys: ["key"],
  handled: [],
  schedulers: ["process"],
  cursors: ["consumer"],
  deliveries: [],
  lanes: [],
  stops: ["key", "consumer"],
  outbox: [],
  threads: ["key"],
  runs: [],
  decisions: [],
};

/** Gives every row of `from` to `to`, which must be registered. Where both have a row, that of `from` stays. */
export async function moveSourceRows(tx: Tx, from: string, to: string): Promise<void> {
  const { db } = tx;
  await noteFormerName(tx, from, to);
  for (const [name, unique] of Object.entries(UNIQUE_BY)) {
    const table = sql.id(name);
    if (unique.length > 0) {
      const key = sql.join(unique.map((column) => sql.id(column)));
      await sql`delete from ${table} where source = ${to}
        and (${key}) in (select ${key} from ${table} where source = ${from})`.execute(db);
    }
    await sql`update ${table} set source = ${to} where source = ${from}`.execute(db);
  }
  // A key is either stored or retired, and removing a record retires its key.
  await db
    .deleteFrom("retired_keys")
    .where("source", "=", to)
    .where("key", "in", db.selectFrom("records").select("key").where("source", "=", to))
    .execute();
  await db.deleteFrom("sources").where("name", "=", from).execute();
}

/** Deletes some of a source's records, and keeps no key. Tells whether there may be more. */
export async function deleteSomeRecords({ db }: Tx, source: string): Promise<boolean> {
  const some = db.selectFrom("records").select("seq").where("source", "=", source).limit(REMOVAL_STEP);
  const { numDeletedRows } = await db
    .deleteFrom("records")
    .where("seq", "in", some)
    .executeTakeFirstOrThrow();
  return numDeletedRows === BigInt(REMOVAL_STEP);
}

export async function deleteSourceRows({ db }: Tx, source: string): Promise<void> {
  for (const name of Object.keys(UNIQUE_BY))
    await sql`delete from ${sql.id(name)} where source = ${source}`.execute(db);
  await db.deleteFrom("sources").where("name", "=", source).execute();
}

/** Leaves the source's records, and nothing to do about them. */
export async function deleteWorkOfSource({ db }: Tx, source: string): Promise<void> {
  for (const table of ["deliveries", "lanes", "outbox", "addressed_records"] as const)
    await db.deleteFrom(table).where("source", "=", source).execute();
}

const deletionsBySeq = ["deliveries", "outbox", "addressed_records", "records"].map((table) =>
  deleteEach(table, { seq: "int" }, "seq = @seq"),
);

export async function deleteRowsOfRecords(tx: Tx, records: readonly { seq: number }[]): Promise<void> {
  for (const deleteRows of deletionsBySeq) await deleteRows(tx, records);
}

export async function deleteRowsOfConsumer({ db }: Tx, name: string): Promise<void> {
  const wakes = db.selectFrom("wakes").select("id").where("consumer", "=", name);
  await db.deleteFrom("attempts").where("wake", "in", wakes).execute();
  for (const table of [
    "deliveries",
    "wakes",
    "lanes",
    "issue_wakes",
    "loop_notices",
    "stops",
    "cursors",
  ] as const)
    await db.deleteFrom(table).where("consumer", "=", name).execute();
  await db.deleteFrom("consumers").where("name", "=", name).execute();
}
