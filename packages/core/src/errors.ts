/**
 * Why something failed. The codes are stable; messages are for people.
 * - `auth`: the key or the app's secret is unreadable, malformed or refused, or a scope is missing
 * - `rate-limited`: the hourly quota is spent, or the source answered 429
 * - `timeout`: no whole answer came in time
 * - `network`: the connection or its proxy was refused or dropped
 * - `api`: an outage, a refused query, an answer that cannot be used, or any other throw in a source
 * - `storage`: the database is locked, full, read-only, out of reach, damaged or too new
 * - `interrupted`: the process stopped or died during the work
 * - `config`: a setting is wrong
 * - `usage`: an argument is wrong
 */
export type ErrorCode =
  "auth" | "rate-limited" | "timeout" | "network" | "api" | "storage" | "interrupted" | "config" | "usage";

interface InboxErrorOptions {
  /** What the user can do about it, as a sentence. */
  fix?: string | undefined;
  /** The least time to wait before trying again. */
  retryAfterMs?: number | undefined;
  /** Trying again will not help. */
  permanent?: boolean | undefined;
  cause?: unknown;
}

/** Every expected failure. Any other error is a bug. */
export class InboxError extends Error {
  override readonly name = "InboxError";
  readonly code: ErrorCode;
  readonly fix: string | undefined;
  readonly retryAfterMs: number | undefined;
  readonly permanent: boolean;

  constructor(code: ErrorCode, message: string, options: InboxErrorOptions = {}) {
    super(message, "cause" in options ? { cause: options.cause } : {});
    this.code = code;
    this.fix = options.fix;
    this.permanent = options.permanent ?? false;
    this.retryAfterMs = options.retryAfterMs;
  }
}

/** An error as it is stored and printed in JSON. */
export interface Fault {
  code: ErrorCode;
  message: string;
  fix?: string;
}

const MAX_MESSAGE_LENGTH = 2000;

/** A long one loses its middle, since the cause may be at either end. */
export function messageOf(error: unknown): string {
  const text = error instanceof Error ? error.message : String(error);
  if (text.length <= MAX_MESSAGE_LENGTH) return text;
  const half = MAX_MESSAGE_LENGTH / 2 - 3;
  // No half of a word is kept: half a secret would not be known for one.
  const start = text.slice(0, half).replace(/\S{0,200}$/, "");
  const end = text.slice(-half).replace(/^\S{0,200}/, "");
  return `${start.trimEnd()} […] ${end.trimStart()}`.toWellFormed();
}

/** `fallback` is the code for errors that are not ours, such as a throw in a user's source. */
export function toFault(error: unknown, fallback: ErrorCode): Fault {
  if (!(error instanceof InboxError)) return { code: fallback, message: messageOf(error) };
  return { code: error.code, message: messageOf(error), ...(error.fix && { fix: error.fix }) };
}
