import type { Socket } from "node:net";
import { proxyFor } from "./proxy.js";

/** A connection to the target through its proxy, with TLS for `https`. Undefined if it has no proxy. */
export async function tunnelFor(target: URL, signal: AbortSignal): Promise<Socket | undefined> {
  const proxy = proxyFor(target);
  return proxy && (await import("./tunnel.js")).openTunnel(proxy, target, signal);
}

/** The global `fetch`, through the proxy where one applies. If that is at fault, it rejects with a `ProxyError`. */
export const routedFetch: typeof fetch = async (input, init) => {
  const url = typeof input === "object" && "url" in input ? input.url : String(input);
  if (!URL.canParse(url) || !proxyFor(new URL(url))) return fetch(input, init);
  return (await import("./proxied-fetch.js")).proxiedFetch(input, init);
};
