import { createActivity } from "./activity.js";
import { Api } from "./api.js";
import { Endpoint, type LoggedRequest, type RequestListener } from "./endpoint.js";
import type { Comment, Notification, Reaction, StateChange, User } from "./entities.js";
import type { Events } from "./event-types.js";
import { createEvents } from "./events.js";
import type { FaultKind, FaultOptions } from "./faults.js";
import { listen } from "./http-server.js";
import { createInProcessFetch } from "./in-process-fetch.js";
import { type Live, LiveEndpoint } from "./live.js";
import { type OAuth, TokenEndpoint } from "./oauth.js";
import type { SimulatorOptions } from "./options.js";
import { createRandom } from "./random.js";
import { createUploads, type Uploads } from "./uploads.js";
import { createWebhookSender, type WebhookSender } from "./webhook-sender.js";
import { createWorkspace, type Directory, newPersonalKey } from "./workspace.js";
import { Writes } from "./writes.js";

/**
 * A local Linear, kept in memory. It starts with the team `ENG`, a viewer and a teammate.
 * Its mutations notify as Linear does, and never whoever acts. Creating an issue, being assigned or mentioned, and
 * commenting each subscribe a user to it. A mention is a user's profile `url`, or `@` and their `displayName`. Use
 * the URL in code that also runs against Linear.
 */
export interface Simulator extends Directory, Events, Uploads {
  /** The GraphQL endpoint. */
  readonly url: string;
  /** The viewer's key. */
  readonly apiKey: string;
  /** The owner of `apiKey`, and the default recipient. */
  readonly viewer: User;
  /** The default actor. */
  readonly teammate: User;
  /** The teammate's key. What is done with it through Linear's mutations notifies the viewer. */
  readonly teammateKey: string;
  /** Answers in this process, whatever the URL, with the same faults as the server. */
  readonly fetch: typeof fetch;
  /** Every user's notifications, in the order they were added. */
  readonly notifications: readonly Notification[];
  /** Every comment that has not been deleted, in the order they were added. */
  readonly comments: readonly Comment[];
  /** The reactions that clients made, oldest first. */
  readonly reactions: readonly Reaction[];
  /** The moves that clients made, oldest first. */
  readonly stateChanges: readonly StateChange[];
  /** Every request so far, oldest first. */
  readonly requests: LoggedRequest[];
  /** The subscription socket, at `url` with the scheme `ws`. */
  readonly live: Live;
  /** Apps and their tokens, at `url` with the path `/oauth/token`. */
  readonly oauth: OAuth;
  /** A webhook with this signing secret. */
  webhook(secret: string): WebhookSender;
  /** Linear's own clock, which rules `Date` headers, relative filters, new rows and the quota. */
  now(): number;
  /** Moves Linear's clock, and no other. */
  advance(ms: number): void;
  /**
   * Makes coming requests fail. Several calls queue up. `drop` ends the connection, `hang` never answers, and
   * `lost-response` carries the request out and then drops. The other kinds answer as Linear does for that fault.
   */
  fail(kind: FaultKind, options?: FaultOptions): void;
  /** Cancels every planned fault. */
  recover(): void;
  /**
   * Calls `listener`, and awaits it, after each answer is computed and before it is sent.
   * Returns a function that unsubscribes.
   */
  onRequest(listener: RequestListener): () => void;
  /** Drops open requests and refuses new ones. */
  close(): Promise<void>;
}

/**
 * Starts a simulated Linear on a loopback port.
 *
 * @example
 * const linear = await startSimulator();
 * linear.assign({ issue: linear.addIssue({ title: "Fix the login" }) });
 * // Point a client at linear.url with linear.apiKey, then:
 * await linear.close();
 */
export async function startSimulator(options: SimulatorOptions = {}): Promise<Simulator> {
  const { simulator, endpoint, live } = assemble(options);
  const server = await listen(endpoint, live, options.port);
  return {
    ...simulator,
    url: server.url,
    async close() {
      await Promise.all([simulator.close(), server.close()]);
    },
  };
}

/** The same without a socket: nothing listens at `url`, so give the client `fetch`. */
export function createSimulator(options: SimulatorOptions = {}): Simulator {
  return assemble(options).simulator;
}

function assemble(options: SimulatorOptions): {
  simulator: Simulator;
  endpoint: Endpoint;
  live: LiveEndpoint;
} {
  const { now: baseClock = () => Date.now(), seed = 1 } = options;
  let offsetMs = options.clockOffsetMs ?? 0;
  const now = (): number => Math.floor(baseClock() + offsetMs);

  const workspace = createWorkspace(now, createRandom(seed, "ids"));
  const { directory, viewer, teammate } = workspace;
  const apiKey = options.apiKey ?? directory.addKey(viewer);
  workspace.keys.set(apiKey, viewer);
  const teammateKey = newPersonalKey(createRandom(seed, "teammate"));
  workspace.keys.set(teammateKey, teammate);
  const activity = createActivity(workspace);
  const api = new Api(
    workspace,
    new Writes(workspace, activity, options),
    options,
    createRandom(seed, "pages"),
  );
  const oauth = new TokenEndpoint(workspace, options, createRandom(seed, "tokens"));
  const endpoint = new Endpoint(api, oauth, workspace, options.latencyMs);
  const live = new LiveEndpoint(workspace, options);
  const inProcess = createInProcessFetch(endpoint);

  const simulator: Simulator = {
    ...directory,
    ...createEvents(workspace, activity),
    ...createUploads(workspace),
    // Node's fetch refuses port 9, so a client that was not given `fetch` reaches nothing.
    url: "http://127.0.0.1:9/graphql",
    apiKey,
    viewer,
    teammate,
    teammateKey,
    fetch: inProcess.fetch,
    notifications: workspace.notifications.rows,
    comments: workspace.comments.rows,
    reactions: workspace.reactions,
    stateChanges: workspace.stateChanges,
    requests: endpoint.requests,
    live,
    oauth,
    webhook: (secret) => createWebhookSender(workspace, activity, secret),
    now,
    advance(ms) {
      offsetMs += ms;
    },
    fail: (kind, faultOptions) => endpoint.faults.add(kind, faultOptions),
    recover: () => endpoint.faults.clear(),
    onRequest(listener) {
      endpoint.listeners.add(listener);
      return () => void endpoint.listeners.delete(listener);
    },
    close: async () => inProcess.close(),
  };
  return { simulator, endpoint, live };
}
