import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import pg from "pg";

/** Connections for set-up and checks, on a server whose commits wait for the disk. */
export async function openServer(scope, url) {
  const pool = new pg.Pool({ connectionString: url, max: 2 });
  scope.defer(() => pool.end());
  const show = async (setting) => (await pool.query(`show ${setting}`)).rows[0][setting];
  assert.equal(await show("fsync"), "on");
  assert.equal(await show("synchronous_commit"), "on");

  return {
    version: (await show("server_version")).split(" ")[0],
    query: async (text) => (await pool.query(text)).rows,
    /** Gives the planner the statistics that autovacuum would have gathered in a long-lived database. */
    async analyze(schema) {
      const { rows } = await pool.query("select tablename from pg_tables where schemaname = $1", [schema]);
      for (const { tablename } of rows) await pool.query(`analyze ${schema}.${tablename}`);
    },
    /** A name for a schema that is dropped with `owner`, and the inbox's URL for it. */
    newSchema(owner) {
      const schema = `bench_${randomBytes(6).toString("hex")}`;
      owner.defer(() => pool.query(`drop schema if exists ${schema} cascade`));
      const database = new URL(url);
      database.searchParams.set("schema", schema);
      return { schema, database: database.href };
    },
  };
}

/** By engine, a function that gives the location of a new database. Postgres is left out without its `url`. */
export async function openEngines(scope, url) {
  const server = url && (await openServer(scope, url));
  return { SQLite: () => scope.file(), ...(server && { Postgres: () => server.newSchema(scope).database }) };
}
