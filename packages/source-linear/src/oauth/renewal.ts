import { MINUTE } from "@linear-inbox/core";
import type { Grant } from "./request-token.js";
import type { Token, TokenFailure, TokenState } from "./token-file.js";

// When to ask for a token. An app may have only so many, so each request must be needed.

const MAX_TROUBLES_A_MINUTE = 10;
const EARLY_RETRY_MS = 5 * MINUTE;

export const SHARED_APP_FIX =
  "A token with other scopes ends all of the app's earlier ones. Give every process that uses this app the same oauth.scopes, and list there any initiative:read or customer:read that one of them needs.";

/** The token, unless it has expired or is the one that Linear refused. */
export function usableToken({ token }: TokenState, now: number, refused?: string): Token | undefined {
  return token && now < token.expiresAt && token.value !== refused ? token : undefined;
}

export function needsToken(state: TokenState, now: number, refused?: string): boolean {
  const token = usableToken(state, now, refused);
  return !token || now >= token.renewAt;
}

const troublesAt = ({ troubles }: TokenState, now: number): number[] =>
  troubles.filter((at) => at <= now && at > now - MINUTE);

/** Why no token may be asked for now, if so. */
export function reasonToWait(state: TokenState, now: number): TokenFailure | undefined {
  const { failure } = state;
  if (failure?.retryAt && now < failure.retryAt) return failure;
  const troubles = troublesAt(state, now);
  if (troubles.length < MAX_TROUBLES_A_MINUTE) return undefined;
  const message = `Linear refused ${troubles.length} of the app's tokens within a minute`;
  return { code: "auth", message, fix: SHARED_APP_FIX, ...failure, retryAt: Math.min(...troubles) + MINUTE };
}

export function afterRequest(state: TokenState, grant: Grant, now: number, refused?: string): TokenState {
  const isTrouble = "failure" in grant || refused !== undefined;
  const troubles = [...troublesAt(state, now), ...(isTrouble ? [now] : [])];
  if ("token" in grant) return { revision: state.revision, token: grant.token, troubles };
  // A token that could not be replaced is kept until it expires, as a refusal can be Linear's own mistake.
  const token = state.token && { ...state.token, renewAt: now + EARLY_RETRY_MS };
  return { revision: state.revision, token, failure: grant.failure, troubles };
}
