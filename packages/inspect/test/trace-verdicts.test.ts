import { DAY, MINUTE, SECOND } from "@linear-inbox/core";
import { linear, type Trace, traceLines } from "@linear-inbox/host";
import { describe, expect, test } from "vitest";
import { engines } from "../../../test/support/database.js";
import { draft } from "../../../test/support/feed.js";
import { newSimulator } from "../../../test/support/simulator.js";
import { away, crash, newStage, recorder } from "../../../test/support/wake-stage.js";

const outcomesOf = (trace: Trace) => [trace, ...trace.also].map(({ outcome }) => outcome);

async function setUp(engine, wake: object = {}, linearOptions = {}) {
  const stage = await newStage(engine);
  const coder = recorder();
  const consumers = { coder: { wake: { handler: coder.handler, ...wake } } };
  const { inbox, simulator } = await stage.openLinear({ consumers }, linearOptions);
  const issue = simulator.addIssue();
  return {
    stage,
    coder,
    inbox,
    simulator,
    issue,
    async comment(fields = {}, syncOptions = {}) {
      await stage.advance(MINUTE);
      const { comment } = simulator.comment({ issue, ...fields });
      await inbox.sync(syncOptions);
      return comment;
    },
    /** The same inbox after a change of the source's settings. */
    reopen: (options) =>
      stage.open({
        consumers,
        sources: [linear({ apiKey: simulator.apiKey, apiUrl: simulator.url, ...options })],
      }),
  };
}

const BOT = { actor: { bot: "CI" } };

describe.each(engines)("trace on %s", (engine) => {
  test("speaks of an uncertain wake and a waiting record before the newest event, however many follow", async () => {
    const { inbox, simulator, issue, coder, comment } = await setUp(engine);
    coder.answer = crash;
    await comment();
    coder.answer = () => {};
    for (let count = 0; count < 21; count++) simulator.comment({ issue });
    await comment();
    expect(outcomesOf(await inbox.trace("ENG-1"))).toEqual(["uncertain", "consumed"]);

    await comment({}, { wake: false });
    await comment(BOT, { wake: false });
    const trace = await inbox.trace("ENG-1");
    expect(outcomesOf(trace)).toEqual(["uncertain", "waiting", "dropped"]);
    expect(trace).toMatchObject({ seq: 1, wake: coder.wakes[0].id, cut: true });
    await inbox.ackWake(coder.wakes[0].id);
    expect((await inbox.trace("ENG-1")).outcome).toBe("waiting");
  });

  test.each(["dropped", "removed"])(
    "tells one story of a moved issue by either identifier, up to what was %s",
    async (last) => {
      const { inbox, simulator, issue, comment } = await setUp(engine);
      await comment();
      simulator.moveIssue(issue, simulator.addTeam({ key: "OPS" }));
      async function expectBoth(outcome: string) {
        const [old, moved] = [await inbox.trace("ENG-1"), await inbox.trace("ops-1")];
        expect(moved).toMatchObject({ target: "OPS-1", outcome, steps: old.steps });
        expect(old.outcome).toBe(outcome);
      }
      await expectBoth("consumed");
      expect((await inbox.trace(issue.id)).outcome).toBe("consumed");
      await (last === "dropped" ? comment(BOT) : inbox.purge());
      await expectBoth(last);
    },
  );

  test("shows the ENG-1 of two accounts, each under its source", async () => {
    const stage = await newStage(engine);
    const [home, work] = [
      await newSimulator({ now: stage.clock.now, seed: 1 }),
      await newSimulator({ now: stage.clock.now, seed: 2 }),
    ];
    const sources = Object.entries({ home, work }).map(([name, { apiKey, url }]) =>
      linear({ name: `linear:${name}`, apiKey, apiUrl: url }),
    );
    const inbox = await stage.open({ sources, consumers: { coder: { wake() {} } } });
    await inbox.sync();
    await stage.advance(MINUTE);
    home.comment({ issue: home.addIssue() });
    await inbox.sync();
    work.comment({ issue: work.addIssue() });
    expect(await inbox.trace("ENG-1")).toMatchObject({
      outcome: "not-polled-yet",
      source: "linear:work",
      also: [{ outcome: "consumed", source: "linear:home" }],
    });
    await inbox.sync({ wake: false });
    const text = traceLines(await inbox.trace("ENG-1")).join("\n");
    expect(text).toMatch(/linear:home +#1 +created.*linear:work +#2 +created/s);
    expect(text).toMatch(/\n\[linear:work #2\] waiting.*\nAlso: \[linear:home #1\] consumed by coder/s);
  });
});

test("a comment in a skipped period comes before an older one that was consumed", async () => {
  const { stage, inbox, simulator, issue, comment } = await setUp("sqlite", {}, { maxGap: "25h" });
  await comment();
  await stage.advance(MINUTE);
  simulator.comment({ issue });
  await stage.advance(3 * DAY);
  await inbox.sync();
  const trace = await inbox.trace("ENG-1");
  expect(outcomesOf(trace)).toEqual(["before-baseline", "consumed"]);
  await inbox.sync({ since: /--since (\w+)`/.exec(trace.fix)[1] });
  expect(await inbox.trace("ENG-1")).toMatchObject({ outcome: "consumed", also: [] });
});

test("an issue's timeline keeps the receipt of a wake that a person then acknowledged", async () => {
  const { inbox, coder, comment } = await setUp("sqlite");
  coder.answer = crash;
  await comment();
  await inbox.ackWake(coder.wakes[0].id);
  const { outcome, steps } = await inbox.trace("ENG-1");
  expect([outcome, steps.find(({ kind }) => kind === "receipt").text]).toEqual([
    "consumed",
    "receipt from coder: uncertain (the handler broke)",
  ]);
});

test("a reply that was refused comes before a later comment that was dropped", async () => {
  const { inbox, simulator, coder, comment } = await setUp("sqlite", { feedback: ["reply"], when: "always" });
  coder.answer = () => ({ reply: "Done." });
  simulator.setScopes(simulator.apiKey, ["read"]);
  await comment();
  await comment(BOT);
  expect(await inbox.trace("ENG-1")).toMatchObject({
    reason: expect.stringContaining("but a write failed"),
    also: [{ outcome: "dropped" }],
  });
});

describe("a source's health", () => {
  test("comes first when the key is refused, before and after a poll has noticed, and goes with its cause", async () => {
    const { inbox, simulator, comment } = await setUp("sqlite");
    await comment();
    await comment({}, { wake: false });
    simulator.fail("wrong-key", { times: Infinity });
    for (const said of ["source linear cannot be polled", "the last poll of linear failed"]) {
      const trace = await inbox.trace("ENG-1");
      expect(outcomesOf(trace)).toEqual(["source-failing", "waiting"]);
      expect(trace.reason).toMatch(new RegExp(`^${said}: .*key`));
      await inbox.sync({ wake: false });
    }
    expect(outcomesOf(await inbox.trace("#1"))).toEqual(["consumed", "source-failing"]);
    simulator.recover();
    await inbox.sync({ force: true });
    expect(outcomesOf(await inbox.trace("ENG-1"))).toEqual(["consumed"]);
  });

  test("comes first after two failed polls, and after the verdict after one", async () => {
    const stage = await newStage("sqlite");
    const inbox = await stage.open();
    stage.source.add(draft("a", { scope: { issue: { id: "1", identifier: "ENG-1" } } }));
    await inbox.sync();
    stage.source.beforeBatch = crash;
    await inbox.sync();
    expect(outcomesOf(await inbox.trace("ENG-1"))).toEqual(["waiting", "source-failing"]);
    await inbox.sync({ force: true });
    expect(outcomesOf(await inbox.trace("ENG-1"))).toEqual(["source-failing", "waiting"]);
  });

  test("comes first when polling has stopped and Linear has something newer", async () => {
    const { stage, inbox, simulator, issue, comment } = await setUp("sqlite");
    await comment();
    inbox.start({ wake: false });
    await expect.poll(async () => (await inbox.status()).sources[0].polling).toBe("scheduled");
    await stage.advance(SECOND);
    await inbox.stop();
    expect(outcomesOf(await inbox.trace("ENG-1"))).toEqual(["consumed", "source-failing"]);
    await stage.advance(MINUTE);
    simulator.comment({ issue });
    const trace = await inbox.trace("ENG-1");
    expect(outcomesOf(trace)).toEqual(["source-failing", "not-polled-yet", "consumed"]);
    expect(trace.fix).toContain("linear-inbox run");
  });

  test.each([
    ["ENG-2", ["unknown"]],
    ["ENG-1", ["unknown", "consumed"]],
  ])("a silent Linear is given 3 s for %s", async (target, outcomes) => {
    const { stage, inbox, simulator, comment } = await setUp("sqlite");
    await comment();
    simulator.fail("hang", { times: Infinity });
    const requests = simulator.requests.length;
    const tracing = inbox.trace(target);
    await expect.poll(() => simulator.requests.length).toBe(requests + 1);
    await stage.advance(3 * SECOND);
    const trace = await tracing;
    expect(outcomesOf(trace)).toEqual(outcomes);
    expect(traceLines(trace).join("\n")).toContain("no answer in 3 s");
  });
});

describe("the advice on a dropped comment", () => {
  test("names its author, its link and every rule in the way, and brings it in five days later", async () => {
    const { stage, inbox, coder, issue, comment, reopen } = await setUp("sqlite", {}, { denyTeams: ["E*"] });
    const link = issue.url;
    issue.url += "/a-private-title";
    const { url } = await comment(BOT);
    await stage.advance(5 * DAY - MINUTE);
    await inbox.sync();
    const trace = await inbox.trace("ENG-1");
    expect(trace).toMatchObject({ actor: { name: "CI", kind: "bot" }, url: link + new URL(url).hash });
    expect(trace.fix).toContain("set include_bots to true, and take E* out of deny_teams");
    expect(JSON.stringify(await inbox.decisions())).not.toContain("private");

    await stage.advance(30 * MINUTE);
    const mended = await reopen({ includeBots: true });
    await mended.sync({ since: /--since (\w+)`/.exec(trace.fix)[1] });
    expect(coder.wakes).toMatchObject([{ records: [{ url }] }]);
    expect(outcomesOf(await mended.trace(trace.url))).toEqual(["consumed"]);
    await mended.purge();
    expect(outcomesOf(await mended.trace("ENG-1"))).toEqual(["removed"]);
  });

  test.each([
    [{ denyActors: ["test*"] }, "take test* out of deny_actors", () => ({})],
    [{ allowActors: ["other@example.com"] }, "to allow_actors", (value) => ({ allowActors: [value] })],
    [{ allowTeams: ["OPS"] }, "add ENG to allow_teams", (value) => ({ allowTeams: ["OPS", value] })],
  ])("works for %j", async (rules, change, mend) => {
    const { inbox, coder, comment, reopen } = await setUp("sqlite", {}, rules);
    await comment();
    const { fix } = await inbox.trace("ENG-1");
    expect(fix).toContain(change);
    const mended = await reopen(mend(/add (\S+) to/.exec(fix)?.[1]));
    await mended.sync({ since: /--since (\w+)`/.exec(fix)[1] });
    expect(coder.wakes).toHaveLength(1);
  });

  test("offers no import that cannot reach it", async () => {
    const { stage, inbox, comment } = await setUp("sqlite");
    await comment(BOT);
    await stage.advance(91 * DAY);
    const { fix } = await inbox.trace("ENG-1");
    expect(fix).toMatch(/include_bots.*older than the 90 days/);
    expect(fix).not.toContain("--since");
  });
});

describe("a wake's id", () => {
  test("gives that wake's records and attempts, and no other's", async () => {
    const { inbox, coder, comment } = await setUp("sqlite");
    coder.answer = crash;
    await comment();
    const { id } = coder.wakes[0];
    coder.answer = () => {};
    await comment();
    expect(await inbox.trace(` ${id.toUpperCase()} `)).toMatchObject({
      target: id,
      outcome: "uncertain",
      also: [],
    });
    await inbox.retryWake(id);
    await inbox.sync();
    const trace = await inbox.trace(id);
    expect(trace.outcome).toBe("consumed");
    expect(trace.steps.slice(1).map(({ text }) => text)).toEqual([
      "fetched by run 2, stored as #1",
      `offered to coder in ${id}`,
      "receipt from coder: uncertain (the handler broke)",
      `offered to coder in ${id}, attempt 2`,
      "receipt from coder: consumed",
      "acknowledged by coder",
    ]);
    expect(await inbox.trace("wake_0")).toMatchObject({
      outcome: "unknown",
      reason: "the inbox knows no such wake",
    });
  });

  test("says what became of the records of a refused wake", async () => {
    const { inbox, coder, comment } = await setUp("sqlite");
    coder.answer = away;
    await comment();
    const { id } = coder.wakes[0];
    expect(await inbox.trace(id)).toMatchObject({
      outcome: "waiting",
      reason: expect.stringContaining(`coder did not take ${id}`),
    });
  });
});
