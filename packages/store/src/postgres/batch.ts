import type { Batch, BatchStatement } from "../batch.js";

/**
 * `offset 0` keeps a subquery from being merged into a join, and changes go by `ctid`. Each set of
 * arguments is then looked up by index, however small the table was when the plan was cached.
 */
function textOf(batch: Batch, names: string[], args: string): string {
  if (batch.kind === "select") {
    const found = batch.texts.map((text, at) => {
      const rows = `lateral (select * from (${text}) as one offset 0) as found${at + 1}`;
      return at === 0 ? `, ${rows}` : ` left join ${rows} on true`;
    });
    return `select ${found.map((_, at) => `found${at + 1}.*`)} from ${args}${found.join("")}`;
  }
  const { table } = batch;
  if (batch.kind === "insert")
    return `insert into ${table} (${names}) select * from ${args} ${batch.conflict}`;
  const hits = `${args}, lateral (select ctid as _place from ${table} where ${batch.where} offset 0) as hit`;
  const change =
    batch.kind === "update" ? `update ${table} set ${batch.set} from` : `delete from ${table} using`;
  return `${change} ${hits} where ${table}.ctid = hit._place`;
}

const texts = new Map<BatchStatement, string>();

/** All the arguments go as one JSON parameter. */
export function sqlOf(batch: BatchStatement): string {
  const known = texts.get(batch);
  if (known) return known;
  const { fields } = batch;
  const names = Object.keys(fields);
  const columns = names.map((name) => `"${name}" ${fields[name] === "int" ? "bigint" : "text"}`);
  const renamed = names.map((name) => `"${name}" as _${name}`);
  const args = `(select ${renamed} from json_to_recordset($1::json) as given (${columns})) as args`;
  const text = textOf(batch, names, args)
    .replace(/@(\d)\./g, "found$1.")
    .replace(/@(\w+)/g, "args._$1");
  texts.set(batch, text);
  return text;
}
