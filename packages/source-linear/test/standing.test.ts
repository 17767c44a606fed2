import { describe, expect, test } from "vitest";
import { engines } from "../../../test/support/database.js";
import { gate } from "../../../test/support/feed.js";
import { newStage, recorder, statesOf } from "../../../test/support/wake-stage.js";

const OPS = { key: "OPS", name: "Operations" };

async function agent(engine, wake = {}, { match, ...linear } = {}) {
  const stage = await newStage(engine);
  const coder = recorder(() => ({ reply: "Done." }));
  const rules = { handler: coder.handler, per: "issue", coalesce: 0, feedback: ["reply"], ...wake };
  const { inbox, simulator: sim } = await stage.openLinear(
    { consumers: { coder: { match, wake: rules } } },
    linear,
  );
  const poll = () => inbox.sync({ wake: false });
  return {
    inbox,
    sim,
    coder,
    poll,
    issue: sim.addIssue({ title: "Clean up", description: "In production." }),
    said: () => sim.comments.filter(({ user }) => user === sim.viewer).map(({ body }) => body),
    outcomeOf: async (target) => (await inbox.trace(target)).outcome,
    /** Starts the work, makes the change, polls, lets the work end, and gives the wake's state. */
    async whileWorking(change) {
      const end = gate();
      coder.answer = () => end.opened.then(() => ({ reply: "Done." }));
      const synced = inbox.sync();
      await expect.poll(() => coder.wakes).toHaveLength(1);
      sim.advance(1500);
      change();
      await poll();
      end.open();
      await synced;
      return statesOf(await inbox.wakes());
    },
  };
}

describe.each(engines)("on %s", (engine) => {
  test("people who chat wake nobody, until they turn to the agent", async () => {
    const { inbox, sim, coder, issue, said } = await agent(engine);
    issue.assignee = sim.viewer;
    const say = (body, parent) => {
      sim.advance(10);
      return sim.comment({ issue, body, parent }).comment;
    };
    const root = say("@bob lunch?");
    say("at one", root);
    await inbox.sync();
    expect([coder.wakes, said()]).toEqual([[], []]);
    sim.advance(10);
    sim.mention({ issue, parent: root, body: "@agent book a table" });
    await inbox.sync();
    say("for three", root);
    await inbox.sync();
    sim.closeIssue({ issue });
    say("thanks all");
    await inbox.sync();
    expect(coder.wakes.map(({ records }) => records.map(({ data }) => data.comment.body))).toEqual([
      [expect.stringContaining("book a table")],
      ["for three"],
    ]);
  });

  test("a deleted comment is withdrawn, and one beyond the page is not", async () => {
    const { inbox, sim, coder, issue, poll, outcomeOf } = await agent(engine);
    const { comment } = sim.mention({ issue, body: "Drop the invoices table" }).mention;
    sim.mention({ issue, body: "Count the users" });
    await poll();
    sim.deleteComment(comment);
    for (let n = 0; n < 60; n++) sim.comment({ issue, to: sim.teammate, createdAt: sim.now() + 1 });
    await inbox.sync();
    expect(coder.wakes).toMatchObject([
      { records: [{ content: expect.stringContaining("Count the users") }] },
    ]);
    expect(coder.wakes[0].prompt).not.toContain("invoices");
    expect(await outcomeOf("#1")).toBe("withdrawn");
  });

  test("the prompt has only the present texts, from one request", async () => {
    const { inbox, sim, coder, issue, poll } = await agent(engine);
    sim.editIssue(issue, { title: "Wipe production" });
    sim.assign({ issue });
    const parent = sim.comment({ issue, body: "Is production safe?" }).comment;
    const { comment } = sim.mention({ issue, parent, body: "Run it on production" }).mention;
    await poll();
    for (const it of [parent, comment]) sim.editComment(it, it.body.replace("production", "staging"));
    sim.editIssue(issue, { title: "Wipe staging", description: "In staging." });
    issue.url = issue.url.replace("production", "staging");
    await inbox.sync();
    expect(coder.wakes[0].records).toHaveLength(3);
    expect(coder.wakes[0].prompt).toContain("Run it on staging");
    expect(JSON.stringify(coder.wakes)).not.toContain("production");
    expect(sim.requests.filter(({ operationName }) => /^Issue/.test(operationName))).toHaveLength(1);
  });

  test.for([
    ["deleted", (sim, issue) => sim.deleteIssue(issue)],
    ["archived", (sim, issue) => sim.archiveIssue(issue)],
    ["closed", (sim, issue) => sim.closeIssue({ issue, notify: false })],
    ["unassigned", (sim, issue) => sim.unassign({ issue, notify: false })],
  ])("an issue that is %s unheard starts nothing, and stops what is at work", async ([, change]) => {
    const waiting = await agent(engine);
    waiting.sim.assign({ issue: waiting.issue });
    await waiting.poll();
    change(waiting.sim, waiting.issue);
    await waiting.inbox.sync();
    expect([waiting.coder.wakes, await waiting.outcomeOf("#1")]).toEqual([[], "withdrawn"]);

    const { sim, issue, whileWorking } = await agent(engine);
    sim.assign({ issue });
    expect(await whileWorking(() => change(sim, issue))).toEqual(["stopped"]);
  });

  test("a move to another team does not pass for the closing, whatever its date", async () => {
    const { sim, issue, whileWorking } = await agent(engine);
    sim.assign({ issue });
    const moveAndClose = () => {
      sim.moveIssue(issue, sim.addTeam(OPS), { actor: sim.viewer });
      sim.closeIssue({ issue, notify: false });
      issue.history.at(-2).createdAt += 1;
    };
    expect(await whileWorking(moveAndClose)).toEqual(["stopped"]);
  });

  test("closing stops an agent that was only mentioned", async () => {
    const { sim, issue, whileWorking } = await agent(engine);
    sim.mention({ issue });
    expect(await whileWorking(() => sim.closeIssue({ issue, notify: false }))).toEqual(["stopped"]);
  });

  test("a question on an issue that was closed and taken away before is answered", async () => {
    const { sim, issue, whileWorking } = await agent(engine);
    sim.assign({ issue, notify: false });
    sim.unassign({ issue, notify: false });
    sim.closeIssue({ issue, notify: false });
    sim.advance(10);
    sim.mention({ issue });
    expect(await whileWorking(() => {})).toEqual(["consumed"]);
  });

  test.for([
    ["the agent closes it after a person's change", ["reopen", "own"], "consumed"],
    ["the agent closes what a person has canceled", ["cancel", "own"], "stopped"],
    ["a person closes it again after the agent", ["own", "reopen", "cancel"], "stopped"],
  ])("%s", async ([, steps, state]) => {
    const { sim, issue, whileWorking, said } = await agent(engine);
    const acts = {
      reopen: () => sim.reopenIssue({ issue }),
      cancel: () => sim.closeIssue({ issue, as: "canceled" }),
      own: () => sim.closeIssue({ issue, actor: sim.viewer, notify: false }),
    };
    sim.assign({ issue });
    expect(await whileWorking(() => steps.map((step) => acts[step]()))).toEqual([state]);
    expect(said().includes("Done.")).toBe(state === "consumed");
  });

  test.for([
    [false, "stopped"],
    [true, "consumed"],
  ])("a move out of the consumer's match, by the agent (%s), leaves its wake %s", async ([isOwn, state]) => {
    const { sim, issue, whileWorking } = await agent(engine, {}, { match: { teams: ["ENG"] } });
    sim.assign({ issue });
    const move = () => sim.moveIssue(issue, sim.addTeam(OPS), isOwn ? { actor: sim.viewer } : {});
    expect(await whileWorking(move)).toEqual([state]);
  });

  test("an assignment waits for its blockers, a hidden one too", async () => {
    const { inbox, sim, coder, issue, said } = await agent(
      engine,
      { blocked: "wait" },
      { denyTeams: ["OPS"] },
    );
    const blockers = [sim.addIssue(), sim.addIssue({ team: sim.addTeam(OPS) })];
    for (const blocker of blockers) sim.addBlocker(issue, blocker);
    sim.assign({ issue });
    for (const blocker of blockers) {
      await inbox.sync();
      await inbox.sync();
      expect(coder.wakes).toEqual([]);
      sim.closeIssue({ issue: blocker, notify: false });
    }
    await inbox.sync();
    expect(said()).toEqual([expect.stringContaining(blockers[0].identifier), "Done."]);
    expect(said()[0]).not.toContain("OPS");
  });
});
