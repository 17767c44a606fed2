import { linkAbort, type Receiver, type StopHandler, type WakePayload } from "@linear-inbox/core";

/** For a receiver that comes for its wake. It is at work until the wake is settled or the session ends. */
export function sessionReceiver(
  take: (wake: WakePayload) => void,
  session: AbortSignal,
  onStop?: StopHandler,
): Receiver {
  return {
    kind: "session",
    call: (payload, { signal }) =>
      new Promise((resolve) => {
        if (session.aborted)
          return resolve({ state: "unavailable", error: "the session ended before it took the wake" });
        const link = linkAbort(signal, session);
        link.signal.addEventListener("abort", () => {
          link.release();
          resolve({ state: "uncertain", error: "the session ended without acknowledging it" });
        });
        take(payload);
      }),
    tell: onStop && (async (message) => onStop(message)),
  };
}
