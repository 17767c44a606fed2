import { type Expression, type ExpressionBuilder, expressionBuilder, type SqlBool, sql } from "kysely";
import type { Tx } from "./store.js";
import type { Tables } from "./tables.js";

/** Deletes at most `limit` of the rows that meet a condition, and returns how many. `key` is the primary key. */
export async function deleteSome<Table extends keyof Tables>(
  { db }: Tx,
  table: Table,
  key: readonly (keyof Tables[Table] & string)[],
  limit: number,
  where: (eb: ExpressionBuilder<Tables, Table>) => Expression<SqlBool>,
): Promise<number> {
  const name = sql.id(table);
  const columns = sql.join(key.map((column) => sql.id(column)));
  const condition = where(expressionBuilder<Tables, Table>());
  const some = sql`select ${columns} from ${name} where ${condition} limit ${limit}`;
  const { numAffectedRows } = await sql`delete from ${name} where (${columns}) in (${some})`.execute(db);
  return Number(numAffectedRows);
}
