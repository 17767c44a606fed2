import { once } from "node:events";
import { createServer } from "node:http";
import { linear } from "@linear-inbox/source-linear";
import { describe, expect, onTestFinished, test } from "vitest";
import { engines } from "../../../test/support/database.js";
import { feed, gate } from "../../../test/support/feed.js";
import { newSimulator } from "../../../test/support/simulator.js";
import { newStage, onIssue, recorder, statesOf, statusOf } from "../../../test/support/wake-stage.js";

const PULL = { url: "https://example.com/pull/7", title: "Pull request 7" };
const RESULT = { reply: "Done.", links: [PULL], state: "In\u00a0review" };
const ALWAYS = Number.POSITIVE_INFINITY;

async function agent(engine, result = RESULT, wake = {}) {
  const stage = await newStage(engine);
  const sim = await newSimulator({ now: stage.clock.now });
  const coder = recorder(() => result);
  const logged = [];
  const logger = Object.fromEntries(
    ["debug", "info", "warn", "error"].map((level) => [level, (text) => logged.push(`${level}: ${text}`)]),
  );
  const receiver = wake.http || wake.mcp ? {} : { handler: coder.handler };
  const open = () =>
    stage.open({
      logger,
      sources: [linear({ apiKey: sim.apiKey, apiUrl: sim.url })],
      consumers: {
        coder: { wake: { ...receiver, per: "issue", coalesce: 0, feedback: ["reply"], ...wake } },
      },
    });
  const inbox = await open();
  await inbox.sync();
  const issue = sim.addIssue({ title: "Fix the login" });
  sim.assign({ issue });
  return {
    ...stage,
    open,
    inbox,
    sim,
    coder,
    issue,
    log: () => logged.join("\n"),
    moves: () => sim.stateChanges.map(({ to }) => to),
    said: () => sim.comments.filter(({ user }) => user === sim.viewer).map(({ body }) => body),
  };
}

const failedOf = async (inbox) =>
  (await statusOf(inbox, "coder")).failedWrites.map(({ kind, refused }) => [kind, refused]).sort();

describe.each(engines)("on %s", (engine) => {
  test("two turns with the same result make one link and one move, with no feedback", async () => {
    const { inbox, sim, coder, issue, moves, said } = await agent(engine, RESULT, { feedback: [] });
    await inbox.sync();
    sim.mention({ issue });
    await inbox.sync();
    expect(coder.wakes).toHaveLength(2);
    expect([issue.attachments, moves(), said()]).toEqual([[PULL], ["In Review"], []]);
  });

  test("links and a move outlast an outage, a restart and a lost response", async () => {
    const { inbox, open, sim, coder, issue, moves } = await agent(engine);
    sim.fail("quota-spent", { only: "mutation", times: ALWAYS });
    await inbox.sync();
    await expect(inbox.purge()).rejects.toThrow("not sent yet");
    await inbox.close();
    expect([issue.attachments, moves()]).toEqual([[], []]);
    sim.recover();
    sim.fail("lost-response", { only: "attachmentCreate" });
    const again = await open();
    await again.sync();
    // The second try finds both done.
    const sent = sim.requests.filter(({ query }) => /attachmentCreate|issueUpdate/.test(query));
    expect(sent).toMatchObject([{ status: 0 }]);
    expect([issue.attachments, moves(), coder.wakes.length]).toEqual([[PULL], ["In Review"], 1]);
    expect(await failedOf(again)).toEqual([]);
  });

  test.for(["wakes retry", "an hour"])(
    "what lacks a scope holds up no answer, and goes after %s",
    async (what) => {
      const { inbox, sim, coder, issue, moves, said, advance } = await agent(engine);
      sim.setScopes(sim.apiKey, ["read", "comments:create"]);
      await inbox.sync();
      expect(said()).toEqual(["Done."]);
      expect(await failedOf(inbox)).toEqual([
        ["link", true],
        ["move", true],
      ]);
      expect(JSON.stringify(await inbox.doctor())).toMatch(/was refused.*write.*wakes retry/);
      sim.setScopes(sim.apiKey, ["read", "write"]);
      if (what === "an hour") await advance(3_600_000);
      else await inbox.retryWake(coder.wakes[0].id);
      await inbox.sync();
      expect([issue.attachments, moves(), coder.wakes.length]).toEqual([[PULL], ["In Review"], 1]);
    },
  );

  test("a link that keeps failing holds up no later answer, and no move", async () => {
    const { inbox, sim, coder, issue, moves, said } = await agent(engine, { links: [PULL] });
    sim.fail("lost-response", { only: "attachmentCreate", times: ALWAYS });
    sim.onRequest(() => issue.attachments.splice(0));
    await inbox.sync();
    await inbox.sync();
    coder.answer = () => ({ reply: "Again.", state: "In Review" });
    sim.mention({ issue });
    await inbox.sync();
    expect([said().at(-1), moves(), await failedOf(inbox)]).toEqual([
      "Again.",
      ["In Review"],
      [["link", false]],
    ]);
  });

  test.for([
    ["Backlog", ["Backlog"]],
    ["Todo", []],
    ["Nowhere", ["In Progress"]],
  ])("beside a due start, the state %s gives the moves %j", async ([state, wanted]) => {
    const { inbox, moves, log } = await agent(engine, { state }, { feedback: ["start"] });
    await inbox.sync();
    await inbox.sync();
    expect([moves(), await failedOf(inbox)]).toEqual([wanted, []]);
    expect(/info: .*ENG-1 is not moved.*Nowhere/.test(log())).toBe(state === "Nowhere");
  });

  test("a move waits for a start that another process is sending", async () => {
    const stage = await newStage(engine);
    const [order, sending, working] = [[], gate(), gate()];
    const source = feed("feed", {
      start: () => order.push("start begins") && sending.opened.then(() => void order.push("start ends")),
      move: async (_, state) => order.push("move") && { state, moved: true },
    });
    const handler = () => working.opened.then(() => ({ state: "Backlog" }));
    const consumers = { coder: { wake: { handler, coalesce: 0, feedback: ["start"] } } };
    const first = await stage.open({ sources: [source], consumers });
    const second = await stage.open({ sources: [source], consumers });
    source.add({ ...onIssue("a", "ENG-1"), event: "assigned" });
    const waking = first.sync();
    await expect.poll(() => first.wakes()).toHaveLength(1);
    await stage.asTimePasses(() => order).toEqual(["start begins"]);
    working.open();
    await expect.poll(async () => statesOf(await second.wakes())).toEqual(["consumed"]);
    await second.sync();
    sending.open();
    await waking;
    await second.sync();
    expect(order).toEqual(["start begins", "start ends", "move"]);
  });

  test("a refused move does not come back to undo a later one", async () => {
    const { inbox, sim, coder, issue, moves, advance } = await agent(engine);
    sim.setScopes(sim.apiKey, ["read", "comments:create"]);
    await inbox.sync();
    sim.setScopes(sim.apiKey, ["read", "write"]);
    coder.answer = () => ({ state: "Backlog" });
    sim.mention({ issue });
    await inbox.sync();
    await advance(3_600_000);
    await inbox.sync();
    expect([issue.attachments, moves()]).toEqual([[PULL], ["Backlog"]]);
  });

  test.for(["due", "refused"])("a stop drops a move that is %s, and keeps the link", async (state) => {
    const { inbox, sim, issue, moves, advance } = await agent(engine);
    if (state === "due") sim.fail("quota-spent", { only: "mutation", times: ALWAYS });
    else sim.setScopes(sim.apiKey, ["read"]);
    await inbox.sync();
    sim.advance(1500);
    sim.unassign({ issue });
    sim.recover();
    sim.setScopes(sim.apiKey, ["read", "write"]);
    await advance(3_600_000);
    await inbox.sync();
    expect([issue.attachments, moves()]).toEqual([[PULL], []]);
  });

  test.for([
    [false, []],
    [true, [PULL]],
  ])("a stop during the work moves nothing (acknowledged before: %s)", async ([isAcknowledged, links]) => {
    const { inbox, sim, coder, issue, moves } = await agent(engine);
    const end = gate();
    coder.answer = () => end.opened.then(() => RESULT);
    const synced = inbox.sync();
    await expect.poll(() => coder.wakes).toHaveLength(1);
    if (isAcknowledged) await inbox.ackWake(coder.wakes[0].id);
    sim.advance(1500);
    sim.unassign({ issue });
    await inbox.sync({ wake: false });
    end.open();
    await synced;
    expect([issue.attachments, moves()]).toEqual([links, []]);
  });

  test("our own link and closing wake nobody, and stop no later work", async () => {
    const { inbox, sim, coder, issue, moves } = await agent(engine);
    coder.answer = async () => {
      await inbox.link("ENG-1", PULL.url);
      await inbox.move("ENG-1", "completed");
      sim.advance(1500);
      sim.notify({ type: "issueStatusChanged", issue, actor: sim.viewer });
      await inbox.sync({ wake: false });
      return RESULT;
    };
    await inbox.sync();
    await inbox.sync();
    // The issue is closed by then, so the result does not reopen it.
    expect([statesOf(await inbox.wakes()), moves(), issue.attachments]).toEqual([
      ["consumed"],
      ["Done"],
      [PULL],
    ]);
    expect(await failedOf(inbox)).toEqual([]);
  });
});

test.for(["delivered", "unavailable"])("a result that is %s links and moves nothing", async (receipt) => {
  const { inbox, issue, moves } = await agent("sqlite", { ...RESULT, receipt });
  expect(statesOf((await inbox.sync()).wakes)).toEqual([receipt]);
  expect([issue.attachments, moves()]).toEqual([[], []]);
});

test("each bad part is logged without its text, and costs no other", async () => {
  const { inbox, sim, coder, issue, said, moves, log } = await agent("sqlite");
  const bad = [
    "javascript:alert(1)",
    "https://me:hunter2@example.com",
    `https://example.com/?k=${sim.apiKey}`,
  ];
  const links = [
    ...[...bad, `https://example.com/${"x".repeat(2000)}`, "https://a b", 7].map((url) => ({ url })),
    null,
    { url: "https://example.com/a", title: {} },
    { url: "https://example.com/b" },
    { url: PULL.url, title: `Key\n${"x".repeat(185)} ${sim.apiKey} and more` },
    { url: "https://example.com/eleventh" },
  ];
  coder.answer = () => ({ reply: "Done.", links, state: 5 });
  await inbox.sync();
  expect([said(), moves()]).toEqual([["Done."], []]);
  expect(issue.attachments).toEqual([
    { url: "https://example.com/b", title: "https://example.com/b" },
    { url: PULL.url, title: `Key ${"x".repeat(185)} [secret] a` },
  ]);
  for (const why of [
    "11 entries",
    "no web address",
    "password",
    "a secret",
    "too long",
    "not text",
    "state is not",
  ])
    expect(log()).toMatch(new RegExp(`warn: .*left out: .*${why}`));
  expect(log()).not.toMatch(new RegExp(`hunter2|${sim.apiKey}`));
});

test("a wake about two issues links and moves neither, and says why", async () => {
  const { inbox, sim, issue, moves, log } = await agent("sqlite", RESULT, { per: undefined, feedback: [] });
  const other = sim.addIssue();
  sim.assign({ issue: other });
  expect(statesOf((await inbox.sync()).wakes)).toEqual(["consumed"]);
  expect([issue.attachments, other.attachments, moves()]).toEqual([[], [], []]);
  expect(log()).toMatch(/warn: .*2 issues. Set per: issue/);
});

test.for([
  ["application/json; charset=utf-8", [], true],
  ["text/plain", [], false],
  ["text/plain", ["reply"], true],
])("a URL's %s body, with the feedback %j, is read: %s", async ([type, feedback, isRead]) => {
  const server = createServer((_, response) =>
    response.writeHead(200, { "content-type": type }).end(JSON.stringify(RESULT)),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const url = `http://127.0.0.1:${server.address().port}`;
  const secret = `whsec_${Buffer.alloc(24, 1).toString("base64")}`;
  const { inbox, issue, moves, said } = await agent("sqlite", undefined, { http: { url, secret }, feedback });
  await inbox.sync();
  expect([issue.attachments, moves()]).toEqual(isRead ? [[PULL], ["In Review"]] : [[], []]);
  expect(said()).toHaveLength(feedback.length);
});

test("a handler of each gives a result too", async () => {
  const { inbox, issue, moves } = await agent("sqlite", undefined, { mcp: true });
  await inbox.sync();
  const stop = new AbortController();
  const serving = (await inbox.consumer("coder")).each(() => RESULT, { signal: stop.signal });
  await expect.poll(async () => statesOf(await inbox.wakes())).toEqual(["consumed"]);
  stop.abort();
  await serving;
  await inbox.sync();
  expect([issue.attachments, moves()]).toEqual([[PULL], ["In Review"]]);
});

test("on request, a link keeps its title, and a move can be skipped", async () => {
  const { inbox, sim, issue } = await agent("sqlite");
  await inbox.sync({ wake: false });
  expect(await inbox.link("ENG-1", PULL.url, { title: PULL.title })).toEqual({ seq: 1, created: true });
  expect(await inbox.link(1, PULL.url)).toEqual({ seq: 1, created: false });
  for (const url of ["ftp://example.com", `https://example.com/${sim.apiKey}`])
    await expect(inbox.link(1, url)).rejects.toMatchObject({ code: "usage" });
  expect(issue.attachments).toEqual([PULL]);
  const skipped = { seq: 1, moved: false, skipped: true };
  expect(await inbox.move(1, "Nowhere", { ifPossible: true })).toEqual({ ...skipped, state: "Todo" });
  sim.closeIssue({ issue });
  expect(await inbox.move(1, "In Review", { ifPossible: true })).toEqual({ ...skipped, state: "Done" });
});
