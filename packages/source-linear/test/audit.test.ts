import { DAY, HOUR, MINUTE } from "@linear-inbox/core";
import { describe, expect, test } from "vitest";
import { recordingLogger } from "../../../test/support/inbox.js";
import type { LinearOptions } from "../src/index.js";
import { burst, Harness, idsOf, type RunOptions, simulate, started } from "./harness.js";

const LATE = { visibleAfterMs: 30 * MINUTE };

/** Polls after each wait, and gives the last run. */
async function pollAfter(inbox: Harness, waits: number[], options?: RunOptions) {
  const runs = [];
  for (const ms of waits) {
    inbox.sim.advance(ms);
    runs.push(await inbox.poll(options));
  }
  return runs;
}

/** The first poll passes a late row by, and the second is an audit. */
const untilAudit = (inbox: Harness, options?: RunOptions) => pollAfter(inbox, [10 * MINUTE, HOUR], options);

/** The same stored state, under other options. */
function reconfigured(inbox: Harness, options: LinearOptions): Harness {
  const next = new Harness(inbox.sim, options);
  next.cursor = inbox.cursor;
  for (const [id, createdAt] of inbox.handled) next.handled.set(id, createdAt);
  return next;
}

test.each([0, 5 * HOUR, -5 * HOUR])(
  "a late row is stored once, with a warning, if Linear's clock is %i ms off",
  async (clockOffsetMs) => {
    const inbox = await started({}, { clockOffsetMs });
    const logger = recordingLogger();
    const [late, prompt] = [inbox.sim.assign(LATE), inbox.sim.assign()];
    const runs = await pollAfter(inbox, [10 * MINUTE, 49 * MINUTE, MINUTE, HOUR], { logger });
    expect(runs.map(({ records }) => records.length)).toEqual([1, 0, 1, 0]);
    expect(inbox.ids).toEqual(idsOf([prompt, late]));
    expect(logger.lines).toEqual([expect.stringMatching(/^warn: linear: the audit found 1 notification /)]);
  },
);

test("a quiet day costs one more request an hour, and old ids are forgotten", async () => {
  const inbox = await started();
  burst(inbox.sim, 600);
  await inbox.poll();
  const runs = await pollAfter(inbox, Array(50).fill(30 * MINUTE));
  expect(runs.map(({ quotas }) => quotas.length)).toEqual(Array(25).fill([1, 2]).flat());
  expect(runs.flatMap(({ records }) => records)).toEqual([]);
  expect(inbox.handled.size).toBe(0);
});

test("switched off, it costs no request and keeps no id", async () => {
  const on = await started();
  on.sim.assign();
  await pollAfter(on, [10 * MINUTE]);
  expect(on.handled.size).toBe(1);
  const off = reconfigured(on, { audit: false });
  off.sim.assign(LATE);
  expect((await untilAudit(off)).map(({ quotas }) => quotas.length)).toEqual([1, 1]);
  expect([off.ids, off.handled.size]).toEqual([[], 0]);
});

test.each([
  [23, 1],
  [26, 0],
])("a row that is %i hours late is found %i times", async (hours, found) => {
  const inbox = await started();
  inbox.sim.assign({ visibleAfterMs: hours * HOUR });
  await pollAfter(inbox, Array(hours).fill(HOUR));
  expect(inbox.ids).toHaveLength(found);
});

test("a late row from just before a weekend without polls is found", async () => {
  const inbox = await started();
  const late = inbox.sim.assign(LATE);
  await pollAfter(inbox, [10 * MINUTE, 63 * HOUR]);
  expect(inbox.ids).toEqual([late.id]);
});

describe("a host that keeps only the cursor", () => {
  /** Each poll is a new process's. Gives the ids of all that was yielded. */
  async function pollAlone(inbox: Harness, waits: number[]): Promise<string[]> {
    const ids = [];
    for (const ms of waits) {
      const restarted = new Harness(inbox.sim);
      restarted.cursor = inbox.cursor;
      const [run] = await pollAfter(restarted, [ms], { handledIds: undefined });
      inbox.cursor = restarted.cursor;
      ids.push(...(run?.records ?? []).flatMap(({ data }) => data.notificationIds));
    }
    return ids;
  }

  test("gets a late row, and each row once, and its cursor shrinks again", async () => {
    const inbox = new Harness(simulate());
    await pollAlone(inbox, [0]);
    const [late, prompt] = [inbox.sim.assign({ visibleAfterMs: 10 * MINUTE }), inbox.sim.assign()];
    expect(await pollAlone(inbox, [5 * MINUTE, ...Array(26).fill(HOUR)])).toEqual(idsOf([prompt, late]));
    expect(inbox.cursor).not.toContain(prompt.id);
  });

  test("has a bounded cursor after a burst, and still gets each row once", async () => {
    const inbox = new Harness(simulate());
    await pollAlone(inbox, [0]);
    const rows = [...burst(inbox.sim, 3000), inbox.sim.assign(LATE)];
    expect(await pollAlone(inbox, [10 * MINUTE, HOUR, HOUR])).toEqual(idsOf(rows));
    expect(inbox.cursor?.length).toBeLessThan(140_000);
  });

  test("gets nothing again after taking over an inbox's cursor, nor does an inbox after it", async () => {
    const inbox = await started();
    inbox.sim.assign();
    await pollAfter(inbox, [10 * MINUTE]);
    expect(await pollAlone(inbox, [HOUR])).toEqual([]);
    const late = inbox.sim.assign(LATE);
    expect(await pollAlone(inbox, [10 * MINUTE, HOUR])).toEqual([late.id]);
    expect((await pollAfter(inbox, [HOUR, HOUR])).flatMap(({ records }) => records)).toEqual([]);
  });
});

test("an audit that fails holds up no new row, and the next poll repeats it", async () => {
  const inbox = await started();
  const late = inbox.sim.assign(LATE);
  await pollAfter(inbox, [10 * MINUTE]);
  const fresh = burst(inbox.sim, 1, HOUR);
  inbox.sim.fail("quota-spent", { skip: 1 });
  expect((await inbox.attempt()).error?.code).toBe("rate-limited");
  expect(inbox.ids).toEqual(idsOf(fresh));
  await inbox.poll();
  expect(inbox.ids).toEqual(idsOf([...fresh, late]));
});

test("a late row that Linear will not serve is set aside once", async () => {
  const inbox = await started();
  inbox.sim.breakRow(inbox.sim.assign(LATE));
  await pollAfter(inbox, [10 * MINUTE]);
  const runs = [];
  for (let hour = 0; hour < 6; hour++) {
    inbox.sim.advance(HOUR);
    runs.push(await inbox.attempt());
  }
  expect(runs.map(({ error }) => error?.code ?? "ok")).toEqual(["api", "api", "ok", "ok", "ok", "ok"]);
  expect(runs.flatMap(({ records }) => records)).toMatchObject([{ data: { notice: "unreadable" } }]);
});

// Each case ends with a row that is found, which shows that an audit did look.
describe("it brings back nothing", () => {
  async function expectOnlyNextLateRow(inbox: Harness, options?: RunOptions): Promise<void> {
    const late = inbox.sim.assign(LATE);
    const runs = await untilAudit(inbox, options);
    expect(runs.flatMap(({ records, dropped }) => [...records, ...dropped])).toMatchObject([
      { key: `notification:${late.id}` },
    ]);
  }

  test("from before the baseline, seen by it or not", async () => {
    const inbox = new Harness(simulate());
    inbox.sim.assign(LATE);
    burst(inbox.sim, 3, MINUTE);
    await inbox.poll();
    await expectOnlyNextLateRow(inbox);
  });

  test("that a filter dropped, though the filter is gone", async () => {
    const strict = await started({ denyActors: ["*"] });
    strict.sim.comment();
    expect((await pollAfter(strict, [10 * MINUTE]))[0]?.dropped).toHaveLength(1);
    await expectOnlyNextLateRow(reconfigured(strict, {}));
  });

  test("that was dropped over a day ago, after Linear's clock went back", async () => {
    const inbox = await started();
    inbox.sim.comment({ actor: { bot: "CI" } });
    await pollAfter(inbox, [20 * HOUR, 5 * HOUR, -4 * HOUR]);
    const late = inbox.sim.assign(LATE);
    const runs = await untilAudit(inbox);
    expect([inbox.ids, runs.flatMap(({ dropped }) => dropped)]).toEqual([[late.id], []]);
  });

  test("from a gap that was skipped", async () => {
    const inbox = await started({ maxGap: "1h" });
    burst(inbox.sim, 1, DAY);
    await pollAfter(inbox, [3 * HOUR]);
    expect([...inbox.store.values()]).toMatchObject([{ data: { notice: "gap" } }]);
    await expectOnlyNextLateRow(inbox);
  });

  test.each([
    ["never", []],
    ["once before", [["assigned", "comments"]]],
  ])("from before its type was selected, which it was %s", async (_, earlier) => {
    const first = await started({ types: earlier[0] ?? ["assigned"] });
    const narrow = reconfigured(first, { types: ["assigned"] });
    narrow.sim.comment();
    await pollAfter(narrow, [10 * MINUTE]);
    const wide = reconfigured(narrow, {});
    await wide.poll();
    await expectOnlyNextLateRow(wide);
  });

  test("as a record, from when its type was fetched only as a stop", async () => {
    const options = { stops: ["unassigned"] } as const;
    const first = await started();
    await first.poll(options);
    first.sim.unassign(LATE);
    await pollAfter(first, [10 * MINUTE], options);
    const inbox = reconfigured(first, { types: ["assigned", "unassigned"] });
    await inbox.poll(options);
    await expectOnlyNextLateRow(inbox, options);
  });

  test("from before ids were remembered, with a cursor of an earlier release", async () => {
    const inbox = await started();
    burst(inbox.sim, 5, HOUR);
    await inbox.poll();
    const { v, viewer, since, at, listedAt } = JSON.parse(inbox.cursor ?? "");
    inbox.cursor = JSON.stringify({ v, viewer, since, at, listedAt });
    inbox.handled.clear();
    expect((await inbox.poll()).records).toEqual([]);
    await expectOnlyNextLateRow(inbox);
  });
});

test("selecting another type loses no late row of the earlier ones, and takes no further request", async () => {
  const narrow = await started({ types: ["assigned"] });
  const late = narrow.sim.assign(LATE);
  await pollAfter(narrow, [10 * MINUTE]);
  const wide = reconfigured(narrow, {});
  const runs = await pollAfter(wide, [0, HOUR, HOUR]);
  expect(wide.ids).toEqual([late.id]);
  expect(runs.at(-1)?.quotas).toHaveLength(2);
});
