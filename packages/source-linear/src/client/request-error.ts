import { type ErrorCode, InboxError } from "@linear-inbox/core";

/** What a caller can do about a failed request. */
export type Reason =
  /** An outage or a dropped connection: the same request may work in a moment. */
  | "passing"
  /** Cut off, over the body limit or too complex: a smaller request may work. */
  | "too-large"
  /** Linear ran the query, and an entity in it does not exist. */
  | "not-found"
  /** The id of what was to be created is taken. */
  | "conflict"
  /** Linear ran the query, and some field failed in another way. */
  | "unresolved"
  | "refused";

/** A failed request. It never has a `cause`, since what `fetch` throws can quote the key. */
export class RequestError extends InboxError {
  readonly reason: Reason;
  /** The failure of each top-level field that failed, by its alias. Empty unless every error names its field. */
  fields: ReadonlyMap<string, RequestError> = new Map();

  constructor(
    code: ErrorCode,
    reason: Reason,
    message: string,
    options: { fix?: string | undefined; retryAfterMs?: number | undefined; permanent?: boolean } = {},
  ) {
    super(code, message, options);
    this.reason = reason;
  }
}

export function failedFor(error: unknown, ...reasons: Reason[]): error is RequestError {
  return error instanceof RequestError && reasons.includes(error.reason);
}
