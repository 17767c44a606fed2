import { DAY, HOUR, MINUTE } from "@linear-inbox/core";
import { describe, expect, test } from "vitest";
import { engines } from "../../../test/support/database.js";
import { newStage } from "../../../test/support/wake-stage.js";

describe.each(engines)("on %s", (engine) => {
  test("an audit stores a late row and nothing dropped or purged, and until then trace says that it waits", async () => {
    const { inbox, simulator } = await (await newStage(engine)).openLinear();
    simulator.comment();
    simulator.comment({ actor: { bot: "CI" } });
    const late = simulator.assign({ issue: simulator.addIssue(), visibleAfterMs: 20 * MINUTE });
    simulator.advance(10 * MINUTE);
    expect((await inbox.sync()).runs).toMatchObject([{ stored: 1, dropped: 1 }]);
    await inbox.purge();
    simulator.advance(20 * MINUTE);
    expect(await inbox.trace(late.issue.identifier)).toMatchObject({
      outcome: "not-polled-yet",
      reason: expect.stringContaining("waits for the next audit"),
    });
    simulator.advance(30 * MINUTE);
    expect((await inbox.sync()).runs).toMatchObject([{ fetched: 1, stored: 1, dropped: 0 }]);
    simulator.advance(HOUR);
    expect((await inbox.sync()).runs).toMatchObject([{ outcome: "ok", fetched: 0 }]);
    expect(await inbox.history()).toMatchObject([{ key: `notification:${late.id}` }]);
  });

  /** An inbox that has skipped hours 0 to 39 of 64. */
  async function afterWeekend() {
    const stage = await newStage(engine);
    const { inbox, simulator } = await stage.openLinear({}, { name: "linear:work", maxGap: "25h" });
    for (const hours of [1, 30, 33]) {
      await stage.jump(hours * HOUR);
      simulator.comment();
    }
    const { runs } = await inbox.sync();
    const skipped = async () => (await inbox.status()).sources[0]?.skipped;
    return { ...stage, inbox, simulator, runs, skipped };
  }

  test("a skipped period is reported with an import that reaches it, until all of it is imported", async () => {
    const { inbox, runs, skipped, jump, simulator } = await afterWeekend();
    const period = { from: "2026-01-05T08:58:00.000Z", to: "2026-01-07T00:00:00.000Z" };
    expect(runs[0]?.skipped).toEqual([
      { ...period, since: "3d", command: "linear-inbox sync linear:work --since 3d" },
    ]);
    await jump(20 * HOUR);
    expect(await skipped()).toMatchObject([{ ...period, since: "4d" }]);

    await inbox.sync({ since: "1d" });
    expect(await skipped()).toMatchObject([period]);
    expect((await inbox.sync({ since: "3d" })).runs).toMatchObject([{ stored: 1 }]);
    expect(await skipped()).toMatchObject([{ ...period, to: "2026-01-05T21:00:00.000Z" }]);
    simulator.fail("quota-spent", { skip: 2 });
    expect((await inbox.sync({ since: "4d" })).runs).toMatchObject([{ outcome: "failed" }]);
    expect(await skipped()).toHaveLength(1);
    expect((await inbox.sync({ since: "4d", force: true })).runs).toMatchObject([{ stored: 1 }]);
    expect(await skipped()).toBeUndefined();
  });

  test("each skipped period is reported for a week", async () => {
    const { inbox, skipped, jump, simulator } = await afterWeekend();
    simulator.comment();
    await jump(3 * DAY);
    await inbox.sync();
    await jump(4 * DAY - HOUR);
    expect(await skipped()).toMatchObject([{ since: "10d" }, { since: "8d" }]);
    await jump(HOUR);
    expect(await skipped()).toMatchObject([{ since: "8d" }]);
    await jump(3 * DAY);
    expect(await skipped()).toBeUndefined();
  });
});
