import { HOUR, isoTime, MINUTE, parseSchedule, SECOND } from "@linear-inbox/core";
import { describe, expect, onTestFinished, test } from "vitest";
import { engines } from "../../../test/support/database.js";
import { feed, gate } from "../../../test/support/feed.js";
import { startSourceLoop } from "../src/index.js";
import { failWith, never, newRunner } from "./harness.js";

test.each(["", "often", "5", "10ms", "* * *", "61 * * * *", "0 0 30 2 *", "2030-01-01T00:00:00"])(
  "%j is no schedule",
  (text) => {
    expect(() => parseSchedule(text)).toThrow(
      expect.objectContaining({ code: "config", fix: expect.any(String) }),
    );
  },
);

describe.each(engines)("the scheduler on %s", (engine) => {
  function start({ runner }, source, events = {}) {
    const loop = startSourceLoop(runner, source, events);
    onTestFinished(() => loop.stop());
    return loop;
  }

  /** Waits for the run in progress to end, and tells when the next is due. */
  async function asleep(loop, clock) {
    await expect.poll(() => loop.nextRunAt() ?? 0, { interval: 2 }).toBeGreaterThan(clock.now());
    return loop.nextRunAt();
  }

  test.each([
    ["10s", ["01:30", "01:40", "01:50"]],
    ["*/2 * * * *", ["01:30", "02:00", "04:00"]],
    [undefined, ["01:30", "05:00", "10:00"]],
  ])("polls at once and then on the schedule %s", async (schedule, times) => {
    const harness = await newRunner(engine);
    const { clock, advance } = harness;
    await advance(90 * SECOND);
    const source = feed("feed", { schedule });
    const loop = start(harness, source);
    for (const _ of times.slice(1)) await advance((await asleep(loop, clock)) - clock.now());
    await asleep(loop, clock);
    expect(source.polls.map((time) => isoTime(time).slice(14, 19))).toEqual(times);
  });

  test.each(["10s", "*/10 * * * * *"])(
    "on %s, runs never overlap and missed ticks merge into one",
    async (schedule) => {
      const harness = await newRunner(engine);
      const [source, held] = [feed("feed", { schedule }), gate()];
      source.beforeBatch = () => held.opened;
      const loop = start(harness, source);
      await expect.poll(() => source.polls).toHaveLength(1);
      await harness.advance(MINUTE);
      expect(source.polls).toHaveLength(1);
      held.open();
      await asleep(loop, harness.clock);
      expect(await harness.runs()).toMatchObject([{ outcome: "ok" }, { outcome: "ok" }]);
    },
  );

  test.each([
    ["a laptop has slept", 8 * HOUR],
    ["the clock was set back", -8 * HOUR],
  ])("polls once, soon after %s", async (_, ms) => {
    const harness = await newRunner(engine);
    const source = feed("feed", { schedule: "1h" });
    const loop = start(harness, source);
    await asleep(loop, harness.clock);
    await harness.jump(ms);
    await harness.advance(30 * SECOND);
    await expect.poll(loop.nextRunAt).toBe(harness.clock.now() + HOUR);
    expect(source.polls).toHaveLength(2);
  });

  test("a source that fails or hangs holds up no other, and backs off by itself", async () => {
    const names = ["broken", "stuck", "fine"];
    const harness = await newRunner(engine, names);
    const [broken, stuck, fine] = names.map((name) => feed(name, { schedule: "10s" }));
    broken.beforeBatch = failWith(new Error("broke"));
    stuck.beforeBatch = never;
    start(harness, stuck);
    const loops = [start(harness, broken), start(harness, fine)];
    const allAsleep = () => Promise.all(loops.map((loop) => asleep(loop, harness.clock)));
    for (const key of ["a", "b", "c"]) {
      await allAsleep();
      fine.add(key);
      await harness.advance(10 * SECOND);
    }
    await allAsleep();
    expect([broken, stuck, fine].map(({ polls }) => polls.length)).toEqual([2, 1, 4]);
    expect(await harness.stored()).toHaveLength(3);
  });

  test("outlives a listener that throws, and leaves no timer once stopped", async () => {
    const harness = await newRunner(engine);
    const loop = start(harness, feed(), { onRun: failWith(new Error("broke")) });
    await asleep(loop, harness.clock);
    expect(harness.log).toEqual(["error: onRun threw: broke"]);
    await loop.stop();
    expect(harness.clock.pending()).toEqual([]);
  });
});
