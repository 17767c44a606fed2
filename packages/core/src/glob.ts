import wildcardMatch from "wildcard-match";

/** Finds the first glob that matches any of the values. */
type GlobList = (values: readonly (string | undefined)[]) => string | undefined;

/** `*` is any text and `?` any one character. Case and outer spaces are ignored. */
export function compileGlobs(globs: readonly string[] = []): GlobList {
  const compiled = globs.map((glob) => ({
    glob,
    // `s`: a line break in a name must not get it past `*`.
    test: wildcardMatch(glob.trim(), { separator: false, flags: "is" }),
  }));
  return (values) =>
    compiled.find(({ test }) => values.some((value) => value !== undefined && test(value.trim())))?.glob;
}
