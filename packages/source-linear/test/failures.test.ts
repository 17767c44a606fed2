import { inspect } from "node:util";
import { HOUR } from "@linear-inbox/core";
import type { FaultKind } from "@linear-inbox/simulator";
import { describe, expect, test } from "vitest";
import { burst, Harness, idsOf, START, simulate, started, startedOverHttp } from "./harness.js";

const CODES: [FaultKind, code: string, requests: number][] = [
  ["quota-spent", "rate-limited", 1],
  ["throttled", "rate-limited", 1],
  ["wrong-key", "auth", 1],
  ["bearer-key", "auth", 1],
  ["entity-missing", "api", 2],
  ["bad-argument", "api", 1],
  ["too-complex", "api", 2],
  ["partial", "api", 2],
  ["outage", "api", 4],
  ["cut-off", "api", 2],
  ["drop", "network", 4],
];

test.each(CODES)("%s fails as %s, keeps the cursor and loses nothing", async (kind, code, requests) => {
  const inbox = await startedOverHttp();
  const rows = burst(inbox.sim, 3);
  inbox.sim.fail(kind, { times: Infinity });
  const run = await inbox.attempt();
  expect(run).toMatchObject({ error: { code }, batches: [], quotas: { length: requests } });
  expect(inbox.sim.requests).toHaveLength(1 + requests);
  expect(inspect(run.error, { depth: null })).not.toContain(inbox.sim.apiKey);
  inbox.sim.recover();
  await inbox.poll();
  expect(inbox.ids).toEqual(idsOf(rows));
});

test.each(CODES)("%s during a catch-up, run after run, sets no row aside", async (kind, code) => {
  const inbox = await started();
  const rows = burst(inbox.sim, 40);
  for (let run = 0; run < 4; run++) {
    inbox.sim.fail(kind, { skip: 2, times: Infinity });
    const { error, quotas } = await inbox.attempt();
    expect(error?.code).toBe(code);
    expect(quotas.length).toBeLessThan(15);
    inbox.sim.recover();
  }
  expect(inbox.cursor).not.toContain("stuck");
  await inbox.poll();
  expect([inbox.ids, inbox.notices]).toEqual([idsOf(rows), []]);
});

test.each<FaultKind>(["outage", "drop", "cut-off", "partial"])(
  "a single %s does not fail the run",
  async (kind) => {
    const inbox = await started();
    inbox.sim.comment({ body: "whole" });
    inbox.sim.fail(kind);
    await inbox.poll();
    expect(inbox.events).toMatchObject([{ actor: { kind: "user" }, data: { comment: { body: "whole" } } }]);
  },
);

test("silence is a timeout, and is not tried again", async () => {
  const inbox = await startedOverHttp();
  inbox.sim.fail("hang");
  inbox.sim.onRequest(() => inbox.clock.expire());
  expect(await inbox.attempt()).toMatchObject({ error: { code: "timeout" }, quotas: [{}], batches: [] });
});

test("an abort ends the poll with its reason", async () => {
  const inbox = await started();
  const [controller, reason] = [new AbortController(), new Error("stop")];
  inbox.sim.fail("hang");
  inbox.sim.onRequest(() => controller.abort(reason));
  await expect(inbox.attempt({ signal: controller.signal })).rejects.toBe(reason);
});

test.each([
  ["throttled", 90, 90_000],
  ["outage", 90, 90_000],
  ["quota-spent", undefined, undefined],
] as const)("%s with Retry-After %s is not slept out", async (kind, retryAfterSeconds, retryAfterMs) => {
  const inbox = await started();
  inbox.sim.fail(kind, { retryAfterSeconds });
  expect((await inbox.attempt()).error).toMatchObject({ retryAfterMs });
  expect(inbox.clock.waits).toEqual([]);
});

describe("odd answers", () => {
  const KEY = "lin_api_secret";
  const date = new Date(START).toUTCString();
  const answering = (fetch: typeof globalThis.fetch) =>
    new Harness(simulate(), { apiKey: KEY }, fetch).attempt();

  test("a redirect is not followed", async () => {
    const modes: unknown[] = [];
    const { error } = await answering(async (_, init) => {
      modes.push(init?.redirect);
      return new Response(null, { status: 307, headers: { location: "/elsewhere" } });
    });
    expect(error).toMatchObject({ code: "api", message: expect.stringContaining("redirect") });
    expect(modes).toEqual(["manual"]);
  });

  test("a fetch may add a header, and an answer may have null for its errors", async () => {
    const sim = simulate({ apiKey: KEY });
    const run = await answering(async (input, init) => {
      const response = await sim.fetch(input, { ...init, headers: { ...init?.headers, "x-trace": "1" } });
      const body = { ...(await response.json()), errors: null, extensions: null };
      return new Response(JSON.stringify(body), { headers: { date: response.headers.get("date") } });
    });
    expect([run.error, run.batches.length]).toEqual([undefined, 1]);
  });

  test.each(['[{"data":{}}]', '{"data":"text"}', "null", "<html>"])("%s is no result", async (body) => {
    const { error } = await answering(async () => new Response(body, { headers: { date } }));
    expect(error?.message).toBe("The answer is not a GraphQL result");
  });

  test("a missing Date header is an api failure", async () => {
    const sim = simulate({ apiKey: KEY });
    const run = await answering(async (input, init) => new Response((await sim.fetch(input, init)).body));
    expect(run).toMatchObject({
      batches: [],
      error: { code: "api", message: expect.stringContaining("Date") },
    });
  });

  test("an endless body is refused while it streams", async () => {
    let cancelled = 0;
    const megabyte = new Uint8Array(2 ** 20);
    const { error, quotas } = await answering(
      async () =>
        new Response(
          new ReadableStream({ pull: (body) => body.enqueue(megabyte), cancel: () => void cancelled++ }),
        ),
    );
    expect(error).toMatchObject({ code: "api", message: expect.stringContaining("32 MB") });
    expect(cancelled).toBe(quotas.length);
  });

  test("Retry-After may be a date", async () => {
    const headers = { date, "retry-after": new Date(START + HOUR).toUTCString() };
    const { error } = await answering(async () => new Response("", { status: 429, headers }));
    expect(error).toMatchObject({ code: "rate-limited", retryAfterMs: HOUR });
  });

  test.each<[string, typeof fetch]>([
    ["the server", async () => Response.json({ errors: [{ message: `Bad ${KEY}` }] }, { status: 400 })],
    ["fetch", () => Promise.reject(new TypeError("failed", { cause: new Error(`Bad ${KEY}`) }))],
  ])("a key that %s echoes is in no error", async (_, fetch) => {
    const { error } = await answering(fetch);
    expect(error?.message).toContain("Bad [key]");
    expect(inspect(error, { depth: null, showHidden: true })).not.toContain(KEY);
  });

  test("a listing that never ends is given up", async () => {
    const inbox = await started();
    const notifications = { nodes: [], pageInfo: { hasNextPage: true, endCursor: "more" } };
    const data = { viewer: inbox.sim.viewer, notifications };
    const run = await inbox.attempt({ fetch: async () => Response.json({ data }, { headers: { date } }) });
    expect(run).toMatchObject({ batches: [], error: { code: "api" } });
  });
});
