import { untilAborted } from "@linear-inbox/core";
import type { Receiver, WakePayload } from "./receiver.js";

/**
 * Returning means `consumed` and throwing `uncertain`. Return `{ receipt: "delivered" }` to acknowledge
 * by id later, or `{ receipt: "unavailable" }` if it certainly did nothing.
 */
export type WakeHandler<Data = unknown> = (
  wake: WakePayload<Data>,
  context: { signal: AbortSignal },
) => unknown;

export function functionReceiver(handler: WakeHandler): Receiver {
  return async (payload, signal) => {
    const result = await untilAborted(Promise.resolve(handler(payload, { signal })), signal);
    const receipt = typeof result === "object" && result !== null && "receipt" in result && result.receipt;
    if (receipt === "unavailable")
      return { state: receipt, error: "the function said that it is unavailable" };
    return { state: receipt === "delivered" ? receipt : "consumed" };
  };
}
