import { join } from "node:path";
import { DAY, MINUTE } from "@linear-inbox/core";
import { describe, expect, test } from "vitest";
import { engines } from "../../../test/support/database.js";
import { tempFolder } from "../../../test/support/temp-folder.js";
import { newStage, recorder } from "../../../test/support/wake-stage.js";

describe.each(engines)("on %s", (engine) => {
  async function setUp() {
    const stage = await newStage(engine);
    const coder = recorder();
    const ends = { all: [], answer: () => {} };
    function onLaneEnd(end) {
      ends.all.push(end);
      return ends.answer();
    }
    const workdir = tempFolder();
    const wake = { handler: coder.handler, per: "issue", coalesce: 0, workdir, onLaneEnd };
    const consumers = { coder: { wake } };
    const { inbox, simulator } = await stage.openLinear({ consumers });
    const issue = simulator.addIssue();
    async function after(act, ms = MINUTE) {
      await stage.advance(ms);
      act?.();
      await inbox.sync({ force: true });
    }
    await after(() => simulator.assign({ issue }));
    const close = () => simulator.closeIssue({ issue });
    return { stage, inbox, simulator, issue, coder, ends, after, close, workdir };
  }

  test("a closed issue is told once, with its folder, and again after a failure", async () => {
    const { coder, ends, after, close, workdir } = await setUp();
    expect(ends.all).toEqual([]);
    ends.answer = () => Promise.reject(new Error("busy"));
    await after(close);
    await after();
    const { key, dir } = coder.wakes[0].lane;
    expect(dir).toContain(join(workdir, "/"));
    expect(ends.all).toEqual([{ consumer: "coder", lane: { key, issue: "ENG-1", dir }, reason: "closed" }]);
    ends.answer = () => {};
    await after(undefined, 15 * MINUTE);
    await after(undefined, 15 * MINUTE);
    expect(ends.all).toHaveLength(2);
  });

  test("no wake starts in a lane while its end is told", async () => {
    const { stage, inbox, simulator, issue, coder, ends, close } = await setUp();
    let finish;
    ends.answer = () => new Promise((resolve) => (finish = resolve));
    await stage.advance(MINUTE);
    close();
    const closing = inbox.sync();
    await expect.poll(() => ends.all).toHaveLength(1);
    const before = coder.wakes.length;
    await stage.advance(1000);
    simulator.comment({ issue, body: "One more thing" });
    await inbox.sync();
    expect(coder.wakes).toHaveLength(before);
    finish();
    await closing;
    await inbox.sync();
    expect(coder.wakes).toHaveLength(before + 1);
    expect(ends.all).toHaveLength(1);
  });

  test("a started inbox tells it by itself", async () => {
    const { stage, inbox, ends, close } = await setUp();
    await stage.advance(MINUTE);
    close();
    await inbox.sync({ wake: false });
    await inbox.start();
    await expect
      .poll(async () => {
        await stage.advance(2000);
        return ends.all;
      })
      .toHaveLength(1);
  });

  test("an idle lane is told before it goes", async () => {
    const { simulator, issue, coder, ends, after } = await setUp();
    await after(undefined, 91 * DAY);
    await after();
    await after(undefined, DAY);
    expect(ends.all.filter(({ lane }) => lane.issue)).toMatchObject([{ reason: "idle" }]);
    await after(() => simulator.comment({ issue }));
    expect(coder.wakes.at(-1).lane).toMatchObject({ issue: "ENG-1", turn: 1 });
  });
});
