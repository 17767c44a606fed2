/**
 * Rows removed in one transaction, so that a large removal never holds up a poll for long. Keys are random,
 * so in a large inbox each row rewrites index pages of its own.
 */
export const REMOVAL_STEP = 100;
