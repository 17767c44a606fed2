import { formatDuration, type SourceContext, sleep, withDeadline } from "@linear-inbox/core";
import { classify } from "./classify.js";
import { estimateCost } from "./cost.js";
import { type Credential, readAuthorization } from "./credential.js";
import { exchange } from "./exchange.js";
import { costOf, dateOf, quotaOf } from "./headers.js";
import { failedFor, RequestError } from "./request-error.js";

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
}

/** The waits that one client may spend on passing faults. A longer outage is for the runner's backoff. */
const RETRY_WAITS_MS = [250, 750, 2000];

/** A client for one run: it reads the key once, on its first request. */
export function createClient(settings: ClientSettings, context: SourceContext): Client {
  const { clock, signal } = context;
  const waits = [...RETRY_WAITS_MS];
  let key: Promise<string> | undefined;

  function inTime<T>(who: string, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const ms = settings.timeoutMs;
    const expired = (): Error =>
      new RequestError("timeout", "refused", `${who} did not answer within ${formatDuration(ms)}`);
    return withDeadline({ clock, ms, signal, expired }, work);
  }

  async function send(
    query: string,
    variables: Record<string, unknown>,
    sent: RequestOptions["headers"],
  ): Promise<Answer> {
    key ??= inTime("The source of the API key", () => readAuthorization(settings.credential));
    const authorization = await key;
    signal.throwIfAborted();

    let headers = new Headers();
    const onHeaders = (received: Headers): void => {
      headers = received;
    };
    const request = { url: settings.apiUrl, authorization, query, variables, headers: sent, onHeaders };
    try {
      const reply = await inTime("Linear", (signal) =>
        exchange({ ...request, fetch: context.fetch, signal }),
      );
      const failure = classify(reply, authorization);
      if (failure) throw failure;
      return { data: reply.data, date: dateOf(headers) };
    } finally {
      context.onQuota({ ...quotaOf(headers), cost: costOf(headers) ?? estimateCost(query, variables) });
    }
  }

  return {
    async request(query, variables = {}, { retry = true, headers } = {}) {
      for (;;) {
        try {
          return await send(query, variables, headers);
        } catch (error) {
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
