import { MINUTE } from "@linear-inbox/core";
import { describe, expect, test } from "vitest";
import type { LinearOptions } from "../src/index.js";
import { idsOf, started } from "./harness.js";

const discussions = (...kinds: string[]): Record<string, string> =>
  Object.fromEntries(
    kinds.flatMap((kind) => [
      [`${kind}NewComment`, "commented"],
      [`${kind}Mention`, "mentioned"],
      [`${kind}CommentMention`, "mentioned"],
    ]),
  );

const TYPES = {
  assigned: { issueAssignedToYou: "assigned" },
  mentioned: { issueMention: "mentioned", issueCommentMention: "mentioned" },
  comments: { issueNewComment: "commented" },
  reactions: { issueCommentReaction: "reacted" },
  projects: discussions("project", "projectUpdate", "projectMilestone"),
  initiatives: discussions("initiative", "initiativeUpdate"),
  documents: discussions("document"),
  issueStatusChanged: { issueStatusChanged: "other" },
  teamUpdateNewComment: { teamUpdateNewComment: "other" },
  pullRequestInventedLater: { pullRequestInventedLater: "other" },
};

async function eventsFor(types: string[] | undefined) {
  const inbox = await started({ types });
  for (const type of Object.values(TYPES).flatMap(Object.keys)) inbox.sim.notify({ type });
  await inbox.poll();
  return Object.fromEntries(inbox.events.map(({ data, event }) => [data.type, event]));
}

describe("types", () => {
  test.each(Object.entries(TYPES))("%s gives its notifications and no others", async (name, expected) => {
    expect(await eventsFor([name])).toEqual(expected);
  });

  test("the default is assigned, mentioned and comments", async () => {
    expect(await eventsFor(undefined)).toEqual({ ...TYPES.assigned, ...TYPES.mentioned, ...TYPES.comments });
  });
});

describe("a record", () => {
  test("has the key and summary of its event", async () => {
    const inbox = await started({ types: ["assigned", "mentioned", "comments", "reactions"] });
    const { sim } = inbox;
    const issue = sim.addIssue({ title: "Fix\nthe login" });
    const assigned = sim.assign({ issue });
    const { mention } = sim.mention({ issue });
    const { comment } = sim.comment({ issue });
    const reply = sim.comment({ parent: comment });
    const reaction = sim.react({ comment, emoji: "eyes" });
    await inbox.poll();
    expect(inbox.events.map(({ key, summary }) => [key, summary])).toEqual([
      [`notification:${assigned.id}`, "[ENG-1] Assigned to you by Test Teammate: Fix the login"],
      [`comment:${mention.comment.id}`, "[ENG-1] Test Teammate mentioned you: Fix the login"],
      [`comment:${comment.id}`, "[ENG-1] Test Teammate commented: Fix the login"],
      [`comment:${reply.comment.id}`, "[ENG-1] Test Teammate replied: Fix the login"],
      [
        `reaction:${comment.id}:${reaction.actor?.id}:eyes`,
        "[ENG-1] Test Teammate reacted eyes: Fix the login",
      ],
    ]);
  });

  test("has the facts, then the thread or the description", async () => {
    const inbox = await started();
    const { sim } = inbox;
    const issue = sim.addIssue({ title: "Login", description: "It fails", priority: 1 });
    sim.assign({ issue });
    sim.comment({ parent: sim.comment({ issue, body: "Why?" }).comment, body: "Because" });
    await inbox.poll();
    const [assigned, , reply] = inbox.events;
    expect(assigned?.content).toBe(
      `Issue: ENG-1 Login\nState: Todo\nPriority: Urgent\nAssignee: Agent\nLink: ${issue.url}\n\nDescription:\nIt fails`,
    );
    expect(reply?.content).toMatch(/\n\nParent comment by Test Teammate:\nWhy\?\n\nComment:\nBecause$/);
  });

  test("cuts a text at 4,000 characters in content, and keeps it whole in data", async () => {
    const inbox = await started();
    const body = "x".repeat(4500);
    inbox.sim.comment({ body });
    await inbox.poll();
    expect(inbox.events[0]?.content).toMatch(/\nx{4000}… \[truncated: 500 more characters\]$/);
    expect(inbox.events[0]?.data.comment?.body).toBe(body);
  });

  test("survives a deleted comment and a missing actor, and holds no null", async () => {
    const inbox = await started({ includeBots: true });
    inbox.sim.deleteComment(inbox.sim.comment({ actor: null }).comment);
    await inbox.poll();
    expect(inbox.events).toMatchObject([
      { actor: { kind: "system" }, content: expect.stringContaining("[deleted") },
    ]);
    expect(JSON.stringify(inbox.events)).not.toContain("null");
  });

  test("of a document gets its title and comment by look-up", async () => {
    const inbox = await started({ types: ["documents"] });
    inbox.sim.comment({ on: { document: "Plan" }, body: "Looks good" });
    await inbox.poll();
    expect(inbox.events).toMatchObject([
      { summary: "[Document] Test Teammate commented: Plan", data: { comment: { body: "Looks good" } } },
    ]);
  });
});

describe("a mention and its comment are one record", () => {
  test.each([
    ["together", {}],
    ["with the mention late", { mentionVisibleAfterMs: MINUTE }],
    ["with the comment late", { commentVisibleAfterMs: MINUTE }],
  ])("%s", async (_, delays) => {
    const inbox = await started({ batchSize: 1 });
    const pair = inbox.sim.mention(delays);
    expect((await inbox.poll()).records).toHaveLength(1);
    inbox.sim.advance(MINUTE);
    await inbox.poll();
    expect(inbox.events).toMatchObject([{ event: "mentioned" }]);
    expect(inbox.ids.sort()).toEqual(idsOf(Object.values(pair)).sort());
  });
});

describe("filters", () => {
  test.each<[LinearOptions, string | undefined]>([
    [{ denyActors: ["TEAM*"] }, "deny_actors"],
    [{ allowActors: ["Test Teammate"] }, "allow_actors"],
    [{ allowActors: ["*@example.com"] }, undefined],
    [{ denyTeams: ["eng"], allowTeams: ["eng"] }, "deny_teams"],
    [{ allowTeams: ["OPS"] }, "allow_teams"],
  ])("%j drops by the rule %s", async (options, rule) => {
    const inbox = await started(options);
    inbox.sim.comment({ body: "private words" });
    const { dropped, records } = await inbox.poll();
    expect([dropped[0]?.rule, records.length]).toEqual([rule, rule ? 0 : 1]);
    expect(JSON.stringify(dropped)).not.toContain("private words");
    expect((await inbox.poll()).dropped).toEqual([]);
  });

  test.each([
    [false, ["bot"]],
    [true, ["app", "bot", "external", "system", "bot"]],
  ])("with includeBots %s, what is kept is by %j, and never by the viewer", async (includeBots, kinds) => {
    const inbox = await started({ includeBots });
    const { sim } = inbox;
    for (const actor of [sim.addUser({ app: true }), { bot: "CI" }, { external: { name: "Kim" } }, null]) {
      sim.comment({ actor });
    }
    sim.assign({ actor: { bot: "Triage" } });
    const own = sim.assign({ actor: sim.viewer });
    const { dropped } = await inbox.poll();
    expect(inbox.events.map(({ actor }) => actor.kind)).toEqual(kinds);
    expect(dropped).toContainEqual(
      expect.objectContaining({ key: `notification:${own.id}`, rule: "own_action" }),
    );
  });
});
