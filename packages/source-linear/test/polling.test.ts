import { DAY, HOUR, MINUTE, SECOND } from "@linear-inbox/core";
import type { SimulatorOptions } from "@linear-inbox/simulator";
import { describe, expect, test } from "vitest";
import { burst, Harness, idsOf, START, simulate, started, startedOverHttp } from "./harness.js";

const cursorOf = (inbox: Harness) => JSON.parse(inbox.cursor ?? "");

describe("the baseline", () => {
  test("stores nothing, and the next poll gives only what came after it", async () => {
    const inbox = new Harness(simulate());
    burst(inbox.sim, 5, MINUTE);
    const run = await inbox.poll();
    expect(run.batches).toEqual([{ records: [], cursor: inbox.cursor, baseline: true }]);
    expect(inbox.sim.requests).toMatchObject([{ variables: { filter: { createdAt: { gte: "-PT125S" } } } }]);
    const row = inbox.sim.assign();
    await inbox.poll();
    expect(inbox.ids).toEqual([row.id]);
  });

  test.each([0, 1, 1000])("takes at most 3 requests over 3,000 rows %i ms apart", async (apartMs) => {
    const inbox = new Harness(simulate());
    burst(inbox.sim, 3000, apartMs);
    expect((await inbox.poll()).quotas.length).toBeLessThanOrEqual(3);
    const rows = burst(inbox.sim, 1);
    await inbox.poll();
    expect(inbox.ids).toEqual(idsOf(rows));
    expect(inbox.notices).toEqual([]);
  });

  test.each(["", "{", "null", '{"v":1}', '{"v":0}'])(
    "is taken anew with one notice for the cursor %j",
    async (text) => {
      const inbox = await started();
      inbox.sim.assign();
      inbox.cursor = text;
      expect((await inbox.poll()).batches).toMatchObject([{ baseline: true }]);
      await inbox.poll();
      expect([...inbox.store.values()]).toMatchObject([
        { data: { notice: "baseline", cause: "unreadable-cursor" } },
      ]);
    },
  );

  test("is taken anew with one notice when the key is another user's", async () => {
    const { sim, cursor } = await started();
    const other = sim.addUser();
    sim.assign({ to: other });
    const inbox = new Harness(sim, { apiKey: sim.addKey(other) });
    inbox.cursor = cursor;
    await inbox.poll();
    const row = sim.assign({ to: other });
    await inbox.poll();
    expect(inbox.notices).toMatchObject([{ data: { cause: "another-viewer" } }]);
    expect(inbox.ids).toEqual([row.id]);
  });

  test("is not taken for a newer cursor, which is refused", async () => {
    const inbox = await started();
    inbox.cursor = '{"v":2}';
    expect(await inbox.attempt()).toMatchObject({ batches: [], quotas: [], error: { code: "storage" } });
  });
});

describe("request counts", () => {
  test("an idle poll is one request and one empty batch that moves the cursor", async () => {
    const inbox = await startedOverHttp();
    inbox.sim.advance(10 * MINUTE);
    const run = await inbox.poll();
    expect(run.batches).toEqual([{ records: [], cursor: inbox.cursor }]);
    expect(run.quotas).toMatchObject([{ requests: { limit: 2500 }, complexity: { limit: 3_000_000 } }]);
    expect(cursorOf(inbox)).toEqual({
      v: 1,
      viewer: inbox.sim.viewer.id,
      since: START + 8 * MINUTE,
      at: {},
      listedAt: START + 10 * MINUTE,
      audit: { at: START, covered: [{ from: START, types: expect.arrayContaining(["issueAssignedToYou"]) }] },
    });
    expect(inbox.sim.requests.at(-1)?.complexity).toBeLessThan(700);
  });

  test("20 rows are one request and one batch, and so is the idle poll after a burst", async () => {
    const inbox = await started();
    const rows = burst(inbox.sim, 20);
    expect(await inbox.poll()).toMatchObject({ quotas: { length: 1 }, batches: { length: 1 } });
    expect(inbox.ids).toEqual(idsOf(rows));
    burst(inbox.sim, 600);
    await inbox.poll();
    expect(await inbox.poll()).toMatchObject({ quotas: { length: 1 }, records: [] });
  });

  test.each([
    [false, 41],
    [160_000, 56],
  ] as const)(
    "5,000 rows with the cut-off at %s take at most %i requests, and cursors stay small",
    async (cutOffBytes, most) => {
      const inbox = await started({}, { cutOffBytes });
      const rows = burst(inbox.sim, 5000, 10 * SECOND);
      const run = await inbox.poll();
      expect(inbox.ids).toEqual(idsOf(rows));
      expect(run.quotas.length).toBeLessThanOrEqual(most);
      expect(Math.max(...run.batches.map(({ cursor }) => cursor.length))).toBeLessThan(1000);
    },
  );

  test("more handled rows than a request can name are still not given twice", async () => {
    const inbox = await started({ batchSize: 250 });
    burst(inbox.sim, 2800);
    await inbox.poll();
    const row = inbox.sim.assign();
    expect((await inbox.poll()).records).toMatchObject([{ key: `notification:${row.id}` }]);
  });
});

const UNKNOWNS: SimulatorOptions[] = [
  {},
  { tieOrder: "reverse", pageCursors: "expiring" },
  { tieOrder: "shuffled" },
  { tieOrder: "shuffled", pageCursors: "expiring", shortPages: true },
];

describe.each(UNKNOWNS)("when Linear behaves as %j", (behaviour) => {
  test("a burst of 1,200 arrives whole and in order, in batches", async () => {
    const inbox = await started({ batchSize: 50 }, behaviour);
    const rows = burst(inbox.sim, 1200, 500);
    const run = await inbox.poll();
    expect(inbox.ids).toEqual(idsOf(rows));
    expect(run.records).toHaveLength(1200);
    expect(Math.max(...run.batches.map(({ records }) => records.length))).toBe(50);
    expect(new Set(run.batches.map(({ total }) => total))).toEqual(new Set([1200]));
  });

  test("300 rows in one millisecond arrive once, and so does one more after the listing", async () => {
    const inbox = await started({}, behaviour);
    burst(inbox.sim, 300, 0);
    const first = await inbox.poll();
    inbox.sim.assign();
    const second = await inbox.poll();
    expect([first.records.length, second.records.length]).toEqual([300, 1]);
    expect(inbox.ids.sort()).toEqual(idsOf(inbox.sim.notifications).sort());
  });

  test("a catch-up that stops after each batch goes on where it was", async () => {
    const inbox = await started({}, behaviour);
    const rows = burst(inbox.sim, 180, 7 * SECOND);
    let yielded = 0;
    for (let run = 0; run < 5; run++) yielded += (await inbox.poll({ stopAfter: 1 })).records.length;
    expect(inbox.ids).toEqual(idsOf(rows));
    expect(yielded).toBe(180);
  });
});

describe("time", () => {
  test("a row that becomes visible a minute late is found", async () => {
    const inbox = await started();
    const late = inbox.sim.assign({ visibleAfterMs: MINUTE });
    const prompt = burst(inbox.sim, 1, 50 * SECOND);
    await inbox.poll();
    inbox.sim.advance(10 * MINUTE);
    await inbox.poll();
    expect(inbox.ids).toEqual(idsOf([...prompt, late]));
  });

  test("a row that arrives during a slow catch-up is found by the next poll", async () => {
    const inbox = await started();
    burst(inbox.sim, 300);
    const stop = inbox.sim.onRequest(() => {
      inbox.sim.assign();
      inbox.sim.advance(5 * MINUTE);
    });
    await inbox.poll();
    stop();
    await inbox.poll();
    expect(inbox.ids).toEqual(idsOf(inbox.sim.notifications));
  });

  test("reading or archiving a row neither repeats nor hides it", async () => {
    const inbox = await started();
    const row = inbox.sim.assign();
    inbox.sim.archive(row);
    expect((await inbox.poll()).records).toHaveLength(1);
    expect(row.readAt).toBeNull();
    inbox.sim.advance(HOUR);
    inbox.sim.markRead(row);
    expect((await inbox.poll()).records).toEqual([]);
  });

  test.each([10, -10])("Linear's clock may be %i minutes off ours", async (minutes) => {
    const inbox = new Harness(simulate({ clockOffsetMs: minutes * MINUTE }));
    inbox.sim.assign();
    await inbox.poll();
    const rows = burst(inbox.sim, 2);
    await inbox.poll();
    expect([...inbox.store.keys()]).toEqual(rows.map(({ id }) => `notification:${id}`));
  });

  test("a clock that falls behind the cursor gives one notice, and the cursor stays", async () => {
    const inbox = await started();
    const { since } = cursorOf(inbox);
    inbox.sim.advance(-MINUTE);
    expect((await inbox.poll()).records).toEqual([]);
    inbox.sim.advance(-10 * MINUTE);
    expect((await inbox.poll()).records).toMatchObject([{ data: { notice: "clock" } }]);
    expect((await inbox.poll()).records).toEqual([]);
    expect(cursorOf(inbox).since).toBe(since);
  });
});

describe("a gap", () => {
  test("is taken by default only beyond the reach of an import", async () => {
    const inbox = await started();
    const friday = inbox.sim.assign();
    inbox.sim.advance(63 * HOUR);
    await inbox.poll();
    expect([...inbox.store.keys()]).toEqual([`notification:${friday.id}`]);

    const [, inReach] = burst(inbox.sim, 2, 2 * DAY);
    inbox.sim.advance(89 * DAY);
    await inbox.poll();
    expect(inbox.ids).toEqual([friday.id, inReach?.id]);
    expect(inbox.notices.map(({ summary }) => summary)).toEqual([
      expect.stringContaining("No import reaches"),
    ]);
  });

  test.each([8, 64])(
    "of 64 hours with %i rows gives maxGap and a notice, and an import the rest",
    async (count) => {
      const inbox = await started({ maxGap: "25h" });
      const rows = burst(inbox.sim, count, (64 * HOUR) / count);
      await inbox.poll();
      await inbox.poll();
      expect(inbox.ids).toEqual(idsOf(rows.filter(({ createdAt }) => createdAt >= START + 39 * HOUR)));
      expect(inbox.notices).toMatchObject([{ key: `notice:gap:${START - 2 * MINUTE}` }]);
      expect(inbox.notices[0]?.summary).toMatch(
        /from 2026-03-02T08:58.*`linear-inbox sync linear --since 3d`/,
      );

      const { cursor } = inbox;
      const run = await inbox.poll({ sinceMs: 3 * DAY });
      expect(inbox.ids.sort()).toEqual(idsOf(rows).sort());
      expect(new Set(run.batches.map((batch) => batch.cursor))).toEqual(new Set([cursor]));
    },
  );

  test.each([3, 30])("in which nothing was skipped gives no notice (%i later rows)", async (count) => {
    const inbox = await started({ maxGap: "25h" });
    inbox.sim.assign();
    await inbox.poll();
    inbox.sim.advance(64 * HOUR);
    burst(inbox.sim, count);
    await inbox.poll();
    expect([inbox.ids.length, inbox.notices.length]).toEqual([count + 1, 0]);
  });

  test.each([
    ["unlimited", 30 * DAY],
    ["1h", 23 * HOUR],
  ])("is not taken with maxGap %s after %i ms", async (maxGap, ms) => {
    const inbox = await started({ maxGap });
    const row = inbox.sim.assign();
    inbox.sim.advance(ms);
    await inbox.poll();
    expect([...inbox.store.keys()]).toEqual([`notification:${row.id}`]);
  });
});

describe("an import", () => {
  test("works on a first run, and includes the rows of the baseline", async () => {
    const inbox = new Harness(simulate());
    const rows = burst(inbox.sim, 5, DAY);
    const run = await inbox.poll({ sinceMs: 2.5 * DAY });
    expect(inbox.ids).toEqual(idsOf(rows.slice(2)));
    expect(run.batches.some(({ baseline }) => baseline)).toBe(false);
    expect((await inbox.poll()).records).toEqual([]);
  });

  test("that is shorter than the time since the last poll skips nothing", async () => {
    const inbox = await started();
    const rows = burst(inbox.sim, 5, HOUR);
    await inbox.poll({ sinceMs: MINUTE });
    expect(inbox.ids).toEqual(idsOf(rows));
  });

  test.each([91 * DAY, -1, Number.NaN])("of %d ms is wrong usage", async (sinceMs) => {
    const inbox = await started();
    expect(await inbox.attempt({ sinceMs })).toMatchObject({ quotas: [], error: { code: "usage" } });
  });
});
