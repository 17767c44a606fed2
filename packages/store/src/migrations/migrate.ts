import { InboxError } from "@linear-inbox/core";
import { sql } from "kysely";
import type { Db, Engine } from "../engine.js";
import { schema1 } from "./schema-1.js";
import { schema2 } from "./schema-2.js";
import { schema3 } from "./schema-3.js";
import { schema4 } from "./schema-4.js";
import { schema5 } from "./schema-5.js";
import { schema6 } from "./schema-6.js";
import { schema7 } from "./schema-7.js";
import { schema8 } from "./schema-8.js";
import { schema9 } from "./schema-9.js";

type Migration = (types: Engine["types"], engine: Engine) => string;

/** Forward only. A released migration never changes: add the next one. */
const MIGRATIONS: readonly Migration[] = [
  schema1,
  schema2,
  schema3,
  schema4,
  schema5,
  schema6,
  schema7,
  schema8,
  schema9,
];

export const SCHEMA_VERSION = MIGRATIONS.length;

export function refuseNewer(engine: Engine, version: number): void {
  if (version <= SCHEMA_VERSION) return;
  throw new InboxError(
    "storage",
    `${engine.label} has schema version ${version}, which is newer than version ${SCHEMA_VERSION} of this linear-inbox`,
    { fix: "Upgrade linear-inbox here too. The database was left as it is." },
  );
}

async function versionOf(engine: Engine, db: Db): Promise<number> {
  if (!(await engine.isSetUp(db))) return 0;
  const meta = await db.selectFrom("meta").select("version").executeTakeFirst();
  if (!meta) {
    throw new InboxError("storage", `${engine.label} is damaged: it has no schema version`, {
      fix: "It was left as it is. Restore a backup, or set `database` to a new place.",
    });
  }
  refuseNewer(engine, meta.version);
  return meta.version;
}

/** Brings the schema up to date in one transaction. Any number of processes may race here. */
export async function migrate(engine: Engine): Promise<void> {
  const found = await engine.read((db) => versionOf(engine, db));
  await engine.prepare();
  if (found === SCHEMA_VERSION) return;
  await engine.write(async (db) => {
    const version = await versionOf(engine, db);
    if (version === 0) await engine.claim(db);
    for (const migration of MIGRATIONS.slice(version)) {
      for (const statement of migration(engine.types, engine).split(";"))
        await sql.raw(statement).execute(db);
    }
    await db.updateTable("meta").set({ version: SCHEMA_VERSION }).execute();
  });
}
