import { type Expression, type RawBuilder, sql } from "kysely";

/**
 * How many of a source's records in a span a plain reader gets. Those addressed to one consumer are
 * few, and subtracting them keeps the count within the index.
 */
export function countReadable(
  source: Expression<unknown>,
  after: Expression<unknown>,
  upTo?: number,
): RawBuilder<number> {
  const count = (table: "records" | "addressed_records") =>
    sql`(select count(*) from ${sql.id(table)} as counted where counted.source = ${source}
      and counted.seq > ${after} ${upTo === undefined ? sql`` : sql`and counted.seq <= ${upTo}`})`;
  return sql<number>`(${count("records")} - ${count("addressed_records")})`;
}
