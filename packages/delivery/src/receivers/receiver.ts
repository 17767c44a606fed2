import type { WakePayload, WakeStop } from "@linear-inbox/core";
import type { Receipt } from "../wakes/receipt.js";

export interface Receiver {
  kind: "function" | "command" | "http" | "session";
  /** Resolves when the work has ended, or has been handed on. A throw counts as `uncertain`. */
  call(payload: WakePayload, signal: AbortSignal, timeoutMs: number): Promise<Receipt>;
  /** Tells whoever holds a delivered wake that it is stopped. It resolves once they know. */
  tell?: ((message: WakeStop, signal: AbortSignal) => Promise<unknown>) | undefined;
}
