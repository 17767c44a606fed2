import { DAY, HOUR } from "@linear-inbox/core";
import { describe, expect, test } from "vitest";
import { burst, Harness, present, type Run, simulate, started } from "./harness.js";

const stops = ["unassigned", "closed"] as const;
const kindsOf = ({ batches }: Run) => batches.flatMap((batch) => batch.stops ?? []).map(({ kind }) => kind);
const PROFILE = "https://linear.app/acme/profiles/code.agent";

describe("stops", () => {
  test("are asked for only when wanted, at no further cost, and are neither records nor drops", async () => {
    const inbox = await started({ allowTeams: ["OPS"] });
    const { sim } = inbox;
    const { id, issue, createdAt } = sim.unassign({ actor: { bot: "Triage" } });
    sim.closeIssue({ actor: null });
    expect(kindsOf(await inbox.poll())).toEqual([]);
    const run = await inbox.poll({ stops: ["unassigned"] });
    expect(run).toMatchObject({ records: [], dropped: [] });
    expect(run.batches.flatMap((batch) => batch.stops)).toEqual([
      {
        key: `notification:${id}`,
        kind: "unassigned",
        issue: { id: issue.id, identifier: "ENG-1" },
        createdAt: new Date(createdAt).toISOString(),
      },
    ]);
    expect(kindsOf(await inbox.poll({ stops }))).toEqual(["closed"]);
    const [, without, ...others] = sim.requests;
    expect(JSON.stringify(without?.variables)).not.toMatch(/Unassigned|Status/);
    expect(others.map(({ complexity }) => complexity)).toEqual([without?.complexity, without?.complexity]);
  });

  test("are not made of the viewer's own actions, or of what the baseline passed", async () => {
    const inbox = new Harness(simulate());
    inbox.sim.closeIssue();
    await inbox.poll({ stops });
    inbox.sim.unassign({ actor: inbox.sim.viewer });
    inbox.sim.closeIssue({ actor: inbox.sim.viewer });
    const run = await inbox.poll({ stops });
    expect([kindsOf(run), run.dropped]).toEqual([[], []]);
  });

  test.each([0, 30])(
    "act from within a gap, which they alone do not make a notice of (%i newer rows)",
    async (newer) => {
      const inbox = await started({ maxGap: "25h" });
      inbox.sim.unassign({ issue: inbox.sim.addIssue() });
      inbox.sim.advance(2 * DAY);
      burst(inbox.sim, newer);
      inbox.sim.closeIssue();
      expect(kindsOf(await inbox.poll({ stops }))).toEqual(["unassigned", "closed"]);
      expect(inbox.notices).toEqual([]);
      inbox.sim.comment();
      inbox.sim.advance(2 * DAY);
      await inbox.poll({ stops });
      expect(inbox.notices).toMatchObject([{ data: { notice: "gap" } }]);
    },
  );

  test("one that Linear will not serve is given up without a notice", async () => {
    const inbox = await started();
    const lost = inbox.sim.comment();
    for (const row of [lost, inbox.sim.unassign()]) inbox.sim.breakRow(row);
    await inbox.attempt({ stops });
    await inbox.attempt({ stops });
    await inbox.poll({ stops });
    expect(inbox.notices).toMatchObject([{ data: { notificationId: lost.id } }]);
  });

  test("explain does not take one for a missing record", async () => {
    const inbox = await started();
    const after = new Date(inbox.sim.assign().createdAt).toISOString();
    inbox.sim.advance(HOUR);
    inbox.sim.closeIssue();
    await inbox.poll({ stops });
    expect(await inbox.source.explain?.({ issue: "ENG-1", after }, inbox.context({ stops }))).toMatchObject({
      reason: "no-notification",
      steps: [{ text: expect.stringContaining("only as a possible stop") }],
    });
  });
});

test.each([
  [["unassigned", "Closed"], ["unassigned", "closed"], ["not_closed"]],
  [["issueUnassignedFromYou", "issueStatusChanged"], ["other", "other", "other"], []],
  [["closed", "issueStatusChanged"], ["closed", "other"], []],
])("types %j give the events %j, and the same stops", async (types, events, rules) => {
  const inbox = await started({ types });
  inbox.sim.unassign();
  inbox.sim.closeIssue();
  inbox.sim.reopenIssue({ issue: inbox.sim.addIssue() });
  const run = await inbox.poll({ stops });
  expect(run.records.map(({ event }) => event)).toEqual(events);
  expect(run.dropped.map(({ rule }) => rule)).toEqual(rules);
  expect(kindsOf(run)).toEqual(stops);
});

test.each(["completed", "canceled"] as const)(
  "an import does not take an earlier reopening for the closing of an issue that is now %s",
  async (as) => {
    const inbox = await started({ types: ["closed"] });
    const reopening = inbox.sim.reopenIssue();
    await inbox.poll();
    inbox.sim.advance(HOUR);
    const closing = inbox.sim.closeIssue({ as });
    const run = await inbox.poll({ sinceMs: DAY });
    expect(run.records).toMatchObject([{ key: `notification:${closing.id}`, event: "closed" }]);
    expect(run.dropped).toMatchObject([{ key: `notification:${reopening.id}`, rule: "not_closed" }]);
  },
);

test("a closing counts though the issue gives a slightly later time for it, or none", async () => {
  const inbox = await started({ types: ["closed"] });
  const { issue, createdAt } = inbox.sim.closeIssue();
  issue.completedAt = createdAt + 30_000;
  inbox.sim.closeIssue({ issue: inbox.sim.addIssue(), as: "duplicate" });
  expect((await inbox.poll()).records).toMatchObject([{ event: "closed" }, { event: "closed" }]);
});

describe("asksToStop", () => {
  const asking = [
    "stop",
    " STOP!!!\n",
    "@agent Stop!",
    "stop, @code.agent @zoë-2.",
    "@code\\_agent: **stop**",
    "_@agent_ `stop`…",
    `${PROFILE} stop`,
    `${PROFILE},stop`,
    `<${PROFILE}> stop`,
    `[Code Agent](${PROFILE}) stop`,
    `[Code Agent](<${PROFILE}>) stop`,
    "@[Code Agent](0a1b2c3d) stop",
  ];
  const others = [
    "@stop",
    "@agent don't stop",
    "stop stop",
    "stopped",
    "s top",
    "stop 2",
    "stop@example.com",
    "> stop",
    "~~stop~~",
    "[the deploy](https://example.com) stop",
    "stop https://linear.app/acme/issue/ENG-2",
    `stop${"!".repeat(2000)}`,
    "[@".repeat(1000),
  ];

  test("is on a comment that says only stop", async () => {
    const inbox = await started();
    for (const body of [...asking, ...others]) inbox.sim.comment({ body });
    await inbox.poll();
    expect(inbox.events.filter(({ asksToStop }) => asksToStop).map(({ data }) => data.comment?.body)).toEqual(
      asking,
    );
  });

  test("is on a reply and a delivered comment, but not on what answers such a comment", async () => {
    const inbox = await started({
      types: ["comments", "reactions"],
      webhook: { secret: "s", comments: "all" },
    });
    const { comment } = inbox.sim.comment({ body: "stop" });
    await inbox.receive(inbox.sim.webhook("s").comment(comment));
    expect(inbox.events).toMatchObject([{ asksToStop: true }]);
    inbox.sim.comment({ parent: comment, body: "Stop." });
    inbox.sim.comment({ parent: comment, body: "Why?" });
    inbox.sim.react({ comment });
    await inbox.poll();
    expect(inbox.events.map(({ asksToStop }) => asksToStop)).toEqual([true, true, undefined, undefined]);
  });

  test.each([
    ["deleted", true],
    ["edited", undefined],
  ])("follows the text when a mention replaces a comment that was %s", async (change, expected) => {
    const inbox = await started();
    const { comment } = inbox.sim.mention({ body: "@agent stop", mentionVisibleAfterMs: 1000 }).comment;
    await inbox.poll();
    if (change === "deleted") inbox.sim.deleteComment(comment);
    else comment.body = "@agent go on";
    inbox.sim.advance(1000);
    const { event, asksToStop } = await inbox.latest();
    expect([event, asksToStop]).toEqual(["mentioned", expected]);
  });
});

describe("obsolete", () => {
  test("is on an assignment that no longer holds", async () => {
    const inbox = await started();
    const { sim } = inbox;
    const assigned = () => sim.assign({ issue: sim.addIssue() }).issue;
    assigned();
    sim.delegate({ issue: sim.addIssue({ assignee: sim.addUser() }) });
    sim.closeIssue({ issue: assigned(), as: "duplicate" });
    sim.comment({ issue: sim.assign({ issue: assigned(), to: sim.addUser() }).issue });
    await inbox.poll();
    expect(inbox.events.map(({ obsolete }) => obsolete)).toEqual([
      undefined,
      undefined,
      "closed",
      "unassigned",
      undefined,
    ]);
  });

  test("is on a delivered delegation too, which then takes in no assignment that holds", async () => {
    const inbox = await started({ webhook: { secret: "s" } });
    const delivery = inbox.sim.webhook("s").delegation();
    inbox.sim.unassign();
    await inbox.receive(delivery);
    const delegation = present(inbox.events[0]);
    expect(delegation.obsolete).toBe("unassigned");
    inbox.sim.assign();
    expect(present(inbox.source.twins).join(delegation, await inbox.latest())).toBeUndefined();
  });
});

test("the scope has the priority, the document and the initiative", async () => {
  const inbox = await started({ types: ["comments", "documents", "initiatives"] });
  for (const priority of [0, 2]) inbox.sim.comment({ issue: inbox.sim.addIssue({ priority }) });
  inbox.sim.comment({ on: { document: "Plan" } });
  inbox.sim.comment({ on: { initiativeUpdate: "Growth" } });
  await inbox.poll();
  const [none, high, document, initiative] = inbox.events;
  expect([none?.scope?.priority, high?.scope?.priority]).toEqual([undefined, 2]);
  expect(document?.scope).toEqual({ document: { id: present(document?.data.document).id } });
  expect(initiative?.scope).toEqual({ initiative: { id: present(initiative?.data.initiative).id } });
});
