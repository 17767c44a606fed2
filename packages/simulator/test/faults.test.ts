import { describe, expect, onTestFinished, test, vi } from "vitest";
import { createSimulator, type Simulator } from "../src/index.js";
import { request, start } from "./client.js";

describe.each(["over HTTP", "in process"])("%s", (transport) => {
  function send(linear: Simulator, query?: string, signal?: AbortSignal): Promise<Response> {
    const via = transport === "over HTTP" ? fetch : linear.fetch;
    return via(linear.url, { ...request(linear.apiKey, query), signal });
  }

  test.each([
    ["quota-spent", 400, '"code":"RATELIMITED","type":"ratelimited"'],
    ["throttled", 429, "<html>"],
    ["wrong-key", 401, "AUTHENTICATION_ERROR"],
    ["bearer-key", 400, "INPUT_ERROR"],
    ["entity-missing", 200, '"data":null,"errors":[{"message":"Entity not found'],
    ["bad-argument", 200, "INVALID_INPUT"],
    ["too-complex", 400, "Query too complex"],
    ["partial", 200, '}},"errors":['],
    ["outage", 502, "<html>"],
  ] as const)("%s answers %i, once", async (kind, status, text) => {
    const linear = await start();
    linear.fail(kind);
    const response = await send(linear);
    expect([response.status, await response.text()]).toEqual([status, expect.stringContaining(text)]);
    expect(await (await send(linear)).json()).toEqual({
      data: { viewer: { id: linear.viewer.id } },
    });
  });

  test("a throttle says when to come back", async () => {
    const linear = await start();
    linear.fail("throttled", { retryAfterSeconds: 90 });
    expect((await send(linear)).headers.get("retry-after")).toBe("90");
  });

  test("a partial answer really lacks something", async () => {
    const linear = await start();
    linear.assign();
    linear.fail("partial");
    const response = await send(linear, "{ notifications { nodes { actor { id } } } }");
    expect(await response.json()).toMatchObject({
      data: { notifications: { nodes: [{ actor: null }] } },
    });
  });

  test("a cut-off answer is a 200 that does not parse", async () => {
    const linear = await start();
    linear.fail("cut-off");
    const response = await send(linear);
    expect(response.status).toBe(200);
    await expect(response.json()).rejects.toThrow(SyntaxError);
  });

  test("a drop fails the fetch", async () => {
    const linear = await start();
    linear.fail("drop");
    await expect(send(linear)).rejects.toThrow("fetch failed");
  });

  test("a hang lasts until the client gives up or the simulator closes", async () => {
    const linear = await start();
    linear.fail("hang", { times: 2 });
    const controller = new AbortController();
    const aborted = send(linear, undefined, controller.signal).catch((error) => error.name);
    const closed = send(linear).catch((error) => error.message);
    await expect.poll(() => linear.requests).toHaveLength(2);
    controller.abort();
    expect(await aborted).toBe("AbortError");
    await linear.close();
    expect(await closed).toBe("fetch failed");
  });

  test("faults skip, repeat, queue up and end on recovery", async () => {
    const linear = await start();
    linear.fail("outage", { skip: 1, times: 2 });
    linear.fail("throttled", { times: Infinity });
    for (let count = 0; count < 5; count++) await send(linear);
    linear.recover();
    await send(linear);
    expect(linear.requests.map(({ status }) => status)).toEqual([200, 502, 502, 429, 429, 200]);
  });

  test("latency delays the answer", async () => {
    const linear = await start({ latencyMs: 100 });
    const before = performance.now();
    await send(linear);
    expect(performance.now() - before).toBeGreaterThan(90);
  });
});

test("the in-process fetch needs no timer", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const linear = createSimulator();
  const response = await linear.fetch(linear.url, request(linear.apiKey));
  expect(await response.json()).toEqual({
    data: { viewer: { id: linear.viewer.id } },
  });
});
