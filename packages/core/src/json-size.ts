/** A UTF-16 unit is at most six bytes of JSON, and any other value at most 32. */
function mostBytes(value: unknown): number {
  if (typeof value === "string") return 6 * value.length + 3;
  if (typeof value !== "object" || value === null) return 32;
  if ("toJSON" in value) return Number.POSITIVE_INFINITY;
  let bytes = 3;
  // `Object.entries` would make a list for each field, which is a fifth of all that a catch-up allocates.
  for (const key in value) bytes += mostBytes(key) + mostBytes(value[key as keyof object]);
  return bytes;
}

/** The size of a value's JSON if that is over the limit. Most values are far below it, and are not written out to tell. */
export function jsonBytesOver(value: unknown, limit: number): number | undefined {
  if (mostBytes(value) <= limit) return undefined;
  const bytes = new TextEncoder().encode(JSON.stringify(value)).length;
  return bytes > limit ? bytes : undefined;
}
