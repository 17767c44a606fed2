/** How the simulator behaves. Where Linear's behaviour is unknown, an option picks the answer. */
export interface SimulatorOptions {
  /** The loopback port of `startSimulator`. Default: a free one. */
  port?: number;
  /** The base clock in epoch milliseconds. Default: `Date.now`. */
  now?: () => number;
  /** How far Linear's clock is ahead of the base clock. */
  clockOffsetMs?: number;
  /** The viewer's key. One that does not start with `lin_api_` is an OAuth token and needs `Bearer`. */
  apiKey?: string;
  /** Decides ids, keys, shuffles and short pages. Default: 1. */
  seed?: number;
  /**
   * The order of equal timestamps. With `insertion`, the default, the row added last counts as the
   * newest. `shuffled` differs per request, so paging over ties can skip or repeat rows.
   */
  tieOrder?: "insertion" | "reverse" | "shuffled";
  /** With `expiring`, only a cursor from that user's latest executed query is accepted. */
  pageCursors?: "stable" | "expiring";
  /** Pages come back short, now and then empty, with `hasNextPage` true. */
  shortPages?: boolean;
  /** Whether errors in a row carry `path`. Default: true. */
  errorPaths?: boolean;
  /** The HTTP status for a comment whose id is taken. Default: 200. */
  conflictStatus?: 200 | 400;
  /** What a reaction whose id is taken answers: a conflict, the default; success; or a refused argument. */
  repeatedReaction?: "conflict" | "success" | "invalid";
  /** Whether answers carry `X-Complexity`. Default: true. */
  complexityHeader?: boolean;
  /** Where a socket must carry its key: in the upgrade request, the default, or in `connection_init`. */
  socketKeyIn?: "upgrade" | "init";
  /** How long an app's token lasts. Default: 30 days. */
  tokenSeconds?: number;
  /** Whether an app's new token ends its earlier ones even if the scopes are the same. Default: false. */
  newTokenEndsLast?: boolean;
  /** A longer body is cut off here. Default: 160,000. */
  cutOffBytes?: number | false;
  /** Each user's hourly allowance, refilled steadily. With `false` nothing is ever spent. */
  quota?: { requests?: number; complexity?: number } | false;
  /** Real time between computing an answer and sending it. */
  latencyMs?: number;
}
