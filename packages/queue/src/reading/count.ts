/**
 * SQL for how many of a source's records in a span a plain reader gets. Each argument is SQL too. The records that are
 * addressed to one consumer are few, and subtracting them keeps the count within the index.
 */
export function countReadable(source: string, after: string | number, upTo?: string): string {
  const count = (table: "records" | "addressed_records") =>
    `(select count(*) from ${table} as counted where counted.source = ${source}
      and counted.seq > ${after} ${upTo === undefined ? "" : `and counted.seq <= ${upTo}`})`;
  return `(${count("records")} - ${count("addressed_records")})`;
}
