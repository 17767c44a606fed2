import { type RawBuilder, sql } from "kysely";

// The key of a lane, and some keys and queues of the outbox, are `<kind>/<source>` or `<kind>/<source>/<id>`.

export interface Renaming {
  from: string;
  to: string;
}

/** The `<kind>/` that a column starts with. The two engines share no function that finds a character. */
function kindIn(column: string): RawBuilder<string> {
  const rest = sql`ltrim(${sql.ref(column)}, 'abcdefghijklmnopqrstuvwxyz')`;
  return sql`substr(${sql.ref(column)}, 1, length(${sql.ref(column)}) - length(${rest}) + 1)`;
}

export function namesSource(column: string, source: string): RawBuilder<boolean> {
  const length = sql.lit(source.length + 1);
  return sql`substr(${sql.ref(column)} || '/', length(${kindIn(column)}) + 1, ${length}) = ${`${source}/`}`;
}

/** The column's value under the new name. */
export function renamedIn(column: string, { from, to }: Renaming): RawBuilder<string> {
  const kind = kindIn(column);
  return sql`(${kind} || cast(${to} as text) || substr(${sql.ref(column)}, length(${kind}) + ${sql.lit(from.length + 1)}))`;
}
