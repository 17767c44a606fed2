import type { LaneEnd, WakePayload, WakeStop } from "./consumer-rules.js";
import type { Link } from "./link.js";

/** What an agent spent on one attempt. */
interface Usage {
  /** With those read from the model's cache. */
  inputTokens: number;
  outputTokens: number;
  /** The client's own estimate, if it gives one. */
  costUsd?: number | undefined;
}

/** What a receiver made of a wake. */
export type Receipt = (
  | { state: "consumed" | "delivered" }
  | {
      state: "uncertain";
      error: string;
      /** Posted in place of the usual failure comment. Unlike `error`, anyone may read it. */
      comment?: string | undefined;
    }
  | {
      state: "unavailable";
      error: string;
      /** Set if the receiver knows that it can take no wake for this long. */
      retryAfterMs?: number | undefined;
    }
) & {
  /** The end of what a command printed, without secrets. */
  output?: { stdout: string; stderr: string; usage?: Usage | undefined } | undefined;
  /** What a `consumed` receiver gave to be posted. */
  reply?: string | undefined;
  /** What a `consumed` receiver gave to be attached to the issue. */
  links?: readonly Link[] | undefined;
  /** The state that a `consumed` receiver gave for the issue. */
  moveTo?: string | undefined;
  /** Why parts of its result are not used. Each is logged. */
  leftOut?: readonly string[] | undefined;
};

interface CallOptions {
  signal: AbortSignal;
  /** Until the signal aborts, at the latest. */
  leftMs: number;
  /** Whether its receipt should have what it gave to be posted. */
  postsReply: boolean;
}

export interface Receiver {
  kind: "function" | "command" | "http" | "session";
  /** Resolves when the work has ended, or has been handed on. A throw counts as `uncertain`. */
  call(payload: WakePayload, options: CallOptions): Promise<Receipt>;
  /** Tells whoever holds a delivered wake that it is stopped. It resolves once they know. */
  tell?: ((message: WakeStop, signal: AbortSignal) => Promise<unknown>) | undefined;
  /** Told at least once, and never while a wake of that lane is at work. */
  onLaneEnd?: ((end: LaneEnd, signal: AbortSignal) => Promise<unknown>) | undefined;
}
