import type { Tx } from "./store.js";

// A statement that is written for one set of arguments, as `@name`, and runs for many. Postgres takes
// them all in one round trip, so a transaction costs the same for one consumer or lane as for fifty.

export type Fields = Readonly<Record<string, "text" | "int">>;

export type Args<F extends Fields> = {
  readonly [Name in keyof F]: (F[Name] extends "int" ? number : string) | null;
};

export type Batch =
  | { kind: "select"; texts: readonly string[] }
  | { kind: "insert"; table: string; conflict: string }
  | { kind: "update"; table: string; set: string; where: string }
  | { kind: "delete"; table: string; where: string };

/** Its identity is what an engine caches its prepared form by. */
export type BatchStatement = Batch & { fields: Fields };

/** A change may resolve before the database has made it. If it fails, so does the rest of its transaction. */
export type RunBatch = <Row>(statement: BatchStatement, rows: readonly Args<Fields>[]) => Promise<Row[]>;

type Statement<F extends Fields, Result> = (
  tx: Pick<Tx, "runBatch">,
  rows: readonly Args<F>[],
) => Promise<Result>;

function statement<F extends Fields, Row>(batch: Batch, fields: F): Statement<F, Row[]> {
  const whole = { ...batch, fields };
  return (tx, rows) => (rows.length === 0 ? Promise.resolve([]) : tx.runBatch(whole, rows));
}

/**
 * The rows of every execution, in the order of the arguments. A further text runs for each row so far, and adds its
 * columns as a left join does. It names a column of the first text as `@1.name`.
 */
export function selectEach<Row>() {
  return <const F extends Fields>(fields: F, ...texts: string[]): Statement<F, Row[]> =>
    statement({ kind: "select", texts }, fields);
}

/** The fields are the columns. With `do update` in `conflict`, no two rows may have the same key. */
export function insertEach<const F extends Fields>(
  table: string,
  fields: F,
  conflict = "",
): Statement<F, unknown> {
  return statement({ kind: "insert", table, conflict }, fields);
}

/** No two sets of arguments may find the same row. */
export function updateEach<const F extends Fields>(
  table: string,
  fields: F,
  clauses: { set: string; where: string },
): Statement<F, unknown> {
  return statement({ kind: "update", table, ...clauses }, fields);
}

export function deleteEach<const F extends Fields>(
  table: string,
  fields: F,
  where: string,
): Statement<F, unknown> {
  return statement({ kind: "delete", table, where }, fields);
}
