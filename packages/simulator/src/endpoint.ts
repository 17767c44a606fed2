import { setTimeout as sleep } from "node:timers/promises";
import type { Api, RequestHeaders } from "./api.js";
import { FaultQueue } from "./faults.js";
import { TOKEN_PATH, type TokenEndpoint } from "./oauth.js";
import { readOperation } from "./operation.js";
import { missingReadScope } from "./read-scopes.js";
import { forbidden, type Outcome } from "./replies.js";
import type { Workspace } from "./workspace.js";

/** One request as the simulator saw it. The key is not kept. */
export interface LoggedRequest {
  operationName: string | null;
  query: string;
  variables: Record<string, unknown>;
  complexity: number;
  /** The HTTP status, or 0 if no answer was sent. */
  status: number;
  /** Epoch milliseconds on Linear's clock. */
  at: number;
}

export type RequestListener = (request: LoggedRequest) => unknown;

/** Where both transports hand in requests, and where tests watch and disturb them. */
export class Endpoint {
  readonly requests: LoggedRequest[] = [];
  readonly listeners = new Set<RequestListener>();
  readonly faults = new FaultQueue();
  readonly #api: Api;
  readonly #tokens: TokenEndpoint;
  readonly #workspace: Workspace;
  readonly #latencyMs: number;

  constructor(api: Api, tokens: TokenEndpoint, workspace: Workspace, latencyMs = 0) {
    this.#api = api;
    this.#tokens = tokens;
    this.#workspace = workspace;
    this.#latencyMs = latencyMs;
  }

  async receive(headers: RequestHeaders, body: string, path?: string): Promise<Outcome> {
    if (path === TOKEN_PATH) {
      const outcome = this.#tokens.answer(headers("content-type") ?? "", body);
      if (this.#latencyMs > 0) await sleep(this.#latencyMs);
      return outcome;
    }
    const at = this.#workspace.now();
    const operation = readOperation(body);
    const fault = this.faults.next(operation);
    const scope =
      !fault && missingReadScope(this.#workspace, operation.document, headers("authorization") ?? "");
    const outcome = scope ? forbidden(scope) : this.#api.answer(operation, headers, fault, at);

    const { operationName, query, variables, complexity } = operation;
    const status = typeof outcome === "string" ? 0 : outcome.status;
    const request = { operationName, query, variables, complexity, status, at };
    this.requests.push(request);
    // A copy, so that a listener added by a listener waits for the next request.
    for (const listener of [...this.listeners]) await listener(request);

    if (this.#latencyMs > 0) await sleep(this.#latencyMs);
    return outcome;
  }
}
