import type { Batch, CompileBatch } from "../batch.js";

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
export const compileBatch: CompileBatch = (batch, fields) => {
  const order: string[] = [];
  const sql = textOf(batch, Object.keys(fields)).replace(/@(\w+)/g, (_, name: string) => {
    order.push(name);
    return "?";
  });
  return { sql, executions: (rows) => rows.map((row) => order.map((name) => row[name])) };
};
