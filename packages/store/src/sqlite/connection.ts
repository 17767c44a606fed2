import type Sqlite from "better-sqlite3";
import { SqliteAdapter, SqliteIntrospector, SqliteQueryCompiler } from "kysely";
import { type Execute, kyselyOn, MAX_PREPARED_STATEMENTS } from "../dialect.js";
import type { Db } from "../engine.js";

export function queryBuilderOn(sqlite: Sqlite.Database): Db {
  const statements = new Map<string, Sqlite.Statement>();
  const execute: Execute = async ({ sql, parameters }) => {
    let statement = statements.get(sql);
    if (!statement) {
      if (statements.size >= MAX_PREPARED_STATEMENTS) statements.clear();
      statement = sqlite.prepare(sql);
      statements.set(sql, statement);
    }
    if (statement.reader) return { rows: statement.all(parameters) };
    return { rows: [], numAffectedRows: BigInt(statement.run(parameters).changes) };
  };
  return kyselyOn(execute, {
    createAdapter: () => new SqliteAdapter(),
    createQueryCompiler: () => new SqliteQueryCompiler(),
    createIntrospector: (db) => new SqliteIntrospector(db),
  });
}
