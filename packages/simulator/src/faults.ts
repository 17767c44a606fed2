import type { Operation } from "./operation.js";

/** The ways in which Linear is known to fail, plus a dropped connection and a silent server. */
export type FaultKind =
  | "quota-spent"
  | "throttled"
  | "wrong-key"
  | "bearer-key"
  | "entity-missing"
  | "bad-argument"
  | "too-complex"
  | "partial"
  | "outage"
  | "cut-off"
  | "drop"
  /** The request is carried out, and then the connection drops. */
  | "lost-response"
  | "hang";

export interface FaultOptions {
  /** How many requests fail. Default: 1. `Infinity` lasts until `recover()`. */
  times?: number;
  /** How many requests to let through first. */
  skip?: number;
  /** Counts and fails only these requests: every `mutation`, a mutation such as `reactionCreate`, or an operation by name. */
  only?: string;
  /** Sent as `Retry-After`. Default: 1 for `throttled`, otherwise no header. */
  retryAfterSeconds?: number;
}

export interface Fault {
  kind: FaultKind;
  retryAfterSeconds: number | undefined;
}

/** Planned faults. Each starts when the one before it is used up. */
export class FaultQueue {
  #planned: (Fault & { times: number; skip: number; only: string | undefined })[] = [];

  add(kind: FaultKind, options: FaultOptions = {}): void {
    const { only, times = 1, skip = 0, retryAfterSeconds = kind === "throttled" ? 1 : undefined } = options;
    if (times > 0) this.#planned.push({ kind, only, times, skip, retryAfterSeconds });
  }

  clear(): void {
    this.#planned = [];
  }

  /** The fault for the request that has just arrived, if any. */
  next({ operationName, mutations }: Operation): Fault | undefined {
    const [fault] = this.#planned;
    if (
      fault?.only &&
      ![operationName, ...(mutations ? ["mutation", ...mutations] : [])].includes(fault.only)
    ) {
      return undefined;
    }
    if (!fault || fault.skip-- > 0) return undefined;
    if (--fault.times <= 0) this.#planned.shift();
    return fault;
  }
}
