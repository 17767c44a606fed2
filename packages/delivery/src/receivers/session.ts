import { linkAbort, type WakePayload } from "@linear-inbox/core";
import type { Receiver } from "./receiver.js";

/** For a receiver that comes for its wake. It is at work until the wake is settled or the session ends. */
export function sessionReceiver(take: (wake: WakePayload) => void, session: AbortSignal): Receiver {
  return {
    endsOnAbort: true,
    call: (payload, signal) =>
      new Promise((resolve) => {
        const link = linkAbort(signal, session);
        link.signal.addEventListener("abort", () => {
          link.release();
          resolve({ state: "uncertain", error: "the session ended without acknowledging it" });
        });
        take(payload);
      }),
  };
}
