import type { WakePayload } from "@linear-inbox/core";
import type { Receipt } from "../wakes/receipt.js";

export interface Receiver {
  /** Resolves when the work has ended. A throw counts as `uncertain`. */
  call(payload: WakePayload, signal: AbortSignal, timeoutMs: number): Promise<Receipt>;
  /** False for a function, which can ignore its signal. */
  endsOnAbort: boolean;
}
