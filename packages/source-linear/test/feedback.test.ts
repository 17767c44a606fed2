import type { Quota } from "@linear-inbox/core";
import { expect, test } from "vitest";
import { Harness, present, started } from "./harness.js";

async function assigned(...options: Parameters<typeof started>) {
  const inbox = await started(...options);
  const { issue } = inbox.sim.assign();
  return {
    inbox,
    sim: inbox.sim,
    source: inbox.source,
    issue,
    record: await inbox.latest(),
    context: inbox.context(),
  };
}

test("a reaction goes to the comment, or else to the issue, and each agent has its own", async () => {
  const { inbox, sim, source, issue, record, context } = await assigned();
  const { comment } = sim.comment();
  expect(await source.react?.(record, "👀", context)).toEqual({ created: true });
  await source.react?.(await inbox.latest(), ":tada:", context);
  await new Harness(sim, { apiKey: sim.addKey() }).source.react?.(record, "👀", context);
  expect(sim.reactions).toMatchObject([
    { emoji: "👀", issue, comment: null, user: sim.viewer },
    { emoji: "tada", issue: null, comment },
    { emoji: "👀", issue },
  ]);
  await expect(source.react?.(record, "not one", context)).rejects.toMatchObject({ code: "usage" });
});

test("a reaction whose answer is lost takes effect once, and a repeat is not created", async () => {
  const { sim, source, record, context } = await assigned();
  sim.fail("lost-response", { only: "reactionCreate" });
  expect(await source.react?.(record, "👀", context)).toEqual({ created: true });
  expect(await source.react?.(record, "👀", context)).toEqual({ created: false });
  expect(await source.react?.(record, "👍", context)).toEqual({ created: true });
  expect(sim.reactions).toHaveLength(2);
});

test("start moves only an issue that is still assigned or delegated to the viewer", async () => {
  const { sim, source, issue, record, context } = await assigned();
  issue.assignee = sim.addUser();
  await source.start?.(record, context);
  expect(issue.state.name).toBe("Todo");
  issue.delegate = sim.viewer;
  await source.start?.(record, context);
  expect(issue.state.name).toBe("In Progress");
});

test("a team's states are looked up once, and again when the one it knew is gone", async () => {
  const { inbox, sim, source, issue, record } = await assigned();
  async function start() {
    issue.state = { name: "Todo", type: "unstarted" };
    await source.start?.(record, inbox.context());
    return [issue.state.name, sim.requests.filter(({ query }) => query.includes("states(")).length];
  }
  await start();
  expect(await start()).toEqual(["In Progress", 1]);
  sim.setStates(issue.team, [{ name: "Doing", type: "started", position: 1 }]);
  expect(await start()).toEqual(["Doing", 2]);
});

test.each([true, false])(
  "of writes in one request, a bad one neither loses nor repeats another (errors name their field: %s)",
  async (errorPaths) => {
    const inbox = await started({}, { errorPaths });
    const { sim, source } = inbox;
    const comments = Array.from({ length: 6 }, () => sim.comment().comment);
    const { records } = await inbox.poll();
    sim.deleteComment(present(comments[1]));
    // Its look-up passes, and the change itself fails.
    present(comments[3]).synced = true;
    const context = inbox.context();
    const inOrder = comments.map(({ id }) => present(records.find(({ key }) => key === `comment:${id}`)));
    const results = await Promise.allSettled(
      inOrder.flatMap((record) => [
        source.react?.(record, "👀", context),
        source.reply?.(record, record.key).send(context),
      ]),
    );
    expect(results.flatMap(({ status }, at) => (status === "rejected" ? at / 2 : []))).toEqual([1]);
    expect(sim.reactions).toHaveLength(5);
    const tries = JSON.stringify(sim.requests).split(`"body":"comment:${comments[0]?.id}"`).length - 1;
    if (errorPaths) expect(tries).toBe(1);
    const posted = sim.comments.filter(({ user }) => user === sim.viewer).map(({ body }) => body);
    expect(posted.sort()).toEqual(inOrder.map(({ key }) => key).sort());
  },
);

test.each([
  ["Triage", "triage", "In Progress"],
  ["Backlog", "backlog", "In Progress"],
  ["Todo", "unstarted", "In Progress"],
  ["In Review", "started", "In Review"],
  ["Done", "completed", "Done"],
])("start leaves an issue that is now in %s (%s) in %s", async (name, type, expected) => {
  const { source, issue, record, context } = await assigned();
  issue.state = { name, type };
  await source.start?.(record, context);
  expect(issue.state.name).toBe(expected);
});

test("a start whose answer was lost does not undo a later move", async () => {
  const { sim, source, issue, record, context } = await assigned();
  sim.fail("lost-response", { only: "mutation" });
  await expect(source.start?.(record, context)).rejects.toMatchObject({ code: "network", permanent: false });
  issue.state = { name: "Done", type: "completed" };
  await source.start?.(record, context);
  expect(sim.stateChanges).toMatchObject([{ from: "Todo", to: "In Progress" }]);
});

test("move takes a name or a type in any case, and lists the states for anything else", async () => {
  const { source, record, context } = await assigned();
  const move = (state: string) => source.move?.(record, state, context);
  expect(await move("in REVIEW")).toEqual({ state: "In Review", moved: true });
  expect(await move("started")).toEqual({ state: "In Review", moved: false });
  expect(await move("Completed")).toEqual({ state: "Done", moved: true });
  await expect(move("Shipped")).rejects.toMatchObject({
    permanent: true,
    fix: expect.stringContaining("Todo (unstarted), In Progress (started)"),
  });
});

test("an issue that has left the source's teams is not touched", async () => {
  const { sim, source, issue, record, context } = await assigned({ allowTeams: ["ENG"] });
  sim.moveIssue(issue, sim.addTeam({ key: "HR" }));
  const refusal = { code: "usage", permanent: true };
  await expect(source.react?.(record, "👀", context)).rejects.toMatchObject(refusal);
  await expect(source.react?.(record, "👀", context, { ignoresResult: true })).rejects.toMatchObject(refusal);
  await expect(source.start?.(record, context)).rejects.toMatchObject(refusal);
  await expect(source.move?.(record, "Done", context)).rejects.toMatchObject(refusal);
  expect([...sim.reactions, ...sim.stateChanges]).toEqual([]);
});

test("every write with a key that only reads names the scope and the fix", async () => {
  const { sim, source, record, context } = await assigned();
  sim.setScopes(sim.apiKey, ["read"]);
  for (const write of [
    () => source.reply?.(record, "Hi").send(context),
    () => source.react?.(record, "👀", context),
    () => source.start?.(record, context),
    () => source.markRead?.(record, context),
  ]) {
    await expect(write()).rejects.toMatchObject({
      permanent: true,
      message: expect.stringContaining("`write` required"),
      fix: expect.stringContaining("Security & access"),
    });
  }
});

test.each(["quota-spent", "outage", "wrong-key", "throttled"] as const)(
  "a write that meets %s may be tried again",
  async (fault) => {
    const { sim, source, record, context } = await assigned();
    sim.fail(fault, { only: "mutation", times: Infinity });
    await expect(source.react?.(record, "👀", context)).rejects.toMatchObject({ permanent: false });
  },
);

test("a request costs what X-Complexity says, and without that header no less", async () => {
  const costs = async (complexityHeader: boolean) => {
    const { inbox, sim, source, record } = await assigned({}, { complexityHeader });
    const quotas: Quota[] = [];
    await source.react?.(record, "👀", inbox.context({ onQuota: (quota) => quotas.push(quota) }));
    return present(quotas[0]?.cost) - present(sim.requests.at(-2)).complexity;
  };
  expect(await costs(true)).toBe(0);
  expect(await costs(false)).toBeGreaterThanOrEqual(0);
});
