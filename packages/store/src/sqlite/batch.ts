import type Sqlite from "better-sqlite3";
import type { Args, Batch, BatchStatement, Fields, RunBatch } from "../batch.js";

type Values = Record<string, unknown>;

interface Prepared {
  statement: Sqlite.Statement<unknown[], Values>;
  /** What each `?` stands for: an argument, or a column of the row so far. */
  order: { name: string; isColumn: boolean }[];
}

function textsOf(batch: Batch, names: string[]): readonly string[] {
  switch (batch.kind) {
    case "select":
      return batch.texts;
    case "insert":
      return [
        `insert into ${batch.table} (${names}) values (${names.map((name) => `@${name}`)}) ${batch.conflict}`,
      ];
    case "update":
      return [`update ${batch.table} set ${batch.set} where ${batch.where}`];
    case "delete":
      return [`delete from ${batch.table} where ${batch.where}`];
  }
}

function valuesOf({ order }: Prepared, args: Values, row: Values = {}): unknown[] {
  return order.map(({ name, isColumn }) => (isColumn ? row : args)[name]);
}

function select([first, ...joined]: Prepared[], args: Values): Values[] {
  let rows = first?.statement.all(valuesOf(first, args)) ?? [];
  for (const next of joined) {
    rows = rows.flatMap((row) => {
      const found = next.statement.all(valuesOf(next, args, row));
      if (found.length === 0)
        found.push(Object.fromEntries(next.statement.columns().map(({ name }) => [name, null])));
      return found.map((more) => Object.assign(more, row));
    });
  }
  return rows;
}

/** SQLite has no round trip to save, so the statement runs once for each set of arguments. */
export function batchRunnerOn(sqlite: Sqlite.Database): RunBatch {
  const prepared = new Map<BatchStatement, Prepared[]>();

  function prepare(batch: BatchStatement): Prepared[] {
    const made = textsOf(batch, Object.keys(batch.fields)).map((text) => {
      const order: Prepared["order"] = [];
      const sql = text.replace(/@(\d\.)?(\w+)/g, (_, level: string | undefined, name: string) => {
        order.push({ name, isColumn: level !== undefined });
        return "?";
      });
      return { statement: sqlite.prepare<unknown[], Values>(sql), order };
    });
    prepared.set(batch, made);
    return made;
  }

  return async <Row>(batch: BatchStatement, rows: readonly Args<Fields>[]) => {
    const statements = prepared.get(batch) ?? prepare(batch);
    // The statement's author has declared the rows' type.
    if (batch.kind === "select") return rows.flatMap((args) => select(statements, args) as Row[]);
    for (const one of statements) for (const args of rows) one.statement.run(valuesOf(one, args));
    return [];
  };
}
