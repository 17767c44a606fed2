import { once } from "node:events";
import http from "node:http";
import https from "node:https";
import type { Socket } from "node:net";
import { pipeline } from "node:stream";
import { createBrotliDecompress, createUnzip } from "node:zlib";
import { MINUTE, SECOND } from "@linear-inbox/core";
import { ProxyError, type ProxyServer, proxyFor } from "./proxy.js";
import { openTunnel } from "./tunnel.js";

// Node's `fetch` takes a tunnel only from undici, which would be most of a user's bundle. The limits are Node's.

const MAX_REDIRECTS = 20;
const MAX_SILENCE_MS = 5 * MINUTE;
const KEPT = { keepAlive: true, timeout: 4 * SECOND };
const REDIRECTS = [301, 302, 303, 307, 308];
const WITHOUT_BODY = [204, 205, 304];
const DECODERS = new Map([
  ["gzip", createUnzip],
  ["deflate", createUnzip],
  ["br", createBrotliDecompress],
]);

type Hop = Pick<Request, "method" | "headers" | "signal"> & { url: URL; body: Buffer | undefined };
type Opening = { open(): Promise<Socket> };

/** An agent hands a request's options to this when it has no kept connection. */
function createConnection({ open }: Opening, done: (error: unknown, socket?: Socket) => void): void {
  open().then((socket) => done(null, socket), done);
}

const plain = Object.assign(new http.Agent(KEPT), { createConnection });
const secure = Object.assign(new https.Agent(KEPT), { createConnection });

async function send({ url, body, method, headers, signal }: Hop, proxy: ProxyServer): Promise<Response> {
  const options: http.RequestOptions & Opening = {
    method,
    headers: {
      accept: "*/*",
      "accept-encoding": "gzip",
      "user-agent": "node",
      ...Object.fromEntries(headers),
    },
    signal,
    timeout: MAX_SILENCE_MS,
    agent: url.protocol === "https:" ? secure : plain,
    open: () => openTunnel(proxy, url, signal),
  };
  const call = http.request(url, options).on("error", () => {});
  call.on("timeout", () => call.destroy(new Error("the server fell silent")));
  const answer: http.IncomingMessage = (await once(call.end(body), "response"))[0];
  const { statusCode: status = 0, statusMessage: statusText, headersDistinct } = answer;
  const received = Object.entries(headersDistinct).flatMap(([name, values = []]) =>
    values.map((value): [string, string] => [name, value]),
  );
  const init = { status, statusText, headers: received };
  if (method === "HEAD" || WITHOUT_BODY.includes(status)) {
    answer.resume();
    return new Response(null, init);
  }
  const decoder = DECODERS.get(answer.headers["content-encoding"]?.toLowerCase() ?? "");
  const stream = decoder ? pipeline(answer, decoder(), () => {}) : answer;
  const chunks = stream[Symbol.asyncIterator]();
  const source = new ReadableStream({
    async pull(controller) {
      const { done, value } = await chunks.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
    cancel: () => void stream.destroy(),
  });
  return new Response(source, init);
}

/** By the rules of `fetch`: some redirects make a GET, and no credential goes to another origin. */
function redirected(hop: Hop, status: number, location: string): Hop {
  const [url, headers] = [new URL(location, hop.url), new Headers(hop.headers)];
  if (!/^https?:$/.test(url.protocol)) throw new Error("a redirect to a URL that is not http or https");
  if (url.origin !== hop.url.origin)
    for (const name of ["authorization", "proxy-authorization", "cookie", "host"]) headers.delete(name);
  const isGet = status === 303 ? hop.method !== "HEAD" : status < 303 && hop.method === "POST";
  if (!isGet) return { ...hop, url, headers };
  for (const name of hop.headers.keys()) if (name.startsWith("content-")) headers.delete(name);
  return { ...hop, url, headers, method: "GET", body: undefined };
}

async function follow(hop: Hop, mode: Request["redirect"], count = 0): Promise<Response> {
  // A redirect may lead to a host that has no proxy.
  const proxy = proxyFor(hop.url);
  const response = await (proxy ? send(hop, proxy) : fetch(hop.url, { ...hop, redirect: "manual" }));
  const location = REDIRECTS.includes(response.status) && response.headers.get("location");
  if (!location || mode === "manual")
    return Object.defineProperties(response, {
      url: { value: hop.url.href },
      redirected: { value: count > 0 },
    });
  await response.body?.cancel();
  if (mode === "error" || count === MAX_REDIRECTS) throw new Error("one redirect too many");
  return follow(redirected(hop, response.status, location), mode, count + 1);
}

export const proxiedFetch: typeof fetch = async (input, init) => {
  const request = new Request(input, init);
  const { method, headers } = request;
  // The request's own signal follows the caller's only until the request is garbage.
  const signal = init?.signal ?? (input instanceof Request ? input : request).signal;
  const body = request.body ? Buffer.from(await request.arrayBuffer()) : undefined;
  try {
    return await follow({ url: new URL(request.url), method, headers, signal, body }, request.redirect);
  } catch (cause) {
    signal.throwIfAborted();
    throw cause instanceof ProxyError || cause instanceof TypeError
      ? cause
      : new TypeError("fetch failed", { cause });
  }
};
