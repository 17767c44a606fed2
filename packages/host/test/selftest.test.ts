import { randomUUID } from "node:crypto";
import type { Issue, Notification, Simulator, SimulatorOptions } from "@linear-inbox/simulator";
import { type LinearOptions, linear } from "@linear-inbox/source-linear";
import { expect, test } from "vitest";
import { newInbox } from "../../../test/support/inbox.js";
import { linearSchema } from "../../../test/support/linear-schema.js";
import { newSimulator } from "../../../test/support/simulator.js";
import { tempFolder } from "../../../test/support/temp-folder.js";
import { auditRequests } from "../../source-linear/test/query-audit.js";
import { selftest } from "../src/selftest.js";

type Json = ReturnType<typeof JSON.parse>;

/** How a Linear departs from the simulator. */
interface World {
  simulator?: SimulatorOptions;
  source?: Partial<LinearOptions>;
  /** The source is an OAuth app. */
  app?: boolean;
  waitMs?: number;
  prepare?(sim: Simulator, stop: () => void): unknown;
  /** Called once for each of the agent's notifications, before any request can see it. */
  notification?(row: Notification, sim: Simulator): unknown;
  /** Change what is sent and what comes back, in place. */
  request?(name: string, variables: Json, headers: Headers, sim: Simulator): unknown;
  answer?(name: string, body: Json, headers: Headers): unknown;
}

async function runIn(world: World = {}) {
  const sim = await newSimulator(world.simulator);
  const stopping = new AbortController();
  world.prepare?.(sim, () => stopping.abort());
  const seen = new Set<Notification>();
  sim.onRequest(() => {
    for (const row of sim.notifications.filter((one) => one.user === sim.viewer && !seen.has(one))) {
      seen.add(row);
      world.notification?.(row, sim);
    }
  });
  async function fetchThrough(url, init): Promise<Response> {
    if (url !== sim.url) return sim.fetch(url, init);
    const [sent, sentHeaders] = [JSON.parse(init.body), new Headers(init.headers)];
    const name = /^\w+ (\w+)/.exec(sent.query)?.[1] ?? "";
    // Even a clock that stands must tell one change of the issue from the last.
    if (name === "SelftestUpdate") sim.advance(1);
    world.request?.(name, sent.variables, sentHeaders, sim);
    // Lets the socket's messages in.
    await new Promise(setImmediate);
    const response = await sim.fetch(url, { ...init, headers: sentHeaders, body: JSON.stringify(sent) });
    const [body, headers] = [await response.json(), new Headers(response.headers)];
    world.answer?.(name, body, headers);
    return new Response(JSON.stringify(body), { status: response.status, headers });
  }
  const app = world.app && sim.oauth.addApp(sim.viewer);
  const account = app
    ? { oauth: { clientId: app.clientId, clientSecret: app.clientSecret, tokenDir: tempFolder() } }
    : { apiKey: sim.apiKey };
  const findings = await selftest(
    { sources: [linear({ ...account, apiUrl: sim.url, ...world.source })], fetch: fetchThrough },
    {
      team: "eng",
      teammateKey: sim.teammateKey,
      waitMs: world.waitMs ?? 1,
      signal: stopping.signal,
      onFinding() {},
    },
  );
  const tried = findings.filter(({ message }) => !message.includes("not tried"));
  const faults = Object.fromEntries(
    tried.flatMap(({ check, level }) => (level === "ok" ? [] : [[check, level]])),
  );
  const query = "{ issues(includeArchived: true) { nodes { archivedAt } } }";
  sim.recover();
  const init = { method: "POST", headers: { authorization: sim.addKey() }, body: JSON.stringify({ query }) };
  const { data } = await (await sim.fetch(sim.url, init)).json();
  const archived = data.issues.nodes.map(({ archivedAt }) => archivedAt !== null);
  const said = (check: string) => findings.find((one) => one.check === check)?.message;
  return { sim, findings, faults, archived, said };
}

const without = (test: (row: Notification) => unknown): World => ({
  notification: (row, sim) => test(row) && sim.remove(row),
});
const bodyOf = (row: Notification): string => row.comment?.body ?? "";
const isStatus = (row: Notification, type: string) =>
  row.type === "issueStatusChanged" && row.issue?.state.type === type;
const onRequest = (wanted: string, change: (variables: Json, sim: Simulator) => unknown): World => ({
  request: (name, variables, _, sim) => name === wanted && change(variables, sim),
});
const withIssue = (change: (issue: Issue) => unknown): World => ({
  request: (_, __, ___, { notifications: [first] }) => first?.issue && change(first.issue),
});
const onAnswer = (wanted: string, change: (body: Json) => unknown): World => ({
  answer: (name, body) => name === wanted && change(body),
});

test("every assumption holds in the simulator, whatever the source's filters, with requests that Linear's schema allows", async () => {
  const source = { types: ["reactions"], denyActors: ["*"], allowTeams: ["OPS"] };
  const { sim, findings, archived, said } = await runIn({ source, simulator: { now: () => 1e12 } });
  expect(findings.filter(({ level, delayMs }) => level !== "ok" || !(Number(delayMs) >= 0))).toEqual([]);
  expect(findings).toHaveLength(54);
  expect(archived).toEqual([true]);
  expect(["react-again", "ties", "backward", "cursor-life"].map(said)).toEqual(
    ["the existing one", "the same in four", "goes on from startCursor", "still worked"].map((words) =>
      expect.stringContaining(words),
    ),
  );
  if (linearSchema) expect(auditRequests(linearSchema, sim.requests)).toEqual([]);
});

test.each([
  [true, "ends the last one"],
  [false, "still works"],
])(
  "an app is delegated to, and told whether a new token ends the last (%s)",
  async (newTokenEndsLast, answer) => {
    const { sim, faults, archived, said } = await runIn({ app: true, simulator: { newTokenEndsLast } });
    expect({ faults, archived, tokens: sim.oauth.attempts }).toEqual({
      faults: {},
      archived: [true],
      tokens: 2,
    });
    const holders = sim.notifications[0]?.issue?.history.filter((it) => it.toAssignee ?? it.toDelegate);
    expect(holders).toMatchObject([{ toDelegate: sim.viewer }, { toDelegate: sim.viewer }]);
    expect(said("new-token")).toContain(answer);
  },
);

/** These checks only report what Linear does, in the words that an unusual one causes. */
const EITHER_WAY = { ties: "it changes", backward: "in another way", "cursor-life": "was refused" };

test("it gives Linear's answer where the source works with either", async () => {
  const { findings, said } = await runIn({
    simulator: {
      now: () => 1e12,
      tieOrder: "shuffled",
      pageCursors: "expiring",
    },
  });
  expect(findings.filter(({ level }) => level === "error")).toEqual([]);
  for (const [check, words] of Object.entries(EITHER_WAY)) expect(said(check)).toContain(words);
});

type Broken = [what: string, world: World, faults: Record<string, string>];

const BROKEN_AT_THE_START: Broken[] = [
  [
    "a relative time is refused",
    { prepare: (sim) => sim.fail("bad-argument", { only: "NotificationIds" }) },
    { baseline: "error", finished: "error" },
  ],
  ["there is no Date header", { answer: (_, __, headers) => headers.delete("date") }, { account: "error" }],
  [
    "the teammate may not write",
    { prepare: (sim) => sim.setScopes(sim.teammateKey, ["read"]) },
    { create: "error", finished: "error" },
  ],
];

test.each(BROKEN_AT_THE_START)("if %s, it ends with no issue made", async (_, world, faults) => {
  expect(await runIn(world)).toMatchObject({ faults, archived: [] });
});

const BROKEN: Broken[] = [
  [
    "the quota is not given",
    { answer: (_, __, headers) => headers.delete("x-ratelimit-requests-limit") },
    { quota: "warn" },
  ],
  [
    "any key is accepted",
    { request: (name, _, headers, sim) => name === "Viewer" && headers.set("authorization", sim.apiKey) },
    { "wrong-key": "warn" },
  ],
  [
    "a missing entity has another error",
    onAnswer("SelftestMissing", (body) => Object.assign(body.errors[0], { message: "Gone" })),
    { "not-found": "error" },
  ],
  ["the socket is refused", { prepare: (sim) => sim.live.fail("refuse-init") }, { socket: "warn" }],
  [
    "the socket is needed and goes silent",
    { source: { live: true }, ...onRequest("SelftestCreate", (_, sim) => sim.live.fail("silent")) },
    { "socket-event": "error" },
  ],
  [
    "an assignment does not notify",
    without(({ type }) => type === "issueAssignedToYou"),
    { assigned: "error", reassigned: "error" },
  ],
  ["a comment does not notify", without((row) => bodyOf(row) === "A plain comment"), { commented: "error" }],
  [
    "a mention is only a comment",
    without((row) => row.type.endsWith("Mention") && bodyOf(row).endsWith("mentioned")),
    { mentioned: "error" },
  ],
  [
    "a mention is no comment",
    without((row) => row.type.endsWith("Comment") && bodyOf(row).endsWith("mentioned")),
    { "mention-pair": "warn" },
  ],
  [
    "an edit does not notify",
    without((row) => bodyOf(row).includes("now for")),
    { "mention-by-edit": "warn" },
  ],
  [
    "a reply loses its thread",
    onRequest("SelftestComment", ({ input }) => delete input.parentId),
    { replied: "error", context: "error", "thread-only": "warn" },
  ],
  [
    "a mention is written in a new way",
    onRequest("SelftestComment", ({ input }) =>
      Object.assign(input, { body: input.body.replace(/.* stop/, "<user>Agent</user> stop") }),
    ),
    { "stop-comment": "error" },
  ],
  ["completing does not notify", without((row) => isStatus(row, "completed")), { completed: "error" }],
  ["cancelling does not notify", without((row) => isStatus(row, "canceled")), { canceled: "error" }],
  [
    "unassigning does not notify",
    without(({ type }) => type === "issueUnassignedFromYou"),
    { unassigned: "error" },
  ],
  [
    "everyone hears of a change of status",
    { prepare: (sim) => sim.subscribe(sim.viewer), request: (_, __, ___, sim) => sim.advance(1) },
    { subscribers: "warn", "thread-only": "warn" },
  ],
  [
    "the agent hears of its own reply",
    onRequest("Move", (_, sim) =>
      sim.comment({ issue: sim.notifications[0]?.issue ?? undefined, actor: sim.viewer }),
    ),
    { "own-actions": "warn" },
  ],
  [
    "a row is visible later than the overlap",
    {
      source: { overlap: "1s" },
      waitMs: 20_000,
      notification: (row, sim) =>
        isStatus(row, "canceled") &&
        Object.assign(row, { visibleAt: Infinity }) &&
        setTimeout(() => sim.onRequest(() => Object.assign(row, { visibleAt: 0 })), 1200),
    },
    { overlap: "error" },
  ],
  [
    "the oldest is listed first",
    {
      request: (_, __, ___, sim) => sim.advance(1),
      ...onAnswer("SelftestRows", ({ data }) => data?.notifications.nodes.reverse()),
    },
    { order: "error" },
  ],
  [
    "a filter is ignored",
    onRequest("SelftestRows", ({ filter }) => delete filter.id?.nin),
    { filters: "error" },
  ],
  [
    "a page is skipped",
    onRequest(
      "SelftestRows",
      (variables) => variables.after && Object.assign(variables.filter, { type: { eq: "none" } }),
    ),
    { pages: "warn" },
  ],
  [
    "a cleared row is not listed",
    {
      prepare: (sim) =>
        sim.onRequest(() => sim.notifications.filter((row) => row.archivedAt).map(sim.remove)),
    },
    { cleared: "error" },
  ],
  ["a comment's id is ignored", onRequest("Reply", ({ input }) => delete input.id), { reply: "error" }],
  [
    "a repeated comment is accepted",
    onRequest("Reply", ({ input }, sim) => sim.comments.some(({ id }) => id === input.id) && delete input.id),
    { "reply-again": "error" },
  ],
  [
    "a reaction does not last",
    onAnswer("SelftestReactions", ({ data }) => data.comment.reactions.splice(0)),
    { react: "error" },
  ],
  [
    "a repeated reaction is added",
    onRequest("React", ({ input }) => Object.assign(input, { emoji: randomUUID() })),
    { "react-again": "error" },
  ],
  [
    "a repeated link is added",
    {
      request: (name, _, __, { notifications: [first] }) =>
        name === "IssueContext" && first.issue.attachments.push(...first.issue.attachments),
    },
    { link: "error" },
  ],
  [
    "a move does nothing",
    onRequest("Move", ({ input }) =>
      Object.assign(input, { stateId: input.stateId.replace(/:.*/, ":Todo") }),
    ),
    { start: "error", move: "error" },
  ],
  [
    "a read mark does not last",
    {
      prepare: (sim) =>
        sim.onRequest(() => sim.notifications.map((row) => Object.assign(row, { readAt: null }))),
    },
    { "mark-read": "error" },
  ],
  [
    "the agent may not write",
    { prepare: (sim) => sim.setScopes(sim.apiKey, ["read"]) },
    {
      reply: "warn",
      react: "warn",
      link: "warn",
      start: "warn",
      move: "warn",
      "mark-read": "warn",
      cleared: "warn",
    },
  ],
  [
    "the quota runs out",
    { prepare: (sim) => sim.fail("quota-spent", { only: "Reply" }) },
    { reply: "error", finished: "error" },
  ],
  [
    "it is stopped while the issue is being made",
    {
      prepare: (sim, stop) =>
        sim.onRequest(({ operationName }) => operationName === "SelftestCreate" && stop()),
    },
    { finished: "error" },
  ],
  [
    "the answer to the creation is lost",
    { prepare: (sim) => sim.fail("lost-response", { only: "issueCreate" }) },
    {},
  ],
  [
    "the teammate's key loses its scope halfway",
    onRequest("Reply", (_, sim) => sim.setScopes(sim.teammateKey, ["read"])),
    { "stop-comment": "error", finished: "error" },
  ],
  [
    "an issue cannot be completed at first",
    { prepare: (sim) => sim.fail("bad-argument", { only: "issueUpdate" }) },
    { close: "error" },
  ],
  [
    "a comment cannot be edited at first",
    { prepare: (sim) => sim.fail("bad-argument", { only: "commentUpdate" }) },
    { edit: "error" },
  ],
  [
    "an app's second token is refused",
    {
      app: true,
      request: (name, _, headers, sim) =>
        name === "Viewer" && sim.oauth.attempts > 1 && headers.set("authorization", "Bearer refused"),
    },
    { "new-token": "error" },
  ],
  [
    "a mention in a reply does not notify",
    without((row) => bodyOf(row).endsWith("is asked")),
    { "thread-mention": "error" },
  ],
  [
    "a mention subscribes to no thread",
    without((row) => bodyOf(row) === "One more question"),
    { "thread-reply": "error" },
  ],
  [
    "the filter on a comment's thread is ignored",
    onAnswer("SelftestReplies", ({ data }) => data.comments.nodes.push({ id: randomUUID(), parentId: null })),
    { "thread-filter": "error" },
  ],
  [
    "a comment keeps its text",
    onRequest("SelftestEdit", (variables, sim) => {
      if (variables.body.includes("corrected"))
        variables.body = sim.comments.find(({ id }) => id === variables.id)?.body;
    }),
    { "comment-edited": "error" },
  ],
  [
    "a deleted comment is still listed",
    onRequest("SelftestDeleteComment", (variables, sim) => {
      variables.id = sim.comments.find(({ body }) => body === "Another matter")?.id;
    }),
    { "comment-deleted": "error" },
  ],
  [
    "the filter on an issue's state is ignored",
    onRequest("AssignedIssues", ({ filter }) => delete filter.state),
    { "assigned-issues": "error" },
  ],
  [
    "the filter on an issue's holder finds nothing",
    onAnswer("AssignedIssues", ({ data }) => data.page.nodes.splice(0)),
    { "assigned-issues": "error" },
  ],
  [
    "a change leaves updatedAt as it was",
    withIssue((issue) => Object.assign(issue, { updatedAt: issue.createdAt })),
    { "changed-issues": "error" },
  ],
  [
    "the filter on updatedAt is ignored",
    onRequest("SelftestChanged", ({ changed }) => delete changed.or),
    { "changed-issues": "error" },
  ],
  [
    "the history names nobody",
    withIssue(({ history }) => history.map((entry) => Object.assign(entry, { actor: null, actorId: null }))),
    {
      "assigned-issues": "error",
      "history-own": "error",
      "history-actor": "error",
      "issue-archived": "warn",
      "issue-deleted": "warn",
    },
  ],
  [
    "the history is listed oldest first",
    onAnswer("SelftestWatched", ({ data }) => data.working.nodes[0].history.nodes.reverse()),
    { "history-order": "error" },
  ],
  [
    "an archived issue looks as before",
    onRequest("SelftestWatched", (_, sim) => {
      const issue = sim.notifications[0]?.issue;
      if (issue && !issue.trashed) issue.archivedAt = null;
    }),
    { "issue-archived": "error" },
  ],
  [
    "a deleted issue looks as before",
    withIssue((issue) => issue.trashed && Object.assign(issue, { trashed: null, archivedAt: null })),
    { "issue-deleted": "error" },
  ],
];

test.each(BROKEN)("if %s, it finds that and no more, and archives its issue", async (_, world, expected) => {
  const { faults, archived } = await runIn(world);
  expect({ faults, archived }).toEqual({ faults: expected, archived: [true] });
});

const NOT_ARCHIVED = { start: "error", move: "error", "issue-archived": "error", archive: "error" };

test("it says when the issue is left, and quotes nothing that Linear says", async () => {
  const { findings, faults, archived } = await runIn({
    prepare: (sim) => sim.fail("bad-argument", { only: "issueArchive", times: 3 }),
    answer: (name, body) =>
      name === "Move" && Object.assign(body, { errors: [{ message: "Ask Ada about ENG-1" }] }),
  });
  expect({ faults, archived }).toEqual({ faults: NOT_ARCHIVED, archived: [false] });
  expect(JSON.stringify(findings)).not.toMatch(/Ada|ENG/);
});

test("every check has a broken simulator that trips it", async () => {
  const runs = [await runIn(), await runIn({ app: true })];
  const checks = new Set(runs.flatMap(({ findings }) => findings.map(({ check }) => check)));
  const tripped = [...BROKEN_AT_THE_START, ...BROKEN].map(([, , faults]) => faults);
  const covered = [...tripped, NOT_ARCHIVED, EITHER_WAY].flatMap(Object.keys);
  expect([...checks].filter((check) => !covered.includes(check))).toEqual([]);
});

test("an inbox on the same account stores nothing of the test's issue, but real work of that title", async () => {
  const { sim } = await runIn();
  const real = sim.assign({ issue: sim.addIssue({ title: "linear-inbox self-test" }) });
  const sources = [linear({ apiKey: sim.apiKey, apiUrl: sim.url })];
  const inbox = await newInbox({ location: `${tempFolder()}/inbox.db` }, { sources });
  await inbox.sync({ since: "1d" });
  expect(await inbox.history()).toMatchObject([{ key: `notification:${real.id}` }]);
});

test("an app's token survives, though its types add a scope that the test's do not", async () => {
  const { sim } = await runIn({
    app: true,
    source: { types: ["initiatives"] },
  });
  expect(sim.requests.filter(({ status }) => status === 401)).toHaveLength(1);
});
