import type Sqlite from "better-sqlite3";
import {
  type CompiledQuery,
  type DatabaseConnection,
  DummyDriver,
  Kysely,
  type QueryResult,
  SqliteAdapter,
  SqliteIntrospector,
  SqliteQueryCompiler,
} from "kysely";
import type { Db } from "../engine.js";

const MAX_CACHED_STATEMENTS = 300;

/** Kysely's own driver prepares each statement anew. The engine takes care of transactions and turns. */
class CachingDriver extends DummyDriver implements DatabaseConnection {
  readonly #statements = new Map<string, Sqlite.Statement>();
  readonly #sqlite: Sqlite.Database;

  constructor(sqlite: Sqlite.Database) {
    super();
    this.#sqlite = sqlite;
  }

  override async acquireConnection(): Promise<DatabaseConnection> {
    return this;
  }

  async executeQuery<Row>({ sql, parameters }: CompiledQuery): Promise<QueryResult<Row>> {
    let statement = this.#statements.get(sql);
    if (!statement) {
      if (this.#statements.size >= MAX_CACHED_STATEMENTS) this.#statements.clear();
      statement = this.#sqlite.prepare(sql);
      this.#statements.set(sql, statement);
    }
    if (statement.reader) return { rows: statement.all(parameters) as Row[] };
    return { rows: [], numAffectedRows: BigInt(statement.run(parameters).changes) };
  }

  streamQuery(): never {
    throw new Error("the store streams no query");
  }
}

export function kyselyOn(sqlite: Sqlite.Database): Db {
  return new Kysely({
    dialect: {
      createDriver: () => new CachingDriver(sqlite),
      createAdapter: () => new SqliteAdapter(),
      createQueryCompiler: () => new SqliteQueryCompiler(),
      createIntrospector: (db) => new SqliteIntrospector(db),
    },
  });
}
