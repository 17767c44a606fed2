import type Sqlite from "better-sqlite3";
import type { Args, Batch, BatchStatement, Fields, RunBatch } from "../batch.js";

function textOf(batch: Batch, names: string[]): string {
  switch (batch.kind) {
    case "select":
      return batch.text;
    case "insert":
      return `insert into ${batch.table} (${names}) values (${names.map((name) => `@${name}`)}) ${batch.conflict}`;
    case "update":
      return `update ${batch.table} set ${batch.set} where ${batch.where}`;
    case "delete":
      return `delete from ${batch.table} where ${batch.where}`;
  }
}

/** SQLite has no round trip to save, so the statement runs once for each set of arguments. */
export function batchRunnerOn(sqlite: Sqlite.Database): RunBatch {
  const prepared = new Map<BatchStatement, { statement: Sqlite.Statement; order: string[] }>();

  function prepare(batch: BatchStatement): { statement: Sqlite.Statement; order: string[] } {
    const order: string[] = [];
    const sql = textOf(batch, Object.keys(batch.fields)).replace(/@(\w+)/g, (_, name: string) => {
      order.push(name);
      return "?";
    });
    const made = { statement: sqlite.prepare(sql), order };
    prepared.set(batch, made);
    return made;
  }

  return async <Row>(batch: BatchStatement, rows: readonly Args<Fields>[]) => {
    const { statement, order } = prepared.get(batch) ?? prepare(batch);
    // The statement's author has declared the rows' type.
    if (batch.kind === "select")
      return rows.flatMap((row) => statement.all(order.map((name) => row[name])) as Row[]);
    for (const row of rows) statement.run(order.map((name) => row[name]));
    return [];
  };
}
