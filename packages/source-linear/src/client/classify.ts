import type { ErrorCode } from "@linear-inbox/core";
import * as z from "zod";
import { KEY_FIX, redact } from "./credential.js";
import { retryAfterOf } from "./headers.js";
import { type Reason, RequestError } from "./request-error.js";

/** A response, read as far as it could be. */
export interface Reply {
  status: number;
  headers: Headers;
  data?: unknown;
  errors?: unknown;
  /** Why the body is not whole. */
  damage?: "cut-off" | "over-limit" | undefined;
}

const text = z.string().catch("");
const problemSchema = z.object({
  message: text,
  path: z.array(z.unknown()).catch([]),
  extensions: z
    .object({ code: text, type: text, userPresentableMessage: text })
    .catch({ code: "", type: "", userPresentableMessage: "" }),
});
type Problem = z.infer<typeof problemSchema>;
type Failure = [code: ErrorCode, reason: Reason, message: string, fix?: string];

const MAX_DETAIL_LENGTH = 300;
const KEY_REFUSED: Failure = ["auth", "refused", "Linear refused the API key", KEY_FIX];
const RATE_LIMITED: Failure = [
  "rate-limited",
  "refused",
  "Linear's rate limit is reached",
  "Wait, or poll less often. All of a user's keys share one quota.",
];

const SCOPE_MISSING: Failure = [
  "auth",
  "refused",
  "The API key lacks a scope",
  "Make a key that has this scope in Linear's settings, under Security & access, or add it to the OAuth token's scopes. Writes need `write`. An app needs `initiative:read` or `customer:read` if `types` has those.",
];
/** The codes that blame the request, so that the same one would fail again. */
const FINAL_CODES = ["FORBIDDEN", "INPUT_ERROR", "INVALID_INPUT"];

const lacksScope = ({ message }: Problem): boolean => /^invalid scope/i.test(message);

/** In order of precedence, since one response can hold several errors. */
const BY_BODY: [matches: (problem: Problem, status: number) => boolean, failure: Failure][] = [
  [({ extensions }) => extensions.code === "RATELIMITED" || extensions.type === "ratelimited", RATE_LIMITED],
  [({ extensions }) => extensions.code === "AUTHENTICATION_ERROR", KEY_REFUSED],
  [lacksScope, SCOPE_MISSING],
  [
    ({ message, extensions }, status) =>
      status === 400 && extensions.code === "INPUT_ERROR" && /\bbearer\b/i.test(message),
    ["auth", "refused", "Linear refused the API key", 'Give a personal key without "Bearer" before it.'],
  ],
  [({ message }) => /^query too complex/i.test(message), ["api", "too-large", "Linear refused the query"]],
  [
    ({ message, extensions }) =>
      /conflict on insert/i.test(`${message} ${extensions.userPresentableMessage}`),
    ["api", "conflict", "Linear already has an entity with that id"],
  ],
  [({ extensions }) => extensions.code === "INVALID_INPUT", ["api", "refused", "Linear refused an argument"]],
  [({ message }) => /^entity not found/i.test(message), ["api", "not-found", "Linear found no such entity"]],
  [
    ({ path }, status) => status === 200 || path.length > 0,
    ["api", "unresolved", "Linear answered with an error"],
  ],
];

function byStatus({ status, damage }: Reply): Failure {
  if (status === 429) return RATE_LIMITED;
  if (status === 401 || status === 403) return KEY_REFUSED;
  if (status >= 500) return ["api", "passing", `Linear is unavailable (HTTP ${status})`];
  if (status >= 400) return ["api", "refused", `Linear refused the request (HTTP ${status})`];
  if (status >= 300) {
    const fix = "Check the API URL. Redirects are not followed, so that the key goes nowhere else.";
    return ["api", "refused", `Linear answered with a redirect (HTTP ${status})`, fix];
  }
  if (damage === "cut-off") return ["api", "too-large", "Linear's answer was cut off"];
  if (damage === "over-limit") return ["api", "too-large", "Linear's answer is larger than 32 MB"];
  return ["api", "refused", "The answer is not a GraphQL result", "Check the API URL, and any proxy."];
}

function problemsOf(errors: unknown): Problem[] {
  return [errors ?? []].flat().map((error) => problemSchema.safeParse(error).data ?? problemSchema.parse({}));
}

/** The failure that a reply stands for, if any. The body decides first: a spent quota is an HTTP 400. */
export function classify(reply: Reply, authorization: string): RequestError | undefined {
  const { status, data } = reply;
  const problems = problemsOf(reply.errors);
  if (status === 200 && problems.length === 0 && typeof data === "object" && data !== null) return undefined;

  const fail = (failure: Failure, problem: Problem | undefined): RequestError => {
    const [code, reason, message, fix] = failure;
    const isScope = failure === SCOPE_MISSING;
    // Only the plain message is known to name the scope.
    const said = (!isScope && problem?.extensions.userPresentableMessage) || problem?.message || "";
    const permanent =
      isScope ||
      (code === "api" && reason !== "passing" && FINAL_CODES.includes(problem?.extensions.code ?? ""));
    const detail = redact(said, authorization)
      .replace(/[\s\p{Cc}]+/gu, " ")
      .slice(0, MAX_DETAIL_LENGTH);
    const retryAfterMs = retryAfterOf(reply.headers);
    return new RequestError(code, reason, detail ? `${message}: ${detail}` : message, {
      fix,
      retryAfterMs,
      permanent,
    });
  };
  for (const [matches, failure] of BY_BODY) {
    const problem = problems.find((candidate) => matches(candidate, status));
    if (problem) return fail(failure, problem);
  }
  return fail(byStatus(reply), problems[0]);
}
