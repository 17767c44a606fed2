import { MINUTE } from "@linear-inbox/core";
import type { Delivery, Simulator, WebhookSender } from "@linear-inbox/simulator";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import type { LinearOptions } from "../src/index.js";
import { type Harness, present, START, started, startedOverHttp } from "./harness.js";

const SECRET = "signing-secret";
const OPTIONS: LinearOptions = {
  types: ["assigned", "mentioned", "comments", "reactions", "projects"],
  webhook: { secret: SECRET, comments: "all" },
};

/** A copy of `value` with `replacement` at `path`. */
function put(value: unknown, [name, ...rest]: string[], replacement: unknown): unknown {
  if (name === undefined) return replacement;
  const fields: Record<string, unknown> = typeof value === "object" ? { ...value } : {};
  return { ...fields, [name]: put(fields[name], rest, replacement) };
}

function toolsOf(inbox: Harness) {
  const { sim } = inbox;
  const hook = sim.webhook(SECRET);
  sim.requests.length = 0;
  /** Signs the delivery again, with other values at dotted paths. */
  function changed({ body }: Delivery, changes: Record<string, unknown>): Delivery {
    const apply = (value: unknown, [path, to]: [string, unknown]): unknown => put(value, path.split("."), to);
    return hook.sign(JSON.stringify(Object.entries(changes).reduce(apply, JSON.parse(body))));
  }
  return { inbox, sim, hook, changed };
}

const setUp = async (options: LinearOptions = {}) =>
  toolsOf(await startedOverHttp({ ...OPTIONS, ...options }));
/** A comment by the viewer, of which the viewer is not notified. */
const ownComment = (sim: Simulator) => sim.comment({ actor: sim.viewer, to: sim.addUser() }).comment;

describe("verification", () => {
  test("refuses a wrong signature first, then broken JSON, then a stale time, and asks Linear nothing", async () => {
    const { inbox, sim, hook, changed } = await setUp();
    const good = hook.delegation();
    const cases: [Pick<Delivery, "body" | "headers">, number][] = [
      [{ ...good, headers: {} }, 401],
      [{ ...good, headers: { "linear-signature": "abc" } }, 401],
      [{ ...good, body: `${good.body} ` }, 401],
      [sim.webhook("another").sign("{broken"), 401],
      [hook.sign("{broken"), 400],
      [hook.sign("[]"), 400],
      [changed(good, { webhookTimestamp: undefined }), 401],
      [changed(good, { webhookTimestamp: START - MINUTE - 1 }), 401],
      [changed(good, { webhookTimestamp: START + MINUTE + 1 }), 401],
    ];
    for (const [delivery, status] of cases) expect(await inbox.receive(delivery)).toMatchObject({ status });
    expect([inbox.events, sim.requests]).toEqual([[], []]);
    expect(await inbox.receive(changed(good, { webhookTimestamp: START - MINUTE }))).toMatchObject({
      status: 200,
    });
  });
});

describe("the same event by poll and by webhook", () => {
  const project = (sim: Simulator) => sim.addProject({ name: "Billing", description: "Money" });
  const commented = (sim: Simulator, hook: WebhookSender, options: Parameters<Simulator["comment"]>[0]) =>
    hook.comment(sim.comment(options).comment);
  const events: [string, (sim: Simulator, hook: WebhookSender) => Delivery][] = [
    ["a comment", (sim, hook) => commented(sim, hook, { issue: sim.addIssue({ project: project(sim) }) })],
    ["a reply", (sim, hook) => commented(sim, hook, { parent: ownComment(sim) })],
    ["a bot's comment", (sim, hook) => commented(sim, hook, { actor: { bot: "GitHub" } })],
    [
      "a comment on a project update",
      (sim, hook) => commented(sim, hook, { on: { projectUpdate: project(sim) } }),
    ],
    [
      "a reaction whose issue is only in comment.issueId",
      (sim, hook) => hook.reaction({ comment: sim.react().comment }),
    ],
    [
      "an outsider's reaction",
      (sim, hook) => {
        const by = { actor: { external: { name: "Eve" } }, emoji: "tada" };
        return hook.reaction({ comment: sim.react(by).comment, ...by });
      },
    ],
  ];

  describe.each(["webhook", "poll"])("%s first", (order) => {
    test.each(events)("%s is one record", async (_, happen) => {
      const { inbox, sim, hook } = await setUp({ includeBots: true });
      const delivery = happen(sim, hook);
      if (order === "webhook") await inbox.receive(delivery);
      const polled = present((await inbox.poll()).records[0]);
      expect(await inbox.receive(delivery)).toEqual({
        status: 200,
        kind: expect.stringMatching(/^(Comment|Reaction)\.create$/),
        key: polled.key,
        issue: polled.scope?.issue,
        records: [{ ...polled, data: { ...polled.data, notificationIds: [] } }],
        dropped: [],
      });
      expect(inbox.events).toEqual([polled]);
    });
  });

  test("a later mention replaces the delivered comment, and a repeat does not undo it", async () => {
    const { inbox, sim, hook } = await setUp();
    const { mention, comment } = sim.mention();
    await inbox.receive(hook.comment(comment.comment));
    expect(inbox.events).toMatchObject([{ event: "commented" }]);
    await inbox.poll();
    await inbox.receive(hook.comment(comment.comment));
    expect(inbox.events).toMatchObject([
      { event: "mentioned", data: { notificationIds: [mention.id, comment.id] } },
    ]);
  });
});

describe("a delegation", () => {
  test("reads as an assignment, under its own key, also on a new issue", async () => {
    const { inbox, sim, hook, changed } = await setUp();
    const { issue } = sim.assign();
    await inbox.receive(changed(hook.delegation(), { action: "create", updatedFrom: undefined }));
    await inbox.receive(hook.delegation());
    const polled = await inbox.latest();
    const key = `delegation:${issue.id}:2026-03-02T09:00:00.000Z`;
    expect(inbox.events).toEqual([{ ...polled, key, data: { ...polled.data, notificationIds: [] } }, polled]);
  });

  test.each([
    [{ bot: "GitHub" }, "bot"],
    [{ external: { name: "Eve" } }, "external"],
    [null, "system"],
  ])("by %j is kept", async (actor, kind) => {
    const { inbox, hook } = await setUp();
    await inbox.receive(hook.delegation({ actor }));
    expect(inbox.events).toMatchObject([{ actor: { kind } }]);
  });

  test("and an assignment within the overlap each take in one of the other", async () => {
    const { inbox, sim, hook } = await setUp();
    async function pair(afterMs: number, issue = sim.assign({ to: sim.addUser() }).issue) {
      sim.advance(afterMs);
      await inbox.receive(hook.delegation({ issue }), { clock: { now: sim.now, setTimer: () => () => {} } });
      const delegation = present(inbox.events.at(-1));
      sim.assign({ issue });
      return { delegation, assignment: await inbox.latest() };
    }
    const { join } = present(inbox.source.twins);
    const [a, elsewhere, b, late] = [
      await pair(0),
      await pair(0, sim.addIssue()),
      await pair(2 * MINUTE),
      await pair(1),
    ];

    const delegation = present(join(a.delegation, b.assignment));
    expect(delegation).toEqual({
      ...a.delegation,
      data: { ...a.delegation.data, notificationIds: b.assignment.data.notificationIds },
    });
    expect([join(delegation, b.assignment), join(delegation, a.assignment)]).toEqual([delegation, undefined]);
    const assignment = present(join(a.assignment, b.delegation));
    expect(assignment).toMatchObject({ key: a.assignment.key, data: { delegationKey: b.delegation.key } });
    expect([join(assignment, b.delegation), join(assignment, a.delegation)]).toEqual([assignment, undefined]);
    for (const other of [late.assignment, elsewhere.assignment, b.delegation])
      expect(join(a.delegation, other)).toBeUndefined();
    expect(join(a.assignment, b.assignment)).toBeUndefined();
  });
});

describe("what is passive, without a request", () => {
  type Tools = ReturnType<typeof toolsOf>;
  const reaction =
    (changes: Record<string, unknown>) =>
    ({ sim, hook, changed }: Tools) =>
      changed(hook.reaction({ comment: ownComment(sim) }), changes);
  const delegation =
    (changes: Record<string, unknown>) =>
    ({ hook, changed }: Tools) =>
      changed(hook.delegation(), changes);
  const comment =
    (changes: Record<string, unknown>) =>
    ({ sim, hook, changed }: Tools) =>
      changed(hook.comment(sim.comment().comment), changes);

  test.each<[string, (tools: Tools) => Delivery, RegExp, LinearOptions?]>([
    ["a reaction with another issueId", reaction({ "data.issueId": "other" }), /contradicts/],
    ["a reaction with another issue.id", reaction({ "data.issue.id": "other" }), /contradicts/],
    ["a reaction on two comments", reaction({ "data.commentId": "other" }), /contradicts/],
    ["a reaction by two users", reaction({ "data.userId": "other" }), /contradicts/],
    [
      "a reaction to a reply of ours with another signed author",
      reaction({ "data.comment.userId": "other" }),
      /someone else/,
    ],
    [
      "a reaction to someone else's comment",
      ({ sim, hook }) => hook.reaction({ comment: sim.comment().comment }),
      /someone else/,
    ],
    [
      "a reaction to an issue",
      reaction({ "data.comment": null, "data.commentId": null, "data.issueId": "an-issue" }),
      /not a reaction to a comment/,
    ],
    ["a removed reaction", reaction({ action: "remove" }), /not an event/],
    ["a reaction that types leaves out", reaction({}), /types/, { types: ["assigned"] }],
    [
      "a delegation to someone else",
      ({ sim, hook }) => hook.delegation({ to: sim.addUser() }),
      /someone else/,
    ],
    [
      "an assignment to someone else",
      delegation({ "data.assigneeId": "other", updatedFrom: { assigneeId: null } }),
      /not a delegation/,
    ],
    ["an edit of a delegated issue", delegation({ updatedFrom: { title: "Old" } }), /not a delegation/],
    ["a delegation to two users", delegation({ "data.delegate.id": "other" }), /contradicts/],
    ["a comment, by default", comment({}), /left to the poll/, { webhook: { secret: SECRET } }],
    ["a comment on two issues", comment({ "data.issueId": "other" }), /contradicts/],
    ["a comment on an issue and an update", comment({ "data.projectUpdateId": "other" }), /contradicts/],
    ["an edited comment", comment({ action: "update" }), /not an event/],
    [
      "a comment on a document",
      ({ sim, hook }) => hook.comment(sim.comment({ on: { document: "Plan" } }).comment),
      /not on an issue/,
    ],
    ["another envelope", comment({ type: "AgentSessionEvent", data: undefined }), /not an event/],
    ["a payload without data", comment({ data: null }), /shape/],
  ])("%s", async (_, build, reason, options) => {
    const tools = await setUp(options);
    const result = await tools.inbox.receive(build(tools), { isReply: async () => true });
    expect(result).toMatchObject({
      status: 200,
      records: [],
      dropped: [],
      passive: expect.stringMatching(reason),
    });
    expect(tools.sim.requests).toEqual([]);
  });
});

test("without a signed author, only a stored reply proves that the comment is the viewer's", async () => {
  const { inbox, sim, hook, changed } = await setUp();
  const comment = ownComment(sim);
  const delivery = changed(hook.reaction({ comment }), {
    "data.comment": undefined,
    "data.issueId": sim.assign().issue.id,
  });
  expect(await inbox.receive(delivery)).toMatchObject({ passive: expect.stringMatching(/not known/) });
  await inbox.receive(delivery, { isReply: async (key) => key === `comment:${comment.id}` });
  expect(inbox.events).toMatchObject([{ event: "reacted" }]);
});

test("the viewer's own actions are dropped, and without a cursor one request finds the viewer", async () => {
  const { inbox, sim, hook } = await setUp();
  const [comment, actor] = [ownComment(sim), sim.viewer];
  for (const delivery of [
    hook.comment(comment),
    hook.reaction({ comment, actor }),
    hook.delegation({ actor }),
  ]) {
    expect(await inbox.receive(delivery, { cursor: undefined })).toMatchObject({
      records: [],
      dropped: [{ rule: "own_action" }],
    });
  }
  expect(sim.requests.map(({ operationName }) => operationName)).toEqual(["Viewer", "Viewer", "Viewer"]);
});

test("filters apply, with what only the lookup knows", async () => {
  const { inbox, sim, hook } = await setUp();
  const delivery = hook.reaction({ comment: ownComment(sim), actor: sim.addUser({ app: true }) });
  expect(await inbox.receive(delivery)).toMatchObject({ records: [], dropped: [{ rule: "include_bots" }] });
});

describe("a lookup", () => {
  test.each(["outage", "quota-spent", "wrong-key", "partial", "drop"] as const)(
    "that meets %s throws, and the next delivery is stored",
    async (fault) => {
      const { inbox, sim, hook } = await setUp();
      const delivery = hook.comment(sim.comment().comment);
      sim.fail(fault, { times: Infinity });
      await expect(inbox.receive(delivery)).rejects.toMatchObject({ name: "InboxError" });
      sim.recover();
      await inbox.receive(delivery);
      expect(inbox.events).toHaveLength(1);
    },
  );

  test("that finds the comment elsewhere, or gone, is passive", async () => {
    const { inbox, sim, hook, changed } = await setUp();
    const { comment } = sim.comment();
    const misplaced = changed(hook.comment(comment), {
      "data.issue": null,
      "data.issueId": sim.addIssue().id,
    });
    expect(await inbox.receive(misplaced)).toMatchObject({
      records: [],
      passive: expect.stringMatching(/not where/),
    });
    sim.deleteComment(comment);
    expect(await inbox.receive(hook.comment(comment))).toMatchObject({
      records: [],
      passive: "the comment is gone",
    });
  });

  test("that Linear cuts off is made again without the texts", async () => {
    const { inbox, sim, hook } = await setUp();
    await inbox.receive(hook.comment(sim.comment({ body: "x".repeat(200_000) }).comment));
    expect(inbox.events).toMatchObject([{ data: { textsOmitted: true } }]);
  });
});

test("any signed change to a delivery gets exactly one decision, with none of its text", async () => {
  const { inbox, sim, hook, changed } = toolsOf(await started(OPTIONS));
  const text = "private words ".repeat(50);
  const comment = sim.comment({ body: text, parent: ownComment(sim) }).comment;
  const deliveries = [hook.comment(comment), hook.reaction({ comment: ownComment(sim) }), hook.delegation()];
  const pathsOf = (value: unknown): string[] =>
    Object.entries(typeof value === "object" ? { ...value } : {}).flatMap(([name, child]) => [
      name,
      ...pathsOf(child).map((path) => `${name}.${path}`),
    ]);
  const paths = [...new Set(deliveries.flatMap(({ body }) => pathsOf(JSON.parse(body))))].filter(
    (path) => path !== "webhookTimestamp",
  );
  const values = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.constantFrom(undefined, text, sim.viewer.id, comment.id, "Issue", "Reaction", "+275760-09-13"),
  );
  const changes = fc.dictionary(fc.constantFrom(...paths), values, { maxKeys: 4 });
  const seen = new Set<string>();

  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...deliveries), changes, async (delivery, change) => {
      const result = await inbox.receive(changed(delivery, change));
      if (result.status !== 200) throw new Error(result.reason);
      const { records, ...logged } = result;
      expect(records.length + logged.dropped.length + (logged.passive ? 1 : 0)).toBe(1);
      expect(JSON.stringify(logged)).not.toContain("private words");
      expect(JSON.stringify(logged).length).toBeLessThan(1000);
      seen.add(records[0]?.event ?? (logged.passive ? "passive" : "dropped"));
    }),
    { seed: 1, numRuns: 600 },
  );
  expect([...seen]).toEqual(expect.arrayContaining(["assigned", "reacted", "replied", "passive"]));
});

test("any other signed body is refused", async () => {
  const { inbox, hook } = toolsOf(await started(OPTIONS));
  await fc.assert(
    fc.asyncProperty(fc.oneof(fc.string({ unit: "binary" }), fc.json()), async (body) => {
      expect([400, 401]).toContain((await inbox.receive(hook.sign(body))).status);
    }),
    { seed: 1, numRuns: 500 },
  );
});
