import { closest, distance } from "fastest-levenshtein";
import { type ErrorCode, InboxError } from "./errors.js";

/** The stored form of a source's or consumer's name: trimmed, in lower case. */
export function parseName(name: string, kind: "source" | "consumer", code: ErrorCode = "usage"): string {
  const clean = String(name).trim().toLowerCase();
  if (/^[a-z0-9][a-z0-9_.:-]{0,99}$/.test(clean)) return clean;
  throw new InboxError(code, `${JSON.stringify(clean.slice(0, 120))} is not a valid ${kind} name`, {
    fix: "Use up to 100 letters, digits and _ . : -, starting with a letter or digit.",
  });
}

/** The known word that `word` is probably a slip for. */
export function nearMiss(word: string, known: readonly string[]): string | undefined {
  if (known.length === 0 || word.length > 100) return undefined;
  const best = closest(word, known);
  return distance(word, best) <= Math.max(1, Math.min(3, Math.floor(best.length / 3))) ? best : undefined;
}
