import { badArgument } from "./errors.js";
import { type Asker, matches } from "./matches.js";
import { type PageArguments, sizeOf } from "./pager.js";

export type ListArguments = Omit<PageArguments, "filter"> & { filter?: object | null };
export type ListField = (args: ListArguments, asker: Asker) => object;

/** A connection over a list that is already in order. Its cursor is a count of rows. */
export function shortList(all: (args: ListArguments) => object[]): ListField {
  return (args, asker) => {
    const start = Number(args.after ?? 0);
    if (!Number.isInteger(start) || start < 0) throw badArgument("after is not a cursor.");
    const rows = all(args).filter((row) => matches(row, args.filter, asker));
    const nodes = rows.slice(start, start + sizeOf("first", args.first));
    const end = start + nodes.length;
    const endCursor = nodes.length > 0 ? String(end) : null;
    return { nodes, pageInfo: { hasNextPage: end < rows.length, endCursor } };
  };
}
