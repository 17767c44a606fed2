import { type Document, isAlias, isCollection, isNode, isPair, isScalar, Lexer } from "yaml";

// The YAML reader's time and memory go by what a text holds, and a short one can hold a great deal.

/** Counts only as far as the limit. */
export function hasMoreTokens(text: string, limit: number): boolean {
  let count = 0;
  for (const _ of new Lexer().lex(text)) if (++count > limit) return true;
  return false;
}

/** So that an empty list is not free. */
const BYTES_PER_VALUE = 10;

/**
 * About how many bytes writing out the aliases would add; infinite for one inside its own anchor. The reader's
 * own guard misses aliases of empty lists, and refuses a hundred harmless uses of one anchor.
 */
export function bytesInAliases(document: Document): number {
  const anchors = new Map<string, { bytes: number }>();
  let added = 0;

  function bytesOf(node: unknown): number {
    if (isPair(node)) return bytesOf(node.key) + bytesOf(node.value);
    if (isAlias(node)) {
      const bytes = anchors.get(node.source)?.bytes ?? 0;
      added += bytes;
      return bytes;
    }
    const own = { bytes: Number.POSITIVE_INFINITY };
    if (isNode(node) && node.anchor) anchors.set(node.anchor, own);
    let bytes = BYTES_PER_VALUE + (isScalar(node) ? (node.source?.length ?? 0) : 0);
    for (const item of isCollection(node) ? node.items : []) bytes += bytesOf(item);
    own.bytes = bytes;
    return bytes;
  }

  bytesOf(document.contents);
  return added;
}
