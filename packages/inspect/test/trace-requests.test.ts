import { DAY, MINUTE } from "@linear-inbox/core";
import { linear, traceLines } from "@linear-inbox/host";
import { describe, expect, test } from "vitest";
import { engines } from "../../../test/support/database.js";
import { draft } from "../../../test/support/feed.js";
import { newStage, recorder } from "../../../test/support/wake-stage.js";

const verdictsOf = (trace) => [trace, ...trace.also];
const outcomesOf = (trace) => verdictsOf(trace).map(({ outcome }) => outcome);
const seqsOf = ({ wakes }) => wakes.flatMap(({ records }) => records.map(({ seq }) => seq));

async function setUp(options, linearOptions = {}, engine = "sqlite") {
  const stage = await newStage(engine);
  const { inbox, simulator } = await stage.openLinear(options, linearOptions);
  const issue = simulator.addIssue();
  return {
    stage,
    inbox,
    simulator,
    issue,
    async comment(fields = {}) {
      await stage.advance(MINUTE);
      const { comment } = simulator.comment({ issue, ...fields });
      await inbox.sync();
      return comment;
    },
    reopen: (changed) =>
      stage.open({ ...changed, sources: [linear({ apiKey: simulator.apiKey, apiUrl: simulator.url })] }),
  };
}

/** Does what the command in a fix does. */
async function follow(inbox, fix) {
  const [, name, seq] = /consumers offer (\S+) (\d+)`/.exec(fix);
  await (await inbox.consumer(name)).offer(Number(seq));
  await inbox.sync();
}

const CODER = { consumers: { coder: { wake() {} } } };

test("each dropped request has its own verdict, people's first, until it is old", async () => {
  const { stage, inbox, simulator, comment } = await setUp(CODER, { denyActors: ["Dana"] });
  const actor = simulator.addUser({ name: "Dana" });
  const [first, second] = [await comment({ actor }), await comment({ actor })];
  await comment({ actor: { bot: "CI" } });
  await comment();
  const denied = { actor: { name: "Dana" }, fix: expect.stringContaining("out of deny_actors") };
  expect(verdictsOf(await inbox.trace("ENG-1"))).toMatchObject([
    { ...denied, url: second.url },
    { ...denied, url: first.url },
    { actor: { name: "CI" }, fix: expect.stringContaining("include_bots") },
    { outcome: "consumed" },
  ]);
  await stage.advance(8 * DAY);
  expect(outcomesOf(await inbox.trace("ENG-1"))).toEqual(["consumed"]);
});

test("a dropped assignment is a request too", async () => {
  const { inbox, simulator, issue, comment } = await setUp(CODER, { denyActors: ["Dana"] });
  simulator.assign({ issue, actor: simulator.addUser({ name: "Dana" }) });
  await comment();
  expect(outcomesOf(await inbox.trace("ENG-1"))).toEqual(["dropped", "consumed"]);
});

describe.each(engines)("the fix for a missed request on %s", (engine) => {
  test("follows a match, and wakes the consumer for that record alone", async () => {
    const coder = recorder();
    const consumers = (match) => ({ coder: { wake: coder.handler, match }, other: { wake() {} } });
    const { inbox, simulator, comment, reopen } = await setUp(
      { consumers: consumers({ actors: ["Ann"] }) },
      {},
      engine,
    );
    const [ann, dana] = [simulator.addUser({ name: "Ann" }), simulator.addUser({ name: "Dana" })];
    const { url } = await comment({ actor: dana });
    await comment({ actor: dana });
    await comment({ actor: ann });
    const trace = await inbox.trace("ENG-1");
    expect(outcomesOf(trace)).toEqual(["passed-over", "passed-over", "consumed"]);
    expect(traceLines(trace).join("\n")).toContain(
      `[#1] passed over for coder by match.actors: Ann\nBy: Dana\nLink: ${url}\nFix: `,
    );
    const { fix } = trace.also[0];
    await expect(follow(inbox, fix)).rejects.toThrow("its rules still pass that record over");

    await inbox.close();
    const mended = await reopen({ consumers: consumers({}) });
    await follow(mended, fix);
    expect(seqsOf(coder)).toEqual([3, 1]);
    await expect(follow(mended, fix)).rejects.toThrow("already");
    await follow(mended, (await mended.trace("ENG-1")).fix);
    expect(seqsOf(coder)).toEqual([3, 1, 2]);
    expect(outcomesOf(await mended.trace("ENG-1"))).toEqual(["consumed"]);
  });

  test("follows the routes", async () => {
    const lead = recorder();
    const consumers = { coder: { wake() {} }, lead: { wake: lead.handler } };
    const routes = (team) => ({ default: "coder", teams: { [team]: "lead" } });
    const { inbox, comment, reopen } = await setUp({ consumers, routes: routes("OPS") }, {}, engine);
    await comment();
    const trace = await inbox.trace("ENG-1");
    expect(outcomesOf(trace)).toEqual(["consumed", "passed-over"]);
    await inbox.close();
    await follow(await reopen({ consumers, routes: routes("ENG") }), trace.also[0].fix);
    expect(seqsOf(lead)).toEqual([1]);
  });
});

test("an offer is refused for a plain reader and for no record", async () => {
  const { inbox, comment } = await setUp({ consumers: { ...CODER.consumers, audit: {} } });
  await comment();
  await expect((await inbox.consumer("audit")).offer(1)).rejects.toMatchObject({
    fix: expect.stringContaining("consumers seek audit 0"),
  });
  await expect((await inbox.consumer("coder")).offer(9)).rejects.toThrow("there is no record 9");
});

test.each([
  ["not-addressed", { aside: true }],
  ["withdrawn", { obsolete: "closed" }],
])("a request that is %s leads a later one that was consumed", async (outcome, fields) => {
  const stage = await newStage("sqlite");
  const inbox = await stage.open({
    consumers: { coder: { wake: { handler() {}, when: "addressed", per: "issue" } } },
  });
  const common = { event: "commented", scope: { issue: { id: "1", identifier: "ENG-1" } } };
  const createdAt = new Date(stage.clock.now()).toISOString();
  stage.source.add(draft("a", { ...common, createdAt, ...fields }), draft("b", { ...common, createdAt }));
  await inbox.sync();
  expect(verdictsOf(await inbox.trace("ENG-1"))).toMatchObject([
    { outcome, seq: 1, actor: { name: expect.any(String) } },
    { outcome: "consumed", seq: 2 },
  ]);
});

test("an agent for another team is named after the one that took the request", async () => {
  const forTeam = (key) => ({ wake() {}, match: { teams: [key] } });
  const { inbox, comment } = await setUp({ consumers: { coder: forTeam("ENG"), ops: forTeam("OPS") } });
  await comment();
  expect(outcomesOf(await inbox.trace("ENG-1"))).toEqual(["consumed", "passed-over"]);
});

test("a request's fate comes before that of a later status change, polled or not", async () => {
  const { stage, inbox, simulator, issue, comment } = await setUp(
    { consumers: { coder: { wake() {}, match: { events: ["commented"] } } } },
    { types: ["issueNewComment", "issueStatusChanged"] },
  );
  await comment();
  await stage.advance(MINUTE);
  simulator.notify({ type: "issueStatusChanged", issue });
  expect(outcomesOf(await inbox.trace("ENG-1"))).toEqual(["consumed", "not-polled-yet"]);
  await inbox.sync();
  expect(outcomesOf(await inbox.trace("ENG-1"))).toEqual(["consumed", "passed-over"]);
});

test("each request that is not polled has its author, link and cause", async () => {
  const { stage, inbox, simulator, issue, comment } = await setUp(CODER, { types: ["issueNewComment"] });
  await comment();
  await stage.advance(MINUTE);
  simulator.assign({ issue, actor: simulator.addUser({ name: "Ann" }) });
  const { url } = simulator.comment({ issue, actor: simulator.addUser({ name: "Dana" }) }).comment;
  expect(verdictsOf(await inbox.trace("ENG-1"))).toMatchObject([
    { outcome: "not-polled-yet", actor: { name: "Dana" }, url },
    { outcome: "type-not-selected", actor: { name: "Ann" }, url: issue.url },
    { outcome: "consumed" },
  ]);
});

test("a process without the key says that Linear was not asked, and when it was polled", async () => {
  const { stage, inbox, comment } = await setUp(CODER);
  await comment();
  inbox.start({ wake: false });
  await expect.poll(async () => (await inbox.status()).sources[0].polling).toBe("scheduled");
  const trace = await (await stage.open({ ...CODER, sources: [] })).trace("ENG-1");
  expect(outcomesOf(trace)).toEqual(["unknown", "consumed"]);
  expect(trace.reason).toMatch(/could not be asked.*last polled at \d{4}-/);
});

test("an issue is found as people paste it, wherever it is an argument", async () => {
  const { inbox, issue, comment } = await setUp(CODER);
  const { url } = await comment();
  const pasted = ["[ENG-1]", "ENG-1.", "#ENG-1", '"eng-1"', "“ENG-1”,", "`ENG-1`", "(ENG-1)?", "**ENG-1**"];
  for (const text of [
    ...pasted,
    `[ENG-1: Fix (it)](${issue.url}).`,
    `<${url}>`,
    `<${url}|this>`,
    `${url}.`,
  ]) {
    expect((await inbox.trace(text)).outcome, text).toBe("consumed");
    expect(await inbox.history({ issue: text }), text).toHaveLength(1);
    expect(await inbox.wakes({ issue: text }), text).toHaveLength(1);
    expect((await inbox.context(text)).text, text).toContain("ENG-1");
  }
  expect((await inbox.trace("[#1]")).outcome).toBe("consumed");
});
