/** Why something failed. The codes are stable; messages are for people. */
export type ErrorCode =
  | "auth"
  | "rate-limited"
  | "timeout"
  | "network"
  | "api"
  | "storage"
  /** The process stopped or died during the work. */
  | "interrupted"
  | "config"
  | "usage";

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

export function messageOf(error: unknown): string {
  return (error instanceof Error ? error.message : String(error)).slice(0, MAX_MESSAGE_LENGTH);
}

/** `fallback` is the code for errors that are not ours, such as a throw in a user's source. */
export function toFault(error: unknown, fallback: ErrorCode): Fault {
  if (!(error instanceof InboxError)) return { code: fallback, message: messageOf(error) };
  return { code: error.code, message: messageOf(error), ...(error.fix && { fix: error.fix }) };
}
