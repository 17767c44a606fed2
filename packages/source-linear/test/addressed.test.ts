import { MINUTE } from "@linear-inbox/core";
import { describe, expect, test } from "vitest";
import { present, started } from "./harness.js";

const PROFILES = "https://linear.app/simulated/profiles";
const webhook = { secret: "secret", comments: "all" } as const;

describe("fromGuest", () => {
  test.each([
    [undefined, true],
    [["*"], true],
    [["*", "gus@example.com"], undefined],
  ])("with allowActors %j is %s, polled or delivered", async (allowActors, expected) => {
    const inbox = await started({ allowActors, webhook });
    const actor = inbox.sim.addUser({ name: "Gus", guest: true });
    inbox.sim.assign({ actor, issue: inbox.sim.addIssue() });
    inbox.sim.comment({ actor });
    inbox.sim.mention({ actor, mentionVisibleAfterMs: MINUTE });
    await inbox.poll();
    inbox.sim.advance(MINUTE);
    await inbox.poll();
    await inbox.receive(inbox.sim.webhook("secret").delegation({ actor }));
    inbox.sim.comment();
    await inbox.poll();
    expect(inbox.events.map(({ fromGuest }) => fromGuest)).toEqual([...Array(4).fill(expected), undefined]);
  });

  test("a guest's delegation does not take in a member's assignment", async () => {
    const inbox = await started({ webhook });
    const [issue, actor] = [inbox.sim.addIssue(), inbox.sim.addUser({ guest: true })];
    await inbox.receive(inbox.sim.webhook("secret").delegation({ actor, issue }));
    inbox.sim.assign({ issue });
    const assignment = await inbox.latest();
    expect(inbox.source.twins?.join(present(inbox.events[0]), assignment)).toBeUndefined();
  });
});

describe("aside", () => {
  test.each([
    ["@bob can you look?", true],
    ["**@bob** can you look?", true],
    [`${PROFILES}/bob can you look?`, true],
    [`[Bob](${PROFILES}/bob) can you look?`, true],
    [`[@agent](<${PROFILES}/bob>) can you look?`, true],
    ["@agent.smith can you look?", true],
    ["@Agent, look", undefined],
    ["_@agent_ look", undefined],
    [`[The bot](${PROFILES}/agent) look`, undefined],
    ["Ask @bob first", undefined],
    ["[This](https://example.com) fails", undefined],
  ])("of %s on the viewer's issue is %s", async (body, aside) => {
    const inbox = await started();
    inbox.sim.comment({ body, issue: inbox.sim.addIssue({ assignee: inbox.sim.viewer }) });
    expect((await inbox.latest()).aside).toBe(aside);
  });

  test("is set on a top-level comment unless the issue is the viewer's and open", async () => {
    const inbox = await started();
    const { sim } = inbox;
    const root = sim.comment({ issue: sim.addIssue({ assignee: sim.teammate }) }).comment;
    sim.comment({ parent: root });
    sim.comment({
      issue: sim.addIssue({ assignee: sim.viewer, state: { name: "Done", type: "completed" } }),
    });
    sim.comment({ issue: sim.addIssue({ assignee: sim.teammate, delegate: sim.viewer }) });
    await inbox.poll();
    expect(inbox.events.map(({ aside }) => aside)).toEqual([true, undefined, true, undefined]);
    expect(inbox.events.slice(0, 2).map(({ thread }) => thread)).toEqual([root.id, root.id]);
  });

  test("is cleared by a mention that comes later", async () => {
    const inbox = await started();
    inbox.sim.mention({ body: "@bob and @agent", mentionVisibleAfterMs: MINUTE });
    expect((await inbox.latest()).aside).toBe(true);
    inbox.sim.advance(MINUTE);
    expect(await inbox.latest()).not.toHaveProperty("aside");
  });

  test("knows the viewer's handle in a delivered comment", async () => {
    const inbox = await started({ webhook });
    const issue = inbox.sim.addIssue({ assignee: inbox.sim.viewer });
    for (const body of ["@agent look", "@bob look"])
      await inbox.receive(inbox.sim.webhook("secret").comment(inbox.sim.comment({ issue, body }).comment));
    expect(inbox.events.map(({ aside }) => aside)).toEqual([undefined, true]);
  });
});
