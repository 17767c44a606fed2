import type { GraphQLError } from "graphql";
import * as errors from "./errors.js";
import type { FaultKind } from "./faults.js";

export interface Reply {
  status: number;
  headers: Record<string, string>;
  body: Buffer;
}

/** What a transport does with a request: reply, close the connection, or stay silent. */
export type Outcome = Reply | "drop" | "hang";

export function json(status: number, body: object): Reply {
  const headers = { "content-type": "application/json; charset=utf-8" };
  return { status, headers, body: Buffer.from(JSON.stringify(body)) };
}

function html(status: number, title: string): Reply {
  const body = Buffer.from(`<html><body><h1>${status} ${title}</h1></body></html>`);
  return { status, headers: { "content-type": "text/html" }, body };
}

const refused = (status: number, error: GraphQLError): Reply => json(status, { errors: [error] });
const failed = (error: GraphQLError): Reply => json(200, { data: null, errors: [error] });

/** The replies that take the place of an answer, whether planned or earned. */
export const refusals = {
  "quota-spent": () => refused(400, errors.quotaSpent()),
  throttled: () => html(429, "Too Many Requests"),
  "wrong-key": () => refused(401, errors.notAuthenticated()),
  "bearer-key": () => refused(400, errors.keySentAsBearer()),
  "entity-missing": () => failed(errors.entityNotFound("Issue")),
  "bad-argument": () => failed(errors.badArgument("An argument is not valid.")),
  "too-complex": () => refused(400, errors.tooComplex()),
  outage: () => html(502, "Bad Gateway"),
} satisfies Partial<Record<FaultKind, () => Reply>>;

export function forbidden(scope: string): Reply {
  return refused(400, errors.missingScope(scope));
}

export function invalid(problems: readonly string[]): Reply {
  return json(400, { errors: problems.map(errors.invalidRequest) });
}
