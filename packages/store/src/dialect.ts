import {
  type CompiledQuery,
  type DatabaseConnection,
  type Dialect,
  DummyDriver,
  Kysely,
  type QueryResult,
} from "kysely";
import type { Db } from "./engine.js";

export type Execute = (query: CompiledQuery) => Promise<QueryResult<unknown>>;

/** Kysely's own drivers prepare each statement anew. An engine sees to its transactions and connections itself. */
class OneConnection extends DummyDriver implements DatabaseConnection {
  readonly #execute: Execute;

  constructor(execute: Execute) {
    super();
    this.#execute = execute;
  }

  override async acquireConnection(): Promise<DatabaseConnection> {
    return this;
  }

  executeQuery<Row>(query: CompiledQuery): Promise<QueryResult<Row>> {
    // The query builder has derived the rows' type from the tables.
    return this.#execute(query) as Promise<QueryResult<Row>>;
  }

  streamQuery(): never {
    throw new Error("the store streams no query");
  }
}

export const MAX_PREPARED_STATEMENTS = 300;

export function kyselyOn(execute: Execute, dialect: Omit<Dialect, "createDriver">): Db {
  return new Kysely({ dialect: { ...dialect, createDriver: () => new OneConnection(execute) } });
}
