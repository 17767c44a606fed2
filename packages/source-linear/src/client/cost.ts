/** Tenths of a point for the fields in a piece of a query: 1 a scalar, 10 an object. */
function tenths(selection: string): number {
  const fields = [...selection.matchAll(/\w+\s*(\{)?/g)];
  return fields.reduce((sum, [, isObject]) => sum + (isObject ? 10 : 1), 0);
}

/**
 * A request's complexity by Linear's formula, for an answer without `X-Complexity`. All of a query
 * with a page size is counted as part of the page, so this errs a little on the high side.
 */
export function estimateCost(query: string, { first }: Record<string, unknown>): number {
  const fields = query
    .replace(/\([^)]*\)|@\w+|\w+:/g, "")
    .replace(/(query|mutation|fragment \w+ on|\.\.\. on) \w+\s*\{|\.\.\.\w+/g, "");
  return Math.ceil((tenths(fields) * (typeof first === "number" ? first : 1)) / 10);
}
