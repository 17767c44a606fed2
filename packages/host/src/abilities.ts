import type { Settings } from "@linear-inbox/config";
import type { OfflineAbilities } from "@linear-inbox/core";
import { offlineLinear } from "@linear-inbox/source-linear";

/**
 * The source to ask about what is stored under a name. The built-in source stands in for one that
 * cannot answer, since it may be off, renamed, without its key, or polled by another process.
 */
export function sourceWith(
  ability: keyof OfflineAbilities,
  { sources }: Settings,
  name: string,
): Partial<OfflineAbilities> {
  return sources.find((source) => source.name === name && source[ability]) ?? offlineLinear;
}

/** The first answer of any source, about a cursor or a link whose source is not known. */
export function askAny<T>(
  { sources }: Settings,
  ask: (source: Partial<OfflineAbilities>) => T | undefined,
): T | undefined {
  return [...sources, offlineLinear].map(ask).find(Boolean);
}
