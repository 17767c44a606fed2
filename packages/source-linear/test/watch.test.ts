import { DAY, MINUTE, SECOND } from "@linear-inbox/core";
import { describe, expect, test } from "vitest";
import { linearSchema } from "../../../test/support/linear-schema.js";
import { Harness, rewriting, simulate, started } from "./harness.js";
import { auditRequests } from "./query-audit.js";

const stops = ["unassigned", "closed"] as const;
const failure = (message) => JSON.stringify({ data: null, errors: [{ message, path: ["working"] }] });

/** `spoil` may give an answer in place of the simulator's. */
async function spoilable(options = {}) {
  const sim = simulate();
  const faults = { spoil: (_request) => undefined };
  const inbox = new Harness(
    sim,
    options,
    rewriting(sim, (body, request) => faults.spoil(request) ?? body),
  );
  inbox.clock.now = sim.now;
  await inbox.poll();
  return { inbox, sim, faults };
}

async function watching(working, blocked = 0) {
  const { inbox, sim, faults } = await spoilable();
  const blocker = sim.addIssue();
  const issues = Array.from({ length: working + blocked }, () => sim.addIssue({ assignee: sim.viewer }));
  for (const issue of issues.slice(working)) sim.addBlocker(issue, blocker);
  const watched = issues.map(({ id }, n) => ({ id, isBlocked: n >= working }));
  sim.advance(MINUTE);
  await inbox.poll();
  async function poll(afterMs = 8 * SECOND, more = {}) {
    sim.advance(afterMs);
    const before = sim.requests.length;
    const { batches, records } = await inbox.poll({ stops, watched, ...more });
    const all = (name) => batches.flatMap((batch) => batch[name] ?? []);
    return { records, stops: all("stops"), issues: all("issues"), requests: sim.requests.slice(before) };
  }
  await poll();
  return { sim, faults, issues, blocker, poll };
}

describe("a poll that watches", () => {
  test("dates a stop by the end of its entry, into which Linear groups one person's changes", async () => {
    const { sim, issues, poll } = await watching(1);
    sim.closeIssue({ issue: issues[0] });
    const entry = issues[0].history.at(-1);
    entry.createdAt -= 2 * MINUTE;
    const found = (await poll()).stops.find(({ key }) => key.includes(entry.id));
    expect(Date.parse(found.createdAt)).toBe(entry.updatedAt);
  });

  test.each([
    [3, 0],
    [200, 0],
    [0, 200],
    [300, 300],
  ])(
    "%i issues at work and %i blocked ones is one valid request, within the share",
    async (working, blocked) => {
      const { sim, poll } = await watching(working, blocked);
      const { requests, issues } = await poll();
      expect(requests).toHaveLength(1);
      expect(issues.length).toBeGreaterThanOrEqual(3);
      // What the default share of a key's points gives for 8 s.
      expect(requests[0].complexity).toBeLessThan(1333);
      expect((await poll(5 * MINUTE, { labels: true })).requests).toHaveLength(1);
      if (linearSchema) expect(auditRequests(linearSchema, sim.requests)).toEqual([]);
    },
  );

  test("nothing asks for no issue", async () => {
    const { poll } = await watching(3);
    expect((await poll(SECOND, { watched: [] })).requests[0].query).not.toContain("issues(");
  });

  test("hears at once of changes to any of 300, with keys that stay", async () => {
    const { sim, issues, poll } = await watching(300);
    sim.closeIssue({ issue: issues[7], notify: false });
    sim.unassign({ issue: issues[150], notify: false });
    sim.deleteIssue(issues[299]);
    sim.deleteIssue(issues[298], { actor: sim.viewer });
    sim.unassign({ issue: issues[151], notify: false, actor: sim.viewer });
    const { stops } = await poll(0);
    expect(Object.fromEntries(stops.map(({ issue, kind }) => [issue.id, kind]))).toEqual({
      [issues[7].id]: "closed",
      [issues[150].id]: "unassigned",
      [issues[299].id]: "closed",
    });
    const again = await poll(SECOND, { stops: ["unassigned"] });
    expect(again.stops).toEqual(stops.filter(({ kind }) => kind === "unassigned"));
    if (linearSchema) expect(auditRequests(linearSchema, sim.requests)).toEqual([]);
  });

  test("hears what someone did to an issue that is also archived or deleted", async () => {
    const { sim, issues, poll } = await watching(3);
    const [first, second, third] = issues;
    for (const issue of [first, second]) sim.unassign({ issue, notify: false });
    sim.closeIssue({ issue: third, notify: false });
    sim.archiveIssue(first);
    for (const issue of [second, third]) sim.deleteIssue(issue, { actor: sim.viewer });
    const stopped = async (kind) => (await poll(0, { stops: [kind] })).stops.map(({ issue }) => issue.id);
    expect((await stopped("unassigned")).sort()).toEqual([first.id, second.id].sort());
    expect((await stopped("closed")).sort()).toEqual([first.id, third.id].sort());
  });

  test("hears of 120 that are closed together", async () => {
    const { sim, issues, poll } = await watching(200);
    for (const issue of issues.slice(80)) sim.closeIssue({ issue, notify: false });
    expect((await poll()).stops).toHaveLength(120);
  });

  test("spends little on 300 blocked issues that change together", async () => {
    const { sim, issues, poll } = await watching(0, 300);
    for (const issue of issues) sim.editIssue(issue, { title: "Later" });
    const { requests } = await poll();
    expect(requests.length).toBeLessThan(6);
    expect(requests.reduce((sum, { complexity }) => sum + complexity, 0)).toBeLessThan(6000);
  });

  test("takes an issue that Linear no longer has for deleted", async () => {
    const { poll } = await watching(0);
    const { stops, issues } = await poll(0, { watched: [{ id: "gone", isBlocked: true }] });
    expect([stops, issues]).toMatchObject([[{ kind: "closed", issue: { id: "gone" } }], [{ blockers: [] }]]);
  });

  test("reads each of 300 blocked issues within 38 polls", async () => {
    const { sim, blocker, poll } = await watching(0, 300);
    sim.deleteIssue(blocker);
    const free = new Set();
    for (let n = 0; n < 38; n++)
      for (const { id, blockers } of (await poll()).issues) if (blockers.length === 0) free.add(id);
    expect(free.size).toBe(300);
  });

  test("finds a blocker behind many that are closed", async () => {
    const { sim, issues, blocker, poll } = await watching(0, 1);
    sim.closeIssue({ issue: blocker, notify: false });
    const more = Array.from({ length: 12 }, (_, n) => sim.addIssue(n === 6 ? {} : { state: blocker.state }));
    for (const one of more) sim.addBlocker(issues[0], one);
    await poll();
    expect((await poll()).issues).toMatchObject([{ blockers: [more[6].identifier] }]);
  });

  test.each([failure("Entity not found: User"), failure("Internal error"), '{"data":{"vie'])(
    "goes on when Linear answers %s for one issue",
    async (answer) => {
      const { sim, faults, issues, poll } = await watching(3);
      faults.spoil = (request) => (request.includes(issues[1].id) ? answer : undefined);
      sim.comment();
      sim.deleteIssue(issues[2]);
      expect(await poll()).toMatchObject({ records: [{}], stops: [{ issue: { id: issues[2].id } }] });
      expect((await poll()).requests).toHaveLength(1);
      faults.spoil = () => undefined;
      expect((await poll(5 * MINUTE)).issues).toHaveLength(3);
    },
  );
});

describe("checkIssue", () => {
  const check = (inbox, issue) =>
    inbox.source.checkIssue(
      { issue, records: inbox.events, linksValidMs: DAY, maxLength: 9000 },
      inbox.context(),
    );

  test("takes a signed link for no edit, and keeps out a parent that the filters left out", async () => {
    const inbox = await started({ includeBots: false });
    const { sim } = inbox;
    const parent = sim.comment({ actor: { bot: "Mailer" }, body: "secret" }).comment;
    const { comment, issue } = sim.comment({ parent, body: "![shot](https://uploads.linear.app/a/b/c) one" });
    await inbox.poll();
    sim.editComment(parent, "another secret");
    const unedited = await check(inbox, issue.id);
    expect(unedited).toMatchObject({ changes: [], context: { text: expect.stringContaining("signature=") } });
    sim.editComment(comment, "two");
    const { changes } = await check(inbox, issue.id);
    expect(changes).toMatchObject([{ edited: { content: expect.stringMatching(/its author\].*two$/s) } }]);
    expect(JSON.stringify(changes)).not.toContain("secret");
    if (linearSchema) expect(auditRequests(linearSchema, sim.requests)).toEqual([]);
  });

  test("says when the viewer closed the issue itself", async () => {
    const inbox = await started();
    const { issue } = inbox.sim.assign();
    await inbox.poll();
    inbox.sim.closeIssue({ issue, actor: inbox.sim.viewer });
    expect((await check(inbox, issue.id)).changes).toMatchObject([
      { lapse: "already-closed", isOwnAct: true },
    ]);
  });

  test("lapses every record of an issue that is not found, but throws if something else was not", async () => {
    const { inbox, sim, faults } = await spoilable();
    const { issue } = sim.assign();
    await inbox.poll();
    expect((await check(inbox, "ENG-999")).changes).toMatchObject([{ lapse: "issue-deleted" }]);
    faults.spoil = (request) =>
      request.includes("IssueContext") ? failure("Entity not found: Issue") : undefined;
    await expect(check(inbox, issue.id)).rejects.toMatchObject({ code: "api" });
  });
});

describe("with asides, a reply", () => {
  const webhook = { secret: "secret", comments: "all" };

  test.each(["polled", "delivered"])(
    "that is %s is aside until the viewer has a part in its thread",
    async (way) => {
      const inbox = await started({ webhook });
      const { sim } = inbox;
      const say = (options) => {
        sim.advance(1);
        return sim.comment(options).comment;
      };
      const own = sim.addIssue();
      const old = say({ issue: own });
      sim.advance(1);
      sim.assign({ issue: own });
      const [wrote, named] = [say(), say()];
      const replies = [
        say({ parent: old }),
        say({ parent: wrote }),
        say({ parent: say({ issue: own, body: "@bob look" }) }),
      ];
      say({ parent: wrote, actor: sim.viewer });
      say({ parent: named, body: "Ask @agent" });
      const roots = [
        wrote,
        named,
        say({ actor: sim.viewer }),
        say({ body: "@agent look" }),
        say({ issue: own }),
      ];
      replies.push(...roots.map((parent) => say({ parent })));
      if (way === "polled") await inbox.poll({ asides: true });
      else
        for (const reply of replies)
          await inbox.receive(sim.webhook("secret").comment(reply), { asides: true });
      const asides = replies.map(({ id }) => inbox.store.get(`comment:${id}`).aside);
      expect(asides).toEqual([true, true, true, ...Array(5).fill(undefined)]);
      const asked = sim.requests.filter(({ operationName }) => operationName === "ThreadReplies");
      expect(asked).toHaveLength(way === "polled" ? 1 : 6);
      if (linearSchema) expect(auditRequests(linearSchema, asked)).toEqual([]);
    },
  );

  test.each([
    ["Linear's pages are short", 8, true],
    ["its thread is longer than a page", 300, false],
  ])("is told apart when %s", async (_, length, shortPages) => {
    const inbox = await started({}, { shortPages });
    const { sim } = inbox;
    const say = (options) => {
      sim.advance(1);
      return sim.comment(options).comment;
    };
    const own = [sim.addIssue(), sim.addIssue(), sim.addIssue()];
    const [chat, joined, ...old] = [say(), say(), ...own.map((issue) => say({ issue }))];
    say({ parent: joined, actor: sim.viewer });
    for (let n = 0; n < length; n++) say({ parent: chat, to: sim.teammate });
    for (const issue of own) sim.assign({ issue });
    await inbox.poll();
    for (let round = 0; round < 5; round++) {
      for (const parent of [joined, chat, ...old]) say({ parent });
      const { records } = await inbox.poll({ asides: true });
      expect(records.map(({ aside }) => aside)).toEqual([undefined, true, true, true, true]);
    }
    if (linearSchema) expect(auditRequests(linearSchema, sim.requests)).toEqual([]);
  });

  test.for(["outage", "quota-spent", "drop"])("is told apart after %s between two requests", async (kind) => {
    const inbox = await started();
    const { sim } = inbox;
    const parent = sim.comment({ issue: sim.addIssue({ assignee: sim.teammate }) }).comment;
    await inbox.poll();
    sim.comment({ parent });
    sim.fail(kind, { skip: 1, times: Infinity });
    await inbox.attempt({ asides: true });
    sim.recover();
    await inbox.poll({ asides: true });
    expect(inbox.events.map(({ aside }) => aside)).toEqual([true, true]);
  });

  test("is told apart when its thread's texts are too long for one answer", async () => {
    const inbox = await started();
    const { sim } = inbox;
    const parent = sim.comment({ issue: sim.addIssue({ assignee: sim.teammate }) }).comment;
    for (let count = 0; count < 40; count++) sim.comment({ parent, body: "A long log. ".repeat(600) });
    await inbox.poll({ asides: true });
    expect(inbox.events.filter(({ aside }) => aside)).toHaveLength(41);
  });

  test("is not aside if its thread cannot be read", async () => {
    const { inbox, sim, faults } = await spoilable();
    faults.spoil = (request) => (request.includes("ThreadReplies") ? failure("Internal error") : undefined);
    sim.comment({ parent: sim.comment().comment });
    expect((await inbox.poll({ asides: true })).records.map(({ aside }) => aside)).toEqual([true, undefined]);
  });
});
