import { expect, test } from "vitest";
import { createSimulator, type Simulator } from "../src/index.js";
import { ask, NOON, start } from "./client.js";

const DETAILS = `{
  notifications {
    nodes {
      __typename type createdAt readAt
      actor { name } botActor { name } externalUserActor { email }
      ... on IssueNotification {
        issueId commentId parentCommentId reactionEmoji team { key }
        issue { identifier priorityLabel assignee { id } project { name } }
        comment { body user { id } } parentComment { body }
      }
      ... on ProjectNotification { project { name } projectMilestoneId projectUpdate { body } }
      ... on InitiativeNotification { initiative { name } initiativeUpdate { body } }
      ... on DocumentNotification { documentId commentId }
      ... on PostNotification { postId }
    }
  }
}`;

const rows = async (linear: Simulator) => (await ask(linear, DETAILS)).data.notifications.nodes.reverse();

test("an assignment shows the issue as it is when polled", async () => {
  const linear = await start();
  const team = linear.addTeam({ key: "OPS" });
  const issue = linear.addIssue({
    team,
    project: linear.addProject({ name: "Billing" }),
  });
  linear.markRead(linear.assign({ issue, createdAt: NOON - 1 }));
  issue.priority = 1;
  expect(await rows(linear)).toMatchObject([
    {
      type: "issueAssignedToYou",
      createdAt: "2026-03-02T11:59:59.999Z",
      readAt: "2026-03-02T12:00:00.000Z",
      team: { key: "OPS" },
      issue: {
        identifier: "OPS-1",
        priorityLabel: "Urgent",
        assignee: { id: linear.viewer.id },
        project: { name: "Billing" },
      },
    },
  ]);
});

test("a mention is two notifications on one comment", async () => {
  const linear = await start();
  const commentId = linear.mention().mention.comment.id;
  expect(await rows(linear)).toMatchObject([
    { type: "issueCommentMention", commentId },
    { type: "issueNewComment", commentId },
  ]);
});

test("a reply stays on its parent's issue, and a deleted comment leaves its id", async () => {
  const linear = await start();
  const { comment: parent, issue } = linear.comment({
    issue: linear.addIssue(),
    body: "Why?",
  });
  const reply = linear.comment({ parent }).comment;
  linear.deleteComment(reply);
  expect((await rows(linear))[1]).toMatchObject({
    issueId: issue?.id,
    comment: null,
    commentId: reply.id,
    parentComment: { body: "Why?" },
    parentCommentId: parent.id,
  });
});

test("a reaction is to a comment by the recipient", async () => {
  const linear = await start();
  linear.react({ emoji: "eyes" });
  expect(await rows(linear)).toMatchObject([
    {
      type: "issueCommentReaction",
      reactionEmoji: "eyes",
      comment: { user: { id: linear.viewer.id } },
    },
  ]);
});

test("only users are actors; bots and external users have their own fields", async () => {
  const linear = await start();
  const external = { name: "Eve", email: "eve@example.org" };
  for (const actor of [linear.addUser({ name: "Bo" }), { bot: "GitHub" }, { external }, null]) {
    linear.comment({ actor });
  }
  const nobody = { actor: null, botActor: null, externalUserActor: null };
  expect(await rows(linear)).toMatchObject([
    { ...nobody, actor: { name: "Bo" } },
    { ...nobody, botActor: { name: "GitHub" } },
    { ...nobody, externalUserActor: { email: external.email } },
    nobody,
  ]);
});

test("a comment outside an issue takes the type and kind of its place", async () => {
  const linear = await start();
  const project = linear.addProject({ name: "Billing" });
  const places = [
    { project },
    { projectUpdate: project },
    { projectMilestone: project },
    { initiative: "Growth" },
    { initiativeUpdate: "Growth" },
    { teamUpdate: true as const },
  ];
  for (const on of places) linear.comment({ on });
  const text = expect.any(String);
  expect(await rows(linear)).toMatchObject([
    {
      type: "projectNewComment",
      project: { name: "Billing" },
      projectUpdate: null,
    },
    { type: "projectUpdateNewComment", projectUpdate: { body: text } },
    { type: "projectMilestoneNewComment", projectMilestoneId: text },
    {
      type: "initiativeNewComment",
      initiative: { name: "Growth" },
      initiativeUpdate: null,
    },
    { type: "initiativeUpdateNewComment", initiativeUpdate: { body: text } },
    { type: "teamUpdateNewComment", postId: text },
  ]);
});

test("the ids on a document notification can be looked up", async () => {
  const linear = await start();
  linear.comment({ on: { document: "Plan" }, body: "Looks right" });
  linear.comment({ on: { document: "Other" } });
  const [{ documentId, commentId }] = await rows(linear);
  const lookup = `query ($documentId: ID!, $commentId: ID!) {
    documents(filter: { id: { in: [$documentId] } }) { nodes { title } }
    comments(filter: { id: { in: [$commentId] } }) { nodes { body } }
  }`;
  expect((await ask(linear, lookup, { documentId, commentId })).data).toEqual({
    documents: { nodes: [{ title: "Plan" }] },
    comments: { nodes: [{ body: "Looks right" }] },
  });
});

test("any type string gets a fitting kind", async () => {
  const linear = await start();
  for (const type of ["issueMention", "documentCommentMention", "somethingNew"]) linear.notify({ type });
  expect(await rows(linear)).toMatchObject([
    { __typename: "IssueNotification", commentId: null },
    { __typename: "DocumentNotification", commentId: expect.any(String) },
    { __typename: "PullRequestNotification", type: "somethingNew" },
  ]);
});

test.each([
  [true, ["notifications", "nodes", 1, "team"]],
  [false, undefined],
])("a broken row nulls all data but keeps its scalars (errorPaths: %s)", async (errorPaths, path) => {
  const linear = await start({ errorPaths });
  const broken = linear.assign();
  linear.assign();
  linear.breakRow(broken);
  const { data, errors } = await ask(linear, DETAILS);
  expect([data, errors[0].message, errors[0].path]).toEqual([null, "Entity not found: Team", path]);
  const scalars = "{ notifications { nodes { id ... on IssueNotification { issueId } } } }";
  expect((await ask(linear, scalars)).data.notifications.nodes).toHaveLength(2);
  linear.mendRow(broken);
  expect(await rows(linear)).toHaveLength(2);
});

test("a seed decides the ids and the key", () => {
  const [a, again, b] = [7, 7, 8].map((seed) => createSimulator({ seed }).assign().id);
  expect(a).toMatch(/^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/);
  expect(again).toBe(a);
  expect(b).not.toBe(a);
  expect(createSimulator().apiKey).toMatch(/^lin_api_\w{40}$/);
});
