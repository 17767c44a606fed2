import { expect, test } from "vitest";
import type { Simulator } from "../src/index.js";
import { ask, idsOf, LIST, list, NOON, request, start, walk } from "./client.js";

const burst = (linear: Simulator, count: number): string[] =>
  Array.from({ length: count }, () => linear.assign().id);
const agedBy = (linear: Simulator, ...seconds: number[]): string[] =>
  seconds.map((age) => linear.assign({ createdAt: linear.now() - age * 1000 }).id);

test("lists newest first, whatever the order of arrival", async () => {
  const linear = await start();
  const [middle, newest, oldest] = agedBy(linear, 2, 1, 3);
  expect(await walk(linear, 2)).toEqual([[newest, middle], [oldest]]);
});

test("reading a row moves it in the order by updatedAt only", async () => {
  const linear = await start();
  const [older, newer] = agedBy(linear, 2, 1);
  linear.markRead(linear.notifications[0]);
  expect(await list(linear)).toEqual([newer, older]);
  expect(await list(linear, { orderBy: "updatedAt" })).toEqual([older, newer]);
  expect(await list(linear, { filter: { updatedAt: { gte: "PT0S" } } })).toEqual([older]);
});

test.each(["insertion", "reverse"] as const)("pages over ties in %s order", async (tieOrder) => {
  const linear = await start({ tieOrder });
  const ids = burst(linear, 120);
  expect((await walk(linear, 50)).flat()).toEqual(tieOrder === "reverse" ? ids : ids.toReversed());
});

test("shuffled ties are whole on one page, but skip or repeat across pages", async () => {
  const linear = await start({ tieOrder: "shuffled" });
  const ids = burst(linear, 120).sort();
  expect((await list(linear, { first: 250 })).sort()).toEqual(ids);
  expect((await walk(linear, 10)).flat().sort()).not.toEqual(ids);
});

test("short and empty pages still add up to the whole listing", async () => {
  const linear = await start({ shortPages: true });
  const ids = burst(linear, 200);
  const pages = await walk(linear, 10);
  expect(pages.flat()).toEqual(ids.toReversed());
  expect(pages).toContainEqual([]);
  expect(pages.every((page) => page.length < 10)).toBe(true);
});

test.each([
  ["stable", undefined],
  ["expiring", "INVALID_INPUT"],
] as const)("a %s cursor used a second time gives the error %s", async (pageCursors, code) => {
  const linear = await start({ pageCursors });
  burst(linear, 3);
  const after = (await ask(linear, LIST, { first: 1 })).data.notifications.pageInfo.endCursor;
  expect(await list(linear, { after })).toHaveLength(2);
  expect((await ask(linear, LIST, { after })).errors?.[0].extensions.code).toBe(code);
});

test("filters by id and type, with and and or", async () => {
  const linear = await start();
  const [a, b, c] = idsOf([linear.assign(), linear.comment(), linear.react()]);
  const by = (filter: object) => list(linear, { filter });
  expect(await by({ id: { in: [a, c, "unknown"] } })).toEqual([c, a]);
  expect(await by({ id: { in: [] } })).toEqual([]);
  expect(await by({ id: { nin: [a], neq: c } })).toEqual([b]);
  expect(await by({ or: [{ id: { eq: a } }, { type: { eq: "issueNewComment" } }] })).toEqual([b, a]);
  expect(
    await by({
      and: [{ id: { in: [a, b] } }, { type: { in: ["issueNewComment"] } }],
    }),
  ).toEqual([b]);
});

test("filters by ISO times, and by durations on its own clock", async () => {
  const linear = await start({ clockOffsetMs: 600_000 });
  const [a, b, c] = agedBy(linear, 0, 125, 4 * 86_400);
  const by = (createdAt: object) => list(linear, { filter: { createdAt } });
  expect(await by({ gte: "-PT125S" })).toEqual([a, b]);
  expect(await by({ gt: "-PT2M5S" })).toEqual([a]);
  expect(await by({ lt: "-P3D" })).toEqual([c]);
  expect(await by({ lte: new Date(NOON + 475_000).toISOString() })).toEqual([b, c]);
  const or = [{ createdAt: { lt: "-P3D" } }, { createdAt: { eq: "PT0S" } }];
  expect(await list(linear, { filter: { or } })).toEqual([a, c]);
});

test.each([{ first: 0 }, { first: 251 }, { after: "nonsense" }, { filter: { createdAt: { gt: "-P" } } }])(
  "refuses the argument %j",
  async (variables) => {
    expect(await ask(await start(), LIST, variables)).toMatchObject({
      data: null,
      errors: [{ extensions: { code: "INVALID_INPUT" } }],
    });
  },
);

test("hides archived rows unless asked, and removed rows always", async () => {
  const linear = await start();
  const [kept, archived, removed] = [linear.assign(), linear.assign(), linear.assign()];
  linear.archive(archived);
  linear.remove(removed);
  expect(await list(linear)).toEqual([kept.id]);
  expect(await list(linear, { includeArchived: true })).toEqual([archived.id, kept.id]);
  const filter = { archivedAt: { lte: "PT0S" } };
  expect(await list(linear, { includeArchived: true, filter })).toEqual([archived.id]);
});

test("a late row appears once the clock reaches it", async () => {
  const linear = await start();
  const { mention, comment } = linear.mention({
    mentionVisibleAfterMs: 60_000,
  });
  linear.advance(59_999);
  expect(await list(linear)).toEqual([comment.id]);
  linear.advance(1);
  expect(await list(linear)).toEqual([comment.id, mention.id]);
});

test("each key sees only its own user's notifications", async () => {
  const linear = await start();
  const other = linear.addUser();
  const [mine, theirs] = [linear.assign(), linear.assign({ to: other })];
  expect(await list(linear)).toEqual([mine.id]);
  expect(await list({ ...linear, apiKey: linear.addKey(other) })).toEqual([theirs.id]);
});

test("a row added by a listener misses that listing and is in the next", async () => {
  const linear = await start();
  const unsubscribe = linear.onRequest(() => linear.assign());
  expect(await list(linear)).toEqual([]);
  unsubscribe();
  expect(await list(linear)).toHaveLength(1);
  expect(linear.notifications).toHaveLength(1);
});

test("a page, a lookup by id and an idle poll touch few of 20,000 rows", async () => {
  const linear = await start();
  let reads = 0;
  const rows = Array.from({ length: 20_000 }, (_, age) => linear.assign({ createdAt: NOON - age }));
  await list(linear);
  for (const row of rows) {
    const { createdAt } = row;
    const get = () => {
      reads++;
      return createdAt;
    };
    Object.defineProperty(row, "createdAt", { get });
  }
  const filters = [{}, { id: { in: idsOf(rows.slice(-250)) } }, { createdAt: { gt: "PT0S" } }];
  for (const filter of filters) {
    await linear.fetch(linear.url, request(linear.apiKey, LIST, { first: 250, filter }));
  }
  expect(reads).toBeLessThan(rows.length / 2);
});
