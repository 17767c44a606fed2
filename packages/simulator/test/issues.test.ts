import { expect, test } from "vitest";
import type { Simulator } from "../src/index.js";
import { ask, idsOf, NOON, post, request, start } from "./client.js";

const iso = (ms: number) => new Date(ms).toISOString();

async function asTeammate(linear: Simulator, mutation: string) {
  const response = await fetch(linear.url, request(linear.teammateKey, `mutation { ${mutation} }`));
  const { data, errors } = JSON.parse(await response.text());
  expect(errors).toBeUndefined();
  return data;
}

async function listed(linear: Simulator, field: string, args: string): Promise<string[]> {
  const { data, errors } = await ask(linear, `{ ${field}(${args}) { nodes { id } } }`);
  expect(errors).toBeUndefined();
  return idsOf(data[field].nodes);
}

test.each([
  ["archiveIssue", null, (linear, issue) => linear.archiveIssue(issue)],
  ["deleteIssue", true, (linear, issue) => linear.deleteIssue(issue)],
  ["issueArchive", null, (linear, { id }) => asTeammate(linear, `issueArchive(id: "${id}") { success }`)],
  ["issueDelete", true, (linear, { id }) => asTeammate(linear, `issueDelete(id: "${id}") { success }`)],
])("%s notifies nobody, and hides the issue only from a plain listing", async (_, trashed, act) => {
  const linear = await start();
  const issue = linear.addIssue({ assignee: linear.viewer });
  await act(linear, issue);
  const query = `{ issue(id: "${issue.id}") { trashed archivedAt history { nodes { archived trashed actor { id } } } } }`;
  expect((await ask(linear, query)).data.issue).toEqual({
    trashed,
    archivedAt: iso(NOON),
    history: { nodes: [{ archived: true, trashed, actor: { id: linear.teammate.id } }] },
  });
  expect(linear.notifications).toEqual([]);
  expect(await listed(linear, "issues", "first: 5")).toEqual([]);
  expect(await listed(linear, "issues", "includeArchived: true")).toEqual([issue.id]);

  linear.restoreIssue(issue);
  expect((await ask(linear, query)).data.issue).toMatchObject({ trashed: null, archivedAt: null });
});

test("the history has each change with its actor, newest first, and nothing for a write that changes nothing", async () => {
  const linear = await start();
  const issue = linear.addIssue({ labels: ["old"] });
  const move = `mutation { issueUpdate(id: "${issue.id}", input: { stateId: "${issue.team.id}:Backlog" }) { success } }`;
  linear.assign({ issue });
  await ask(linear, move);
  await ask(linear, move);
  linear.editIssue(issue, { labels: ["new"], project: linear.addProject({ name: "Search" }) });
  linear.moveIssue(issue, linear.addTeam({ key: "OPS" }), { actor: linear.viewer });
  linear.advance(1000);
  linear.closeIssue({ issue, notify: false, actor: { bot: "GitHub" } });
  linear.unassign({ issue, notify: false });

  const { data } = await ask(
    linear,
    `{ issue(id: "${issue.id}") { updatedAt creator { id } history { nodes {
      createdAt actor { isMe } botActor { name } fromState { type } toState { type } fromAssigneeId toAssigneeId
      toTeam { key } toProject { name } addedLabels { name } removedLabels { name }
    } } } }`,
  );
  const [me, other] = [{ isMe: true }, { isMe: false }];
  expect(data.issue).toMatchObject({ updatedAt: iso(NOON + 1000), creator: { id: linear.teammate.id } });
  expect(data.issue.history.nodes).toMatchObject([
    { actor: other, fromAssigneeId: linear.viewer.id, toAssigneeId: null, toState: null },
    {
      actor: null,
      botActor: { name: "GitHub" },
      toState: { type: "completed" },
      createdAt: iso(NOON + 1000),
    },
    { actor: me, toTeam: { key: "OPS" } },
    { toProject: { name: "Search" }, addedLabels: [{ name: "new" }], removedLabels: [{ name: "old" }] },
    { actor: me, fromState: { type: "unstarted" }, toState: { type: "backlog" } },
    { actor: other, toAssigneeId: linear.viewer.id, createdAt: iso(NOON) },
  ]);
  expect(linear.notifications.map(({ type }) => type)).toEqual(["issueAssignedToYou"]);
});

test("issues are filtered by id, holder, state and time", async () => {
  const linear = await start();
  const { viewer, teammate } = linear;
  const [assigned, delegated, closed, nobodys] = [
    linear.addIssue({ assignee: viewer }),
    linear.addIssue({ assignee: teammate, delegate: viewer }),
    linear.addIssue({ assignee: viewer }),
    linear.addIssue(),
  ];
  linear.advance(120_000);
  linear.closeIssue({ issue: closed });
  const mine = "or: [{ assignee: { isMe: { eq: true } } }, { delegate: { isMe: { eq: true } } }]";
  for (const [filter, expected] of [
    [`id: { in: ["${assigned.id}", "${nobodys.id}"] }`, [nobodys, assigned]],
    [`${mine}, state: { type: { nin: ["completed"] } }`, [delegated, assigned]],
    [`assignee: { id: { neq: "${viewer.id}" } }`, [delegated]],
    ["assignee: { null: true }", [nobodys]],
    ['updatedAt: { gt: "-PT1M" }', [closed]],
  ] as const)
    expect(await listed(linear, "issues", `filter: { ${filter} }`), filter).toEqual(idsOf(expected));
});

test("comments are filtered by id, thread and author; an edited one says so, and a deleted one is in no list", async () => {
  const linear = await start();
  const root = linear.comment().comment;
  const [mine, gone] = [linear.viewer, linear.teammate].map(
    (actor) => linear.comment({ parent: root, actor }).comment,
  );
  if (!mine || !gone) throw new Error("no replies");
  linear.advance(1000);
  linear.editComment(mine, "Staging");
  linear.deleteComment(gone);
  for (const [filter, expected] of [
    [`id: { in: ["${root.id}", "${gone.id}"] }`, [root]],
    [`parent: { id: { eq: "${root.id}" } }`, [mine]],
    [`or: [{ user: { isMe: { eq: true } } }, { id: { eq: "${gone.id}" } }]`, [mine]],
  ] as const)
    expect(await listed(linear, "comments", `filter: { ${filter} }`), filter).toEqual(idsOf(expected));

  const roots = "comments(filter: { parent: { null: true } }, first: 5)";
  const query = `{ issue(id: "ENG-1") { ${roots} { nodes { editedAt children { nodes { body editedAt } } } } } }`;
  expect((await ask(linear, query)).data.issue.comments.nodes).toEqual([
    { editedAt: null, children: { nodes: [{ body: "Staging", editedAt: iso(NOON + 1000) }] } },
  ]);
});

test("a blocker is added once, and removed", async () => {
  const linear = await start();
  const [issue, blocker] = [linear.addIssue(), linear.addIssue()];
  const query = '{ issue(id: "ENG-1") { inverseRelations { nodes { issue { id } } } } }';
  const blockers = async () => (await ask(linear, query)).data.issue.inverseRelations.nodes;
  linear.addBlocker(issue, blocker);
  linear.addBlocker(issue, blocker);
  expect(await blockers()).toEqual([{ issue: { id: blocker.id } }]);
  linear.removeBlocker(issue, blocker);
  expect(await blockers()).toEqual([]);
});

test.each([
  ["a reply subscribes to its thread only", true, ["In the thread"]],
  ["a first comment subscribes to the issue", false, ["In the thread", "Elsewhere", "issueStatusChanged"]],
])("a mention in %s", async (_, inThread, expected) => {
  const linear = await start();
  const { id, team } = linear.addIssue();
  const write = async (body: string, parentId: string | null = null) => {
    const input = `issueId: "${id}", body: "${body}", parentId: ${JSON.stringify(parentId)}`;
    return (await asTeammate(linear, `commentCreate(input: { ${input} }) { comment { id } }`)).commentCreate
      .comment.id;
  };
  const root = await write("A question");
  await write("@agent do you know?", inThread ? root : null);
  await write("In the thread", root);
  await write("Elsewhere");
  await asTeammate(linear, `issueUpdate(id: "${id}", input: { stateId: "${team.id}:Done" }) { success }`);
  const heard = linear.notifications.filter(({ user }) => user === linear.viewer);
  expect(heard.slice(2).map(({ comment, type }) => comment?.body ?? type)).toEqual(expected);
});

test("a history costs its page size for each issue", async () => {
  const query = "{ issues(first: 10) { nodes { history(first: 20) { nodes { id } } } } }";
  expect((await post(await start(), query)).headers.get("x-complexity")).toBe(String(10 * (1 + 22)));
});
