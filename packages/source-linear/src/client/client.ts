import { InboxError, type SourceContext, sleep } from "@linear-inbox/core";
import * as z from "zod";
import { classify, type Reply } from "./classify.js";
import { estimateCost } from "./cost.js";
import type { Credential } from "./credential.js";
import { costOf, dateOf, quotaOf } from "./headers.js";
import { inTime } from "./in-time.js";
import { failedFor, type RequestError } from "./request-error.js";

export interface ClientSettings {
  apiUrl: string;
  credential: Credential;
  /** For each request. */
  timeoutMs: number;
}

export interface Answer {
  /** Whole: an answer with any error in it is thrown instead. */
  data: unknown;
  /** Linear's clock in epoch milliseconds, from the `Date` header. */
  date: number | undefined;
}

interface RequestOptions {
  /** With false, a passing fault is thrown at once. */
  retry?: boolean;
  headers?: Record<string, string>;
}

export interface Client {
  /** Throws an `InboxError`, or the signal's reason. */
  request(query: string, variables?: Record<string, unknown>, options?: RequestOptions): Promise<Answer>;
  /** The header that the next request will have. */
  authorization(): Promise<string>;
}

/** The waits that one client may spend on passing faults. A longer outage is for the runner's backoff. */
const RETRY_WAITS_MS = [250, 750, 2000];

/** Loaded by the first request, since `graphql-request` loads all of `graphql`. */
let exchanging: Promise<typeof import("./exchange.js")> | undefined;

const placedErrorsSchema = z.array(z.looseObject({ path: z.tuple([z.string()], z.unknown()) }));

function failedFields(reply: Reply, authorization: string): Map<string, RequestError> {
  const errors = placedErrorsSchema.safeParse(reply.errors).data ?? [];
  return new Map(
    errors.flatMap((error): [string, RequestError][] => {
      const failure = classify({ ...reply, errors: [error] }, authorization);
      return failure ? [[error.path[0], failure]] : [];
    }),
  );
}

/** A client for one run. It reads the key on its first request, and once more if Linear refuses it. */
export function createClient(settings: ClientSettings, context: SourceContext): Client {
  const { clock, signal } = context;
  const { credential, timeoutMs } = settings;
  const waits = [...RETRY_WAITS_MS];
  const timed = { ...context, timeoutMs };
  let first: Promise<string> | undefined;
  let renewed: Promise<string> | undefined;

  function current(): Promise<string> {
    first ??= credential.authorize(timed);
    return renewed ?? first;
  }

  async function send(
    authorization: string,
    query: string,
    variables: Record<string, unknown>,
    sent: RequestOptions["headers"],
  ): Promise<Answer> {
    exchanging ??= import("./exchange.js");
    const { exchange } = await exchanging;
    signal.throwIfAborted();
    let headers = new Headers();
    const onHeaders = (received: Headers): void => {
      headers = received;
    };
    const request = { url: settings.apiUrl, authorization, query, variables, headers: sent, onHeaders };
    try {
      const reply = await inTime("Linear", timed, (signal) =>
        exchange({ ...request, fetch: context.fetch, signal }),
      );
      const failure = classify(reply, authorization);
      if (failure) failure.fields = failedFields(reply, authorization);
      if (failure) throw failure.code === "auth" ? credential.explain(failure, authorization) : failure;
      return { data: reply.data, date: dateOf(headers) };
    } finally {
      context.onQuota({ ...quotaOf(headers), cost: costOf(headers) ?? estimateCost(query, variables) });
    }
  }

  return {
    authorization: current,
    async request(query, variables = {}, { retry = true, headers } = {}) {
      for (;;) {
        const authorization = await current();
        try {
          return await send(authorization, query, variables, headers);
        } catch (error) {
          if (failedFor(error, "refused") && error.code === "auth" && !error.permanent) {
            // Linear ran nothing of a request that it refused, so a write can be sent again too.
            renewed ??= credential.authorize({ ...timed, refused: authorization });
            if ((await renewed) !== authorization) continue;
          }
          if (!retry || !failedFor(error, "passing") || error.retryAfterMs) throw error;
          const wait = waits.shift();
          if (wait === undefined) throw error;
          context.logger.debug(`${error.message}; trying again`);
          await sleep(clock, Math.round(wait * (0.5 + context.random() / 2)), signal);
        }
      }
    },
  };
}

/**
 * Another header than one that the socket refused, if the credential has one. Only the API's own refusal
 * renews it, since a socket that takes no token at all would use up one after another.
 */
export async function replacementOf(
  refused: string,
  settings: ClientSettings,
  context: SourceContext,
): Promise<string | undefined> {
  if (!settings.credential.canChange) return undefined;
  const client = createClient(settings, context);
  try {
    await client.request("query KeyCheck { viewer { id } }");
  } catch (error) {
    if (error instanceof InboxError && error.code === "auth") return undefined;
    throw error;
  }
  const accepted = await client.authorization();
  return accepted === refused ? undefined : accepted;
}
