import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { Socket } from "node:net";
import { text } from "node:stream/consumers";
import { setImmediate } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { newProxy, serve } from "../../../test/support/http-proxy.js";
import { tunnelFor, withDefaults } from "../src/index.js";
import { proxyFindings, proxyFor, proxySecrets } from "../src/proxy.js";

beforeEach(() => {
  for (const name of Object.keys(process.env)) if (/_proxy$/i.test(name)) vi.stubEnv(name, undefined);
});
afterEach(() => vi.unstubAllEnvs());

const TARGET = new URL("https://api.linear.test/graphql");

test.each([
  [{}, undefined],
  [{ HTTP_PROXY: "http://a:1" }, undefined],
  [{ HTTPS_PROXY: "http://a:1/" }, "http://a:1"],
  [{ HTTPS_PROXY: "http://a:1", https_proxy: "https://b:2" }, "https://b:2"],
  [{ HTTPS_PROXY: "a:1", https_proxy: "" }, "http://a:1"],
  [{ HTTPS_PROXY: ' "HTTP://me:p@ss@[::1]:1"\r' }, "http://[::1]:1"],
  [{ HTTPS_PROXY: "not a URL", no_proxy: "linear.test" }, undefined],
])("with %j, an https target's proxy is %s", (env, origin) => {
  expect(proxyFor(TARGET, env)?.origin).toBe(origin);
});

test.each([
  ["localhost:8080", "", true],
  ["127.1.2.3", "", true],
  ["[::1]", "", true],
  ["a.test", "*", true],
  ["a.test", "b.test, A.test", true],
  ["x.a.test", "a.test", true],
  ["a.test", ".a.test", true],
  ["x.a.test", "*.a.test", true],
  ["xa.test", "a.test", false],
  ["a.test", "a.test:80", true],
  ["a.test:81", "a.test:80", false],
  ["10.1.2.3", "10.0.0.0/8", true],
  ["11.1.2.3", "10.0.0.0/8", false],
  ["10.1.2.3", "2.3,10.0.0.0/,10.0.0.0/99", false],
  ["[fd00::1]:81", "[fd00::1]:81", true],
  ["[fd00::1]", "fd00::/8", true],
])("%s with NO_PROXY=%s is direct: %s", (host, NO_PROXY, direct) => {
  expect(proxyFor(new URL(`http://${host}`), { HTTP_PROXY: "a:1", NO_PROXY }) === undefined).toBe(direct);
});

test.each(["socks5://me:s3cret@a:1", "http://me:s3cret#@a:1", "http://me:12/s3cret@a", "me:s3cret@a:port"])(
  "%s is refused without its password",
  (HTTPS_PROXY) => {
    expect(() => proxyFor(TARGET, { HTTPS_PROXY })).toThrow(/^HTTPS_PROXY is not [\w' ]+$/);
    expect(proxyFindings({ HTTPS_PROXY })).toMatchObject([{ level: "warn" }]);
    expect(proxySecrets({ HTTPS_PROXY })[0]).toContain("s3cret");
  },
);

test("a password is a secret in each of its forms", () => {
  expect(proxySecrets({ http_proxy: "http://me:a%2Fb@a:1", HTTPS_PROXY: "http://me@a:1" })).toEqual([
    "a%2Fb",
    "a/b",
    btoa("me:a/b"),
  ]);
});

/** A server that only the proxy can reach by its name. */
async function behindProxy(handle: RequestListener) {
  const proxy = await newProxy();
  vi.stubEnv("HTTP_PROXY", proxy.host);
  const { port } = await serve(createServer(handle));
  return { proxy, port, url: `http://agent.test:${port}`, fetch: withDefaults().fetch };
}

test("fetch keeps its tunnel, and unpacks an answer", async () => {
  const { proxy, url, fetch } = await behindProxy(async (request, response) => {
    if (request.url === "/empty") return response.writeHead(204).end();
    response.writeHead(201, { "content-encoding": "gzip" }).end(gzipSync((await text(request)).repeat(1e5)));
  });
  for (const body of ["é", "b"]) {
    const response = await fetch(url, { method: "POST", body });
    expect([response.status, (await response.text()) === body.repeat(1e5)]).toEqual([201, true]);
    await setImmediate();
  }
  expect((await fetch(`${url}/empty`)).status).toBe(204);
  expect(proxy.tunnels).toHaveLength(1);
});

test.each([
  [302, "agent.test", "GET key "],
  [307, "agent.test", "POST key hello"],
  [307, "linear.test", "POST undefined hello"],
  [303, "127.0.0.1", "GET undefined "],
])("a %i to %s arrives as %s", async (status, host, arrived) => {
  const { port, url, fetch } = await behindProxy(async (request, response) => {
    if (request.url === "/") response.writeHead(status, { location: `http://${host}:${port}/next` });
    response.end(`${request.method} ${request.headers.authorization} ${await text(request)}`);
  });
  const init = { method: "POST", headers: { authorization: "key" }, body: "hello" };
  const response = await fetch(url, init);
  expect([await response.text(), response.url]).toEqual([arrived, `http://${host}:${port}/next`]);
  expect((await fetch(url, { ...init, redirect: "manual" })).status).toBe(status);
  await expect(fetch(url, { ...init, redirect: "error" })).rejects.toThrow("fetch failed");
});

test("a loop of redirects ends", async () => {
  const { url, fetch } = await behindProxy((_, response) => response.writeHead(302, { location: "/" }).end());
  await expect(fetch(url)).rejects.toThrow("fetch failed");
});

test.each(["cut off", "aborted", "cancelled"])("an answer that is %s frees its tunnel", async (how) => {
  const sockets: Socket[] = [];
  const { url, fetch } = await behindProxy(({ socket }, response) => {
    sockets.push(socket);
    response.write("a part");
  });
  const stopping = new AbortController();
  const response = await fetch(url, { signal: stopping.signal });
  if (how === "cut off") sockets[0].destroy();
  if (how === "aborted") stopping.abort();
  if (how === "cancelled") await response.body.cancel();
  else await expect(response.text()).rejects.toThrow();
  await expect.poll(() => sockets[0].destroyed).toBe(true);
});

test("fetch uses the proxy, except for loopback", async () => {
  const proxy = await newProxy();
  const { port } = await serve(createServer(({ headers }, response) => response.end(headers.host)));
  vi.stubEnv("HTTP_PROXY", proxy.host);
  const hostSeenBy = async (url: string) => (await withDefaults().fetch(new Request(url))).text();
  expect(await hostSeenBy(`http://127.0.0.1:${port}`)).toBe(`127.0.0.1:${port}`);
  expect(await hostSeenBy(`http://agent.test:${port}`)).toBe(`agent.test:${port}`);
  expect(proxy.tunnels).toEqual([`agent.test:${port}`]);
});

test.each<[string, (socket: Socket) => unknown, string, boolean]>([
  ["wants a login", (socket) => socket.end("HTTP/1.1 407 No\r\n\r\n"), "wants a user and password", false],
  ["forbids the host", (socket) => socket.end("HTTP/1.1 403 No\r\n\r\n"), "(HTTP 403)", false],
  ["cannot reach it", (socket) => socket.end("HTTP/1.1 503 No\r\n\r\n"), "(HTTP 503)", true],
  ["hangs up", (socket) => socket.end(), "it closed the connection", true],
  ["is no proxy", (socket) => socket.end("SSH-2.0\r\n"), "cannot be reached", true],
  ["drops the tunnel", (socket) => socket.end("HTTP/1.1 200 OK\r\n\r\n"), "no secure connection", true],
])("a proxy that %s is named as the cause", async (_, instead, said, passing) => {
  const proxy = Object.assign(await newProxy(), { instead });
  vi.stubEnv("https_proxy", proxy.host);
  const error = await withDefaults()
    .fetch(TARGET)
    .catch((error) => error);
  expect(error).toMatchObject({ code: "network", passing, message: expect.stringContaining(said) });
  expect(error.message).toContain(`${proxy.host} (https_proxy)`);
  expect(proxy.tunnels).toEqual(["api.linear.test:443"]);
});

test.each([
  ["before its answer", "", tunnelFor],
  ["in the TLS handshake", "HTTP/1.1 200 OK\r\n\r\n", tunnelFor],
  ["under fetch", "", (url: URL, signal: AbortSignal) => withDefaults().fetch(url, { signal })],
])("a proxy that hangs %s is let go of on abort", async (_, answer, open) => {
  const proxy = await newProxy();
  vi.stubEnv("HTTPS_PROXY", proxy.host);
  const asked = new Promise<Socket>((resolve) => Object.assign(proxy, { instead: resolve }));
  const stopping = new AbortController();
  const opening = open(TARGET, stopping.signal);
  const socket = await asked;
  if (answer && socket.write(answer)) await once(socket, "data");
  stopping.abort(new Error("stopped"));
  await expect(opening).rejects.toThrow("stopped");
  await expect.poll(() => socket.resume().readableEnded, { timeout: 5000 }).toBe(true);
});
