import { messageOf } from "@linear-inbox/core";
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
  fetch: typeof fetch;
  signal: AbortSignal;
  /** Called before the body is read, which may never end. */
  onHeaders(headers: Headers): void;
}

function unreachable(error: unknown, { url, authorization }: Exchange): RequestError {
  // Node's message is always "fetch failed"; the cause says why.
  const cause = error instanceof Error && error.cause instanceof Error ? error.cause : error;
  const said = cause instanceof Error && (cause.message || ("code" in cause && String(cause.code)));
  const why = messageOf(redact(said || String(cause), authorization));
  return new RequestError("network", "passing", `Could not reach ${new URL(url).host}: ${why}`, {
    fix: "Check the network connection and the API URL.",
  });
}

/** One POST. Rejects only if no response came. */
export async function exchange(request: Exchange): Promise<Reply> {
  const { url, authorization, query, variables, fetch, signal } = request;
  let head: Reply | undefined;
  let text = "";

  const client = new GraphQLClient(url, {
    headers: { authorization, accept: "application/json" },
    redirect: "manual",
    async fetch(input, init) {
      const response = await fetch(input, init);
      request.onHeaders(response.headers);
      const body = await readBody(response);
      head = { status: response.status, headers: response.headers, damage: body.damage };
      text = body.text;
      // The library would read without a limit, and parse only what is labelled as JSON.
      return new Response(text, { headers: { "content-type": "application/json" } });
    },
  });

  try {
    const { data } = await client.rawRequest({ query, variables, signal });
    return { status: 200, headers: new Headers(), ...head, data };
  } catch (error) {
    if (!head) throw unreachable(error, request);
    if (error instanceof ClientError) return { ...head, errors: error.response.errors };
    const isCutOff = error instanceof SyntaxError && /^\s*(\{|$)/.test(text);
    return { ...head, damage: head.damage ?? (isCutOff ? "cut-off" : undefined) };
  }
}
