import wildcardMatch from "wildcard-match";

/** Finds the first glob that matches any of the values. */
type GlobList = (values: readonly (string | undefined)[]) => string | undefined;

/** A name that is pasted from a page can have no-break spaces. */
export const withPlainSpaces = (name: string): string => name.trim().replaceAll("\u00a0", " ");

/** `*` is any text and `?` any one character. Case and outer spaces are ignored. */
export function compileGlobs(globs: readonly string[] = []): GlobList {
  const compiled = globs.map((glob) => ({
    glob,
    // `s`: a line break in a name must not get it past `*`.
    test: wildcardMatch(withPlainSpaces(glob), { separator: false, flags: "is" }),
  }));
  return (values) =>
    compiled.find(({ test }) => values.some((value) => value !== undefined && test(withPlainSpaces(value))))
      ?.glob;
}
