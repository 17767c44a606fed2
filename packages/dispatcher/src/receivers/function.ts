import { type Receiver, readResult, type StopHandler, type WakeHandler } from "@linear-inbox/core";

export function functionReceiver(handler: WakeHandler, onStop?: StopHandler): Receiver {
  return {
    kind: "function",
    async call(payload, { signal, postsReply }) {
      const result = await handler(payload, { signal });
      const receipt = typeof result === "object" && result !== null && "receipt" in result && result.receipt;
      if (receipt === "unavailable")
        return { state: receipt, error: "the function said that it is unavailable" };
      return receipt === "delivered"
        ? { state: receipt }
        : { state: "consumed", ...readResult(result, postsReply) };
    },
    tell: onStop && (async (message) => onStop(message)),
  };
}
