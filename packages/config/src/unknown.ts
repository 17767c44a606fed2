import { InboxError, nearMiss } from "@linear-inbox/core";

/** A mistyped option would otherwise be ignored in silence. `known` must list every key of `Options`. */
export function refuseUnknown<Options extends object>(
  prefix: string,
  given: Options,
  known: Record<keyof Options, unknown>,
): void {
  const names = Object.keys(known);
  const unknown = Object.keys(given).find((key) => !names.includes(key));
  if (unknown === undefined) return;
  const meant = nearMiss(unknown, names);
  throw new InboxError("config", `${prefix}${unknown}: is not an option`, {
    fix: meant ? `Did you mean ${meant}?` : `The options are ${names.join(", ")}.`,
  });
}
