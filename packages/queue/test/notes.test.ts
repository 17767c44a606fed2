import { MINUTE } from "@linear-inbox/core";
import { linear } from "@linear-inbox/source-linear";
import { describe, expect, test } from "vitest";
import { engines } from "../../../test/support/database.js";
import { away, crash, newStage, recorder } from "../../../test/support/wake-stage.js";

const BLOCKED = expect.stringContaining("is blocked by");
const STALLED = expect.stringContaining("cannot start");
const FINISHED = "The agent has finished.";

/** An agent that gives no answer, with one issue assigned to it. */
async function assigned(engine) {
  const stage = await newStage(engine);
  const coder = recorder();
  const wake = { handler: coder.handler, per: "issue", coalesce: 0, blocked: "wait" };
  const consumers = (more = {}) => ({
    coder: { wake: { ...wake, feedback: ["reply", "failure"], ...more } },
  });
  let { inbox, simulator } = await stage.openLinear({ consumers: consumers() });
  const [issue, blocker] = [simulator.addIssue(), simulator.addIssue()];
  simulator.assign({ issue });
  return {
    inbox,
    simulator,
    coder,
    issue,
    block: () => simulator.addBlocker(issue, blocker),
    unblock: () => simulator.removeBlocker(issue, blocker),
    said: () => simulator.comments.flatMap(({ user, body }) => (user === simulator.viewer ? body : [])),
    async restart(more) {
      await inbox.close();
      const sources = [linear({ apiKey: simulator.apiKey, apiUrl: simulator.url })];
      inbox = await stage.open({ sources, consumers: consumers(more) });
    },
    async syncAfter(ms) {
      await stage.jump(ms);
      return inbox.sync();
    },
  };
}

describe.each(engines)("on %s", (engine) => {
  test("the note that an issue is blocked is not the last word on work that gave no answer", async () => {
    const { block, unblock, syncAfter, said } = await assigned(engine);
    block();
    await syncAfter(0);
    unblock();
    await syncAfter(MINUTE);
    expect(said()).toEqual([BLOCKED, FINISHED]);
  });

  test("nor is the note of a failure", async () => {
    const { inbox, coder, syncAfter, said } = await assigned(engine);
    coder.answer = crash;
    await syncAfter(0);
    coder.answer = () => {};
    await inbox.retryAllWakes();
    await syncAfter(MINUTE);
    expect(said()).toEqual([expect.stringContaining("ended early"), FINISHED]);
  });

  test("an assignment whose blocker has gone hears that the agent cannot start", async () => {
    const { coder, block, unblock, syncAfter, said } = await assigned(engine);
    block();
    await syncAfter(0);
    unblock();
    coder.answer = away;
    await syncAfter(MINUTE);
    await syncAfter(6 * MINUTE);
    expect(said()).toEqual([BLOCKED, STALLED]);
  });

  test("a mention on a blocked issue hears that the agent is off, and the assignment alone does not", async () => {
    const { simulator, issue, block, restart, syncAfter, said } = await assigned(engine);
    block();
    await syncAfter(0);
    await restart({ following: false });
    await syncAfter(6 * MINUTE);
    expect(said()).toEqual([BLOCKED]);
    simulator.mention({ issue, body: "start anyway" });
    await syncAfter(MINUTE);
    await syncAfter(6 * MINUTE);
    expect(simulator.comments.at(-1)).toMatchObject({ body: STALLED, parent: { body: "start anyway" } });
  });

  test.for(["unassigned", "finished"])("a note that work waits is not sent once it is %s", async (end) => {
    const { simulator, coder, issue, block, unblock, syncAfter, said } = await assigned(engine);
    block();
    simulator.fail("quota-spent", { only: "mutation" });
    await syncAfter(0);
    coder.answer = () => ({ reply: "Done." });
    if (end === "unassigned") simulator.unassign({ issue });
    else unblock();
    simulator.fail("quota-spent", { only: "mutation", times: Number.POSITIVE_INFINITY });
    await syncAfter(10 * MINUTE);
    simulator.recover();
    await syncAfter(60 * MINUTE);
    expect(said()).toEqual(end === "finished" ? ["Done."] : []);
  });
});
