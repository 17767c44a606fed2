import type { Simulator } from "@linear-inbox/simulator";
import { describe, expect, test } from "vitest";
import { engines } from "../../../test/support/database.js";
import { gate } from "../../../test/support/feed.js";
import { newStage, recorder, statesOf } from "../../../test/support/wake-stage.js";

async function newCoder(engine) {
  const stage = await newStage(engine);
  const coder = recorder();
  const consumers = { coder: { wake: { handler: coder.handler, per: "issue", coalesce: 0 } } } as const;
  const { inbox, simulator } = await stage.openLinear({ consumers });
  const poll = (options = {}) => inbox.sync({ force: true, wake: false, ...options });
  const events = () => coder.wakes.map(({ records }) => records.map(({ event }) => event));

  /** Starts a job on what has happened, and gives a function that lets it end and returns the states of the wakes. */
  async function startJob() {
    const finish = gate();
    coder.answer = (_, signal) =>
      Promise.race([finish.opened, new Promise((resolve) => signal.addEventListener("abort", resolve))]);
    const before = coder.wakes.length;
    const syncing = inbox.sync({ force: true });
    await expect.poll(() => coder.wakes.length).toBe(before + 1);
    coder.answer = () => {};
    simulator.advance(1000);
    const ended = async () => statesOf((await syncing).wakes);
    return { ended, finish: finish.open };
  }
  return { inbox, simulator, coder, poll, events, startJob };
}

type Change = [name: string, change: (simulator: Simulator) => unknown];

describe.each(engines)("on %s", (engine) => {
  test.for<Change>([
    ["a bot's unassignment", (linear) => linear.unassign({ actor: { bot: "Triage" } })],
    ["completing the issue", (linear) => linear.closeIssue()],
    ["cancelling it", (linear) => linear.closeIssue({ as: "canceled", actor: null })],
    ["a mention that says stop", (linear) => linear.mention({ body: "@agent Stop!" })],
  ])("%s ends the job and withdraws what waits, and a later comment wakes again", async ([, change]) => {
    const { inbox, simulator, poll, events, startJob } = await newCoder(engine);
    simulator.assign();
    const job = await startJob();
    simulator.comment();
    simulator.advance(1000);
    change(simulator);
    expect((await poll()).runs).toMatchObject([{ dropped: 0 }]);
    expect(await job.ended()).toEqual(["stopped"]);
    simulator.advance(1000);
    simulator.mention();
    await inbox.sync({ force: true });
    expect(events()).toEqual([["assigned"], ["mentioned"]]);
  });

  test.for<Change>([
    ["unassigned and assigned again", (linear) => [linear.unassign(), linear.assign()]],
    ["unassigned and delegated", (linear) => [linear.unassign(), linear.delegate()]],
    ["closed and reopened", (linear) => [linear.closeIssue(), linear.reopenIssue()]],
    ["closed by the agent itself", (linear) => linear.closeIssue({ actor: linear.viewer })],
    ["told to stop by a bot", (linear) => linear.comment({ body: "stop", actor: { bot: "CI" } })],
  ])("the job goes on if its issue is %s before the poll", async ([, change]) => {
    const { simulator, poll, startJob } = await newCoder(engine);
    simulator.assign();
    const job = await startJob();
    change(simulator);
    await poll();
    job.finish();
    expect(new Set(await job.ended())).toEqual(new Set(["consumed"]));
  });

  test.for(["mentionVisibleAfterMs", "commentVisibleAfterMs"])(
    "a stop whose halves arrive apart acts once (%s)",
    async (late) => {
      const { simulator, poll, events, startJob } = await newCoder(engine);
      simulator.assign();
      const first = await startJob();
      simulator.mention({ body: "@agent Stop!", [late]: 10_000 });
      await poll();
      expect(await first.ended()).toEqual(["stopped"]);
      simulator.advance(1000);
      simulator.comment({ body: "Try the other way" });
      const second = await startJob();
      simulator.advance(10_000);
      await poll();
      second.finish();
      expect(await second.ended()).toEqual(["consumed"]);
      expect(events()).toEqual([["assigned"], ["commented"]]);
    },
  );

  test("an assignment that is already cancelled wakes no one", async () => {
    const { inbox, simulator, coder } = await newCoder(engine);
    simulator.assign({ issue: simulator.addIssue({ state: { name: "Canceled", type: "canceled" } }) });
    simulator.assign({ issue: simulator.addIssue() });
    expect((await inbox.sync({ force: true })).runs).toMatchObject([{ stored: 2 }]);
    expect(coder.wakes.map(({ lane }) => lane.issue)).toEqual(["ENG-2"]);
  });

  test("an import's old stops withdraw what is older, and leave newer work alone", async () => {
    const { simulator, poll, events, startJob } = await newCoder(engine);
    const hoursAgo = (hours) => ({ createdAt: simulator.now() - hours * 3_600_000 });
    simulator.comment(hoursAgo(4));
    simulator.comment({ ...hoursAgo(3), body: "stop" });
    simulator.comment(hoursAgo(2));
    simulator.closeIssue(hoursAgo(1));
    simulator.mention();
    const job = await startJob();
    expect((await poll({ since: "1d" })).runs).toMatchObject([{ stored: 3 }]);
    job.finish();
    expect(await job.ended()).toEqual(["consumed"]);
    expect(events()).toEqual([["mentioned"]]);
  });

  describe.for<[name: string, stop: (linear: Simulator, late: { visibleAfterMs: number }) => unknown]>([
    ["unassignment", (linear, late) => linear.unassign(late)],
    ["closing", (linear, late) => linear.closeIssue(late)],
    ["stop comment", (linear, late) => linear.comment({ ...late, body: "stop" })],
  ])("a late %s that an audit finds", ([, stop]) => {
    test.for([
      ["ends the job from before it", true, "stopped"],
      ["leaves a job from after it alone", false, "consumed"],
    ] as const)("%s", async ([, jobIsOlder, state]) => {
      const { simulator, poll, startJob } = await newCoder(engine);
      await poll();
      if (jobIsOlder) simulator.assign();
      const older = jobIsOlder ? await startJob() : undefined;
      stop(simulator, { visibleAfterMs: 30 * 60_000 });
      simulator.advance(10 * 60_000);
      if (older) await poll();
      else simulator.mention();
      const job = older ?? (await startJob());
      simulator.advance(3_600_000);
      await poll();
      expect(simulator.requests.slice(-2)).toMatchObject([
        { operationName: "NotificationIds" },
        { operationName: "Notifications" },
      ]);
      if (!jobIsOlder) job.finish();
      expect(await job.ended()).toEqual([state]);
    });
  });

  test("an issue that moves team keeps its lane, and can still be stopped", async () => {
    const { inbox, simulator, coder, poll, startJob } = await newCoder(engine);
    const { issue } = simulator.assign();
    const job = await startJob();
    simulator.moveIssue(issue, simulator.addTeam({ key: "OPS" }));
    expect(issue.previousIdentifiers).toEqual(["ENG-1"]);
    simulator.unassign();
    await poll();
    expect(await job.ended()).toEqual(["stopped"]);
    simulator.advance(1000);
    simulator.assign();
    await inbox.sync({ force: true });
    const [{ key, session }, second] = coder.wakes.map(({ lane }) => lane);
    expect(second).toMatchObject({ key, session, turn: 2, issue: "OPS-1" });
  });

  test("an idle poll is one request, which asks for the stops too", async () => {
    const { simulator, poll } = await newCoder(engine);
    simulator.requests.length = 0;
    await poll();
    expect(simulator.requests).toHaveLength(1);
    expect(JSON.stringify(simulator.requests[0].variables)).toMatch(
      /issueUnassignedFromYou.*issueStatusChanged/,
    );
  });
});
