import type { Compilable, CompiledQuery, QueryResult } from "kysely";
import type { Db } from "./engine.js";
import type { Tx } from "./store.js";

/** Stands for a value while a query is built. */
class Slot<Args> {
  readonly take: (args: Args) => unknown;

  constructor(take: (args: Args) => unknown) {
    this.take = take;
  }
}

export type Param<Args> = <T>(take: (args: Args) => T) => T;
export type Prepared<Args, Row> = (tx: Tx, args: Args) => Promise<QueryResult<Row>>;

/**
 * A query that is built once for each connection. For a small query, building costs more than
 * running, so those that run for each record or batch are written this way.
 */
export function prepared<Args>() {
  return <Row>(build: (db: Db, param: Param<Args>) => Compilable<Row>): Prepared<Args, Row> => {
    const built = new WeakMap<Db, CompiledQuery<Row>>();
    const param: Param<Args> = <T>(take: (args: Args) => T) => new Slot(take) as T;
    return ({ db }, args) => {
      const query = built.get(db) ?? build(db, param).compile();
      built.set(db, query);
      const parameters = query.parameters.map((value) => (value instanceof Slot ? value.take(args) : value));
      return db.executeQuery({ ...query, parameters });
    };
  };
}
