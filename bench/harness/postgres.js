import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import pg from "pg";

/** A connection for set-up and checks, on a server whose commits wait for the disk. */
export async function openServer(scope, url) {
  const client = new pg.Client(url);
  await client.connect();
  scope.defer(() => client.end());
  const show = async (setting) => (await client.query(`show ${setting}`)).rows[0][setting];
  assert.equal(await show("fsync"), "on");
  assert.equal(await show("synchronous_commit"), "on");

  return {
    version: (await show("server_version")).split(" ")[0],
    query: async (text) => (await client.query(text)).rows,
    /** A name for a schema that is dropped with `owner`, and the inbox's URL for it. */
    newSchema(owner) {
      const schema = `bench_${randomBytes(6).toString("hex")}`;
      owner.defer(() => client.query(`drop schema if exists ${schema} cascade`));
      const database = new URL(url);
      database.searchParams.set("schema", schema);
      return { schema, database: database.href };
    },
  };
}
