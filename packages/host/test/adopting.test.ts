import { DAY, HOUR, MINUTE } from "@linear-inbox/core";
import { linear } from "@linear-inbox/source-linear";
import { describe, expect, test } from "vitest";
import { engines } from "../../../test/support/database.js";
import { newSimulator } from "../../../test/support/simulator.js";
import { newStage, recorder } from "../../../test/support/wake-stage.js";

describe.each(engines)("on %s", (engine) => {
  /** An inbox with an agent, which has not polled yet. */
  async function newScene(linearOptions = {}, options = {}) {
    const stage = await newStage(engine);
    const simulator = await newSimulator({ now: stage.clock.now });
    const coder = recorder();
    const open = () =>
      stage.open({
        sources: [linear({ apiKey: simulator.apiKey, apiUrl: simulator.url, ...linearOptions })],
        consumers: { coder: { wake: { handler: coder.handler, per: "issue" } } },
        ...options,
      });
    const inbox = await open();
    function assigned(event = {}, fields = {}) {
      const issue = simulator.addIssue(fields);
      simulator.assign({ issue, ...event });
      return issue;
    }
    const adopt = async () => (await inbox.sync({ assigned: true })).runs[0];
    const started = () =>
      coder.wakes.flatMap(({ records }) => records.map(({ scope }) => scope?.issue?.identifier)).sort();
    const advice = async () =>
      (await inbox.doctor()).filter(({ fix }) => fix?.includes("inbox.sync({ assigned: true })"));
    return { ...stage, simulator, inbox, open, assigned, adopt, started, advice };
  }

  test("the very first sync adopts what is open and the viewer's, once, with no old chat", async () => {
    const { simulator, inbox, assigned, adopt, started, jump } = await newScene();
    const mine = assigned();
    simulator.mention({ issue: mine });
    const delegated = simulator.addIssue();
    simulator.delegate({ issue: delegated, notify: false });
    simulator.closeIssue({ issue: assigned() });
    simulator.unassign({ issue: assigned() });
    simulator.deleteIssue(assigned());
    assigned({ to: simulator.teammate });
    await jump(DAY);
    expect(await adopt()).toMatchObject({ outcome: "ok", stored: 2, adopted: 2 });
    expect(await adopt()).toMatchObject({ outcome: "ok", stored: 0, adopted: 0 });
    expect(started()).toEqual([mine.identifier, delegated.identifier].sort());
    const record = { event: "assigned", actor: { id: simulator.teammate.id } };
    expect(await inbox.history()).toMatchObject([record, record]);
    await inbox.purge();
    expect(await adopt()).toMatchObject({ stored: 0 });
    await inbox.sync({ since: "3d" });
    expect(await inbox.history({ event: "assigned", issue: mine.identifier })).toEqual([]);
  });

  test("the baseline and doctor count what would be adopted, until it is", async () => {
    const { simulator, inbox, assigned, adopt, advice } = await newScene({ denyTeams: ["OPS"] });
    assigned();
    assigned();
    assigned({ actor: simulator.viewer, notify: false });
    assigned({}, { team: simulator.addTeam({ key: "OPS" }) });
    expect((await inbox.sync()).runs).toMatchObject([
      { outcome: "baseline", stored: 0, adoptable: { count: 2 } },
    ]);
    expect(await advice()).toMatchObject([
      { level: "warn", message: expect.stringContaining("2 open issues") },
    ]);
    await adopt();
    expect(await advice()).toEqual([]);
  });

  test("a plain reader's baseline and doctor ask for no issues", async () => {
    const { simulator, inbox, assigned, advice } = await newScene({}, { consumers: {} });
    assigned();
    await inbox.sync();
    expect(await advice()).toEqual([]);
    expect(JSON.stringify(simulator.requests)).not.toContain("AssignedIssues");
  });

  test("the filters and the guest rule go by whoever assigned it", async () => {
    const { simulator, inbox, assigned, adopt, jump } = await newScene({ denyActors: ["Mallory"] });
    const [mallory, guest] = [simulator.addUser({ name: "Mallory" }), simulator.addUser({ guest: true })];
    const edited = (issue, times) => {
      for (let at = 1; at <= times; at++)
        simulator.editIssue(issue, { title: `${at}` }, { createdAt: simulator.now() + at });
      return issue;
    };
    const rules = {
      [edited(assigned({ actor: mallory, notify: false }), 150).identifier]: "deny_actors",
      [simulator.addIssue({ creator: mallory, assignee: simulator.viewer }).identifier]: "deny_actors",
      [assigned({ actor: simulator.viewer, notify: false }).identifier]: "own_action",
    };
    const onlyNotified = simulator.addIssue({ assignee: simulator.viewer });
    simulator.notify({ type: "issueAssignedToYou", issue: onlyNotified, actor: mallory });
    rules[onlyNotified.identifier] = "deny_actors";
    const guests = [
      assigned({ actor: guest }),
      simulator.addIssue({ creator: null, assignee: simulator.viewer }),
      edited(assigned({ notify: false }), 1100),
    ];
    const member = assigned({}, { creator: mallory });
    await jump(HOUR);
    expect(await adopt()).toMatchObject({ stored: 4, dropped: 4 });
    const decisions = await inbox.decisions();
    expect(Object.fromEntries(decisions.map(({ issue, rule }) => [issue?.identifier, rule]))).toEqual(rules);
    const stored = (await inbox.history()).map(({ scope, fromGuest }) => [scope?.issue?.id, fromGuest]);
    expect(new Map(stored)).toEqual(new Map([...guests.map(({ id }) => [id, true]), [member.id, undefined]]));
  });

  test("an assignment that a poll stored is not adopted, even after a purge and a move", async () => {
    const { simulator, inbox, assigned, adopt, started, jump } = await newScene();
    await inbox.sync();
    const issue = assigned();
    expect(await adopt()).toMatchObject({ stored: 1, adopted: 0 });
    await inbox.purge();
    await jump(DAY);
    simulator.moveIssue(issue, simulator.addTeam({ key: "OPS" }));
    expect(await adopt()).toMatchObject({ outcome: "ok", stored: 0 });
    expect(started()).toHaveLength(1);
  });

  test("a delegation that only a webhook told of is not adopted, even after a purge", async () => {
    const secret = "a-signing-secret-of-some-length";
    const { simulator, inbox, adopt } = await newScene({ webhook: { secret } });
    await inbox.sync();
    const issue = simulator.addIssue();
    simulator.delegate({ issue, notify: false });
    await inbox.webhookHandler()(
      new Request("http://localhost/hooks/linear", simulator.webhook(secret).delegation({ issue })),
    );
    expect(await inbox.history()).toHaveLength(1);
    expect(await adopt()).toMatchObject({ outcome: "ok", stored: 0 });
    await inbox.purge();
    expect(await adopt()).toMatchObject({ outcome: "ok", stored: 0 });
  });

  test("a notification that shows only after the adoption joins its record, and a new assignment is still heard", async () => {
    const { simulator, inbox, assigned, adopt, started, jump } = await newScene();
    await inbox.sync();
    const issue = assigned({ visibleAfterMs: 5000 });
    expect(await adopt()).toMatchObject({ adopted: 1 });
    await jump(10_000);
    expect((await inbox.sync()).runs).toMatchObject([{ fetched: 1, stored: 0 }]);
    expect(started()).toHaveLength(1);
    simulator.unassign({ issue });
    await jump(1000);
    simulator.assign({ issue });
    await inbox.sync();
    expect(started()).toHaveLength(2);
  });

  test("trace names --assigned as the way to get an issue that a filter dropped", async () => {
    const { inbox, assigned, adopt, jump } = await newScene({ denyActors: ["Test*"] });
    const issue = assigned();
    await jump(DAY);
    await adopt();
    expect((await inbox.trace(issue.identifier)).fix).toContain("sync linear --assigned");
  });

  test("several processes at once adopt each issue once", async () => {
    const { inbox, open, assigned } = await newScene();
    for (let at = 0; at < 5; at++) assigned();
    const all = [inbox, await open(), await open()];
    const results = await Promise.all(all.map((one) => one.sync({ assigned: true, wake: false })));
    expect(results.map(({ runs }) => runs[0]?.outcome)).toEqual(["ok", "ok", "ok"]);
    expect(await inbox.history()).toHaveLength(5);
  });

  test("a closing that was undone withdraws nothing, and a comment that said stop still holds", async () => {
    const { simulator, inbox, assigned, adopt, started, jump } = await newScene();
    const [reopened, stopped] = [assigned(), assigned()];
    await jump(DAY);
    await inbox.sync();
    await jump(MINUTE + 300);
    simulator.closeIssue({ issue: reopened });
    simulator.comment({ issue: stopped, body: "stop" });
    await inbox.sync();
    await jump(300);
    simulator.reopenIssue({ issue: reopened });
    expect(await adopt()).toMatchObject({ adopted: 1, dropped: 1 });
    expect(started()).toEqual([reopened.identifier]);
  });

  test("many issues come in pages, also when Linear cuts an answer off, and the count says that it stopped", async () => {
    const { simulator, inbox, assigned } = await newScene();
    for (let at = 0; at < 320; at++) assigned();
    expect((await inbox.sync()).runs[0]?.adoptable).toEqual({ count: 250, capped: true });
    let isCut = false;
    simulator.onRequest((request) => {
      if (isCut || !JSON.stringify(request).includes("AssignedIssues")) return;
      isCut = true;
      simulator.fail("cut-off");
    });
    expect((await inbox.sync({ assigned: true, wake: false })).runs).toMatchObject([
      { outcome: "ok", adopted: 320 },
    ]);
  });

  test("a source that cannot list them, or that leaves assignments out, says so", async () => {
    const { adopt } = await newScene({ types: ["mentioned"] });
    expect(await adopt()).toMatchObject({ outcome: "failed", error: { fix: "Add assigned to its types." } });
    const own = await (await newStage(engine)).open();
    await expect(own.sync({ assigned: true })).rejects.toMatchObject({
      code: "usage",
      message: expect.stringContaining("cannot be listed by source feed"),
    });
  });
});
