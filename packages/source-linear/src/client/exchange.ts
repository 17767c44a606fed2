import { messageOf } from "@linear-inbox/core";
import { ProxyError } from "@linear-inbox/network";
import { ClientError, GraphQLClient } from "graphql-request";
import { readBody } from "./body.js";
import type { Reply } from "./classify.js";
import { redact } from "./credential.js";
import { RequestError } from "./request-error.js";

interface Exchange {
  url: string;
  authorization: string;
  query: string;
  variables: Record<string, unknown>;
  headers: Record<string, string> | undefined;
  fetch: typeof fetch;
  signal: AbortSignal;
  /** Called before the body is read, which may never end. */
  onHeaders(headers: Headers): void;
}

const JSON_LABEL = { "content-type": "application/json" };

function unreachable(error: unknown, { url, authorization }: Exchange): RequestError {
  if (error instanceof ProxyError)
    return new RequestError("network", error.passing ? "passing" : "refused", error.message, {
      fix: error.fix,
    });
  // Node's message is always "fetch failed"; the cause says why.
  const cause = error instanceof Error && error.cause instanceof Error ? error.cause : error;
  const said = cause instanceof Error && (cause.message || ("code" in cause && String(cause.code)));
  const why = messageOf(redact(said || String(cause), authorization));
  return new RequestError("network", "passing", `Could not reach ${new URL(url).host}: ${why}`, {
    fix: "Check the network connection and the API URL.",
  });
}

/** The library would throw away a result with `errors: null`, and take a list for a batch. */
function parseResult(text: string): Pick<Reply, "data" | "errors"> {
  const { data, errors } = JSON.parse(text) ?? {};
  return { data: data?.constructor === Object ? data : null, errors: [errors ?? []].flat() };
}

/** One POST. Rejects only if no response came. A `ClientError` quotes the request and the answer, so none leaves here. */
export async function exchange(request: Exchange): Promise<Reply> {
  const { url, authorization, query, variables, signal } = request;
  let head: Reply | undefined;
  let text = "";
  const client = new GraphQLClient(url, {
    headers: { ...request.headers, authorization, accept: "application/json" },
    excludeOperationName: true,
    jsonSerializer: { stringify: JSON.stringify, parse: parseResult },
    async fetch(_, { method, headers: sent, body } = {}) {
      // A plain object, which a user's `fetch` can spread.
      const headers = Object.fromEntries(new Headers(sent));
      const response = await request.fetch(url, { method, headers, body, redirect: "manual", signal });
      request.onHeaders(response.headers);
      const read = await readBody(response);
      head = { status: response.status, headers: response.headers, damage: read.damage };
      text = read.text;
      // The library would read without a limit, and parse only what is labelled as JSON. A new body would be a copy.
      // Hono for Node replaces the global `Response` with one whose methods cannot be assigned to.
      const labelled = new Response(null, { headers: JSON_LABEL });
      return Object.defineProperty(labelled, "text", { value: async () => text });
    },
  });
  const result = await client.rawRequest(query, variables).catch((error: unknown) => {
    if (!head) throw unreachable(error, request);
    if (error instanceof ClientError) return error.response;
    if (/^\s*(\{|$)/.test(text)) head.damage ??= "cut-off";
    return undefined;
  });
  return { status: 200, headers: new Headers(), ...head, data: result?.data, errors: result?.errors };
}
