import { COMMENT_KINDS, KEPT_KINDS } from "@linear-inbox/core";

// Kinds of write, as SQL lists.

const listOf = (kinds: readonly string[]): string => `('${kinds.join("', '")}')`;

export const COMMENTS = listOf(COMMENT_KINDS);
export const KEPT = listOf(KEPT_KINDS);
/** Those that set an issue's state, and so can undo each other. */
export const MOVES = listOf(["start", "move"]);
