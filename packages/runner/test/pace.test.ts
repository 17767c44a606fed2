import { HOUR, MINUTE, SECOND } from "@linear-inbox/core";
import { noteActivity, sourceState } from "@linear-inbox/store";
import { describe, expect, onTestFinished, test } from "vitest";
import { engines } from "../../../test/support/database.js";
import { feed, gate } from "../../../test/support/feed.js";
import { startSourceLoop } from "../src/index.js";
import { budgetWaitMs } from "../src/pace.js";
import { newRunner } from "./harness.js";

const gaps = (times) => times.slice(1).map((time, at) => time - times[at]);

function mostInAnHour(times) {
  return Math.max(
    ...times.map((start) => times.filter((time) => time >= start && time < start + HOUR).length),
  );
}

/** A source whose every poll reports this quota. */
function metered({ requests = 2500, points = 3_000_000, cost = 600, left = 1 } = {}, fields = {}) {
  const source = feed("feed", { schedule: "adaptive", ...fields });
  source.beforeBatch = ({ onQuota }) =>
    onQuota({
      cost,
      requests: { limit: requests, remaining: requests * left },
      complexity: { limit: points, remaining: points },
    });
  return source;
}

describe.each(engines)("pacing on %s", (engine) => {
  async function start(source, harness?) {
    const own = harness ?? (await newRunner(engine));
    const loop = startSourceLoop(harness ? await own.connect() : own.runner, source, {});
    onTestFinished(() => loop.stop());
    await expect.poll(loop.nextRunAt, { interval: 2 }).toBeDefined();
    return { ...own, loop };
  }

  test("adaptive polls every 8 s, and every 2 s for a minute after a record", async () => {
    const source = metered();
    const { advance } = await start(source);
    await advance(20 * SECOND);
    source.add("a");
    await advance(90 * SECOND);
    expect(gaps(source.polls).map((ms) => ms / SECOND)).toEqual([8, 8, 8, ...Array(29).fill(2), 8, 8, 8]);
  });

  test("a reply by another process makes it lively too", async () => {
    const source = metered();
    const { advance, connect } = await start(source);
    await (await connect()).store.write((tx) => noteActivity(tx, "feed"));
    await advance(6 * SECOND);
    expect(gaps(source.polls)).toEqual([2000, 2000, 2000]);
  });

  test.each([
    ["requests", { requests: 400 }, 100],
    ["complexity", { points: 120_000, cost: 500 }, 60],
  ])("an endless conversation keeps to a quarter of the %s quota", async (_unit, quota, allowed) => {
    const source = metered(quota);
    const { advance } = await start(source);
    for (let minute = 0; minute < 62; minute += 2) {
      source.add(`comment ${minute}`);
      await advance(2 * MINUTE);
    }
    expect(mostInAnHour(source.polls)).toBeLessThanOrEqual(allowed);
    expect(mostInAnHour(source.polls)).toBeGreaterThan(allowed * 0.9);
  });

  test("the smallest share still allows a burst of ten polls", async () => {
    const source = metered({}, { quotaShare: 0.001 });
    const { advance } = await start(source);
    await advance(5 * MINUTE);
    expect(gaps(source.polls)).toEqual(Array(9).fill(8000));
  });

  test("a spent share refills after the clock is set back", async () => {
    const source = metered({}, { quotaShare: 0.001 });
    const { advance, jump, runner, loop } = await start(source);
    await advance(5 * MINUTE);
    await loop.stop();
    await jump(-HOUR);
    const { state, now } = await runner.store.read(async (tx) => ({
      state: await sourceState(tx, "feed"),
      now: tx.now,
    }));
    expect(budgetWaitMs(state, 0.001, now)).toBe(0);
  });

  test("it yields when other tools have drained the quota", async () => {
    const source = metered({ left: 0.05 });
    const { advance } = await start(source);
    await advance(6 * MINUTE);
    expect(gaps(source.polls)).toEqual([165_000, 165_000]);
  });

  test("two processes poll no more often than one", async () => {
    const source = metered();
    const first = await start(source);
    await first.advance(3 * SECOND);
    await start(source, first);
    await first.advance(80 * SECOND);
    // Each polls once as it starts.
    expect(source.polls.length).toBeLessThanOrEqual(2 + 10 + 1);
    expect(source.polls.length).toBeGreaterThanOrEqual(2 + 10);
  });

  describe("poll requests", () => {
    const hourly = () => metered({}, { schedule: "1h" });

    test("that arrive together share one poll", async () => {
      const source = hourly();
      const { advance, loop } = await start(source);
      source.add("a");
      for (let count = 0; count < 50; count++) loop.requestPoll();
      await advance(MINUTE);
      expect(source.polls).toHaveLength(2);
    });

    test("whose poll finds nothing are repeated once, after 3 s", async () => {
      const source = hourly();
      const { advance, loop } = await start(source);
      loop.requestPoll();
      await advance(MINUTE);
      expect(gaps(source.polls)).toEqual([10, 3000]);
    });

    test("during a poll cause one more", async () => {
      const source = hourly();
      const { advance, loop, stored } = await start(source);
      const held = gate();
      source.beforeBatch = () => held.opened;
      source.add("a");
      loop.requestPoll();
      await advance(10);
      await expect.poll(() => source.polls).toHaveLength(2);
      loop.requestPoll();
      loop.requestPoll();
      held.open();
      // The poll must be over, or it would take the next record too.
      await expect.poll(loop.nextRunAt, { interval: 2 }).toBeDefined();
      expect(await stored()).toHaveLength(1);
      source.add("b");
      await advance(MINUTE);
      expect(source.polls).toHaveLength(3);
    });

    test("in a flood keep to the share, and the schedule goes on", async () => {
      const source = metered({}, { schedule: "10m", quotaShare: 0.001 });
      const { advance, loop } = await start(source);
      for (let second = 0; second < 60; second++) {
        loop.requestPoll();
        await advance(SECOND);
      }
      expect(source.polls).toHaveLength(1 + 10);
      await advance(10 * MINUTE);
      expect(source.polls).toHaveLength(1 + 10 + 1);
    });
  });
});
