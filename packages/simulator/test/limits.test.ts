import { expect, test } from "vitest";
import { ask, LIST, NOON, post, start } from "./client.js";

async function verdict(pending: Promise<Response>): Promise<[number, string | undefined]> {
  const response = await pending;
  return [response.status, JSON.parse(await response.text()).errors?.[0].extensions.code];
}

test("a personal key goes bare, and stops working when revoked", async () => {
  const linear = await start();
  const as = (apiKey: string) => verdict(post({ ...linear, apiKey }));
  expect(await as(linear.apiKey)).toEqual([200, undefined]);
  expect(await as(`Bearer ${linear.apiKey}`)).toEqual([400, "INPUT_ERROR"]);
  expect(await as("")).toEqual([401, "AUTHENTICATION_ERROR"]);
  linear.revokeKey(linear.apiKey);
  expect(await as(linear.apiKey)).toEqual([401, "AUTHENTICATION_ERROR"]);
});

test("an OAuth token needs Bearer", async () => {
  const linear = await start({ apiKey: "token" });
  expect((await post(linear)).status).toBe(401);
  expect((await post({ ...linear, apiKey: "Bearer token" })).status).toBe(200);
});

test("complexity counts every fragment times the page size, up to 10,000", async () => {
  const linear = await start();
  const actors = Array.from({ length: 40 }, (_, index) => `a${index}: actor { id }`).join(" ");
  const query = `
    query Wide($first: Int = 10) { notifications(first: $first) { nodes { ...Actors ... on PostNotification { postId } } } }
    fragment Actors on Notification { ${actors} }`;
  await ask(linear, query);
  await ask(linear, query, { first: 221 });
  expect((await ask(linear, query, { first: 222 })).errors[0].message).toBe("Query too complex");
  expect(linear.requests).toMatchObject([
    { operationName: "Wide", query, complexity: 451, status: 200, at: NOON },
    { complexity: 9968, status: 200, variables: { first: 221 } },
    { complexity: 10_013, status: 400 },
  ]);
});

test.each([
  "query ($at: DateTime) { notifications(filter: { createdAt: { gt: $at } }) { nodes { id } } }",
  "query ($first: Int!) { notifications(first: $first) { nodes { id } } }",
  "{ viewer { unknown } }",
  "{ viewer",
])("refuses the invalid request %s", async (query) => {
  expect(await verdict(post(await start(), query))).toEqual([400, "GRAPHQL_VALIDATION_FAILED"]);
});

test("headers give the quota and Linear's own time", async () => {
  const linear = await start({ clockOffsetMs: 600_000 });
  expect(Object.fromEntries((await post(linear)).headers)).toMatchObject({
    date: "Mon, 02 Mar 2026 12:10:00 GMT",
    "x-ratelimit-requests-limit": "2500",
    "x-ratelimit-requests-remaining": "2499",
    "x-ratelimit-requests-reset": String(linear.now() + 1440),
    "x-ratelimit-complexity-limit": "3000000",
    "x-ratelimit-complexity-remaining": "2999998",
    "x-ratelimit-complexity-reset": String(linear.now() + 3),
  });
});

test.each([{ requests: 2 }, { complexity: 4 }])(
  "the quota %j is shared by a user's keys and refills steadily",
  async (quota) => {
    const linear = await start({ quota });
    await post(linear);
    await post({ ...linear, apiKey: linear.addKey(linear.viewer) });
    expect(await verdict(post(linear))).toEqual([400, "RATELIMITED"]);
    expect((await post({ ...linear, apiKey: linear.addKey() })).status).toBe(200);
    linear.advance(1_800_000);
    expect([(await post(linear)).status, (await post(linear)).status]).toEqual([200, 400]);
  },
);

test("with the quota off, the headers show nothing spent", async () => {
  const response = await post(await start({ quota: false }));
  expect(response.headers.get("x-ratelimit-requests-remaining")).toBe("2500");
});

test("a large answer is cut off unless that is turned off", async () => {
  const sizes = [];
  for (const cutOffBytes of [undefined, false] as const) {
    const linear = await start({ cutOffBytes });
    linear.viewer.name = "x".repeat(200_000);
    sizes.push((await (await post(linear, "{ viewer { name } }")).text()).length);
    expect((await ask(linear, LIST)).errors).toBeUndefined();
  }
  expect(sizes).toEqual([160_000, 200_031]);
});
