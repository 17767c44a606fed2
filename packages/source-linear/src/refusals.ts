import { InboxError } from "@linear-inbox/core";
import { failedFor, RequestError } from "./client/index.js";

/** A request that can never work as it stands. */
export function badRequest(message: string, fix: string): InboxError {
  return new InboxError("usage", message, { fix, permanent: true });
}

/** Gives a fix to what Linear refused for good. Any other error is returned as it is. */
export function withFix(error: unknown, fixes: { gone: string; refused: string }): unknown {
  if (failedFor(error, "not-found"))
    return new InboxError("api", error.message, { fix: fixes.gone, permanent: true });
  if (!(error instanceof RequestError) || !error.permanent || error.fix) return error;
  return new InboxError(error.code, error.message, { fix: fixes.refused, permanent: true });
}
