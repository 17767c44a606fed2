import { describe, expect, test } from "vitest";
import { engines } from "../../../test/support/database.js";
import { draft, feed, gate } from "../../../test/support/feed.js";
import { newStage, recorder, statesOf, statusOf } from "../../../test/support/wake-stage.js";

const scopeOf = (team = "ENG") => ({
  issue: { id: "i1", identifier: "ENG-1" },
  team: { id: team, key: team, name: team },
});
const on = (key: string, fields = {}) => draft(key, { scope: scopeOf(), ...fields });
const untilAborted = (_, signal) => new Promise((resolve) => signal.addEventListener("abort", resolve));

/** A source that says of its issue whatever the test puts in `now`. */
async function agent(engine, wake = {}, answer = undefined, rest = {}) {
  const stage = await newStage(engine);
  const now = { changes: [], blockers: [], scope: scopeOf(), isOwnChange: false };
  const [posted, watched] = [[], []];
  const plain = feed("feed");
  const source = {
    ...plain,
    async *poll(context) {
      watched.push(context.watched);
      for await (const batch of plain.poll(context))
        yield { ...batch, issues: context.watched.map(({ id }) => ({ id, ...now })) };
    },
    context: async () => undefined,
    checkIssue: async () => now,
    reply: (record, text) => ({
      key: `${record.key} ${text}`,
      send: async () => ({ id: `${posted.push(text)}`, created: true }),
    }),
  };
  const coder = recorder(answer);
  const rules = {
    handler: coder.handler,
    per: "issue",
    coalesce: 0,
    feedback: ["reply", "failure"],
    ...wake,
  };
  const open = () =>
    stage.open({
      sources: [source],
      routes: rest.routes,
      consumers: { ...rest.consumers, coder: { wake: rules, match: rest.match } },
    });
  return { ...stage, inbox: await open(), open, add: plain.add, now, posted, watched, coder };
}

describe.each(engines)("on %s", (engine) => {
  test("what is not addressed wakes nobody, and does not count for the loop guard", async () => {
    const { inbox, add, coder } = await agent(engine, { maxPerIssue: 1 });
    for (const key of ["a", "b"]) {
      add(on(key, { aside: true }), on(`${key}!`, { event: "reacted" }));
      await inbox.sync();
    }
    expect(await inbox.trace("ENG-1")).toMatchObject({ outcome: "not-addressed" });
    add(on("c"));
    await inbox.sync();
    expect(coder.keys()).toEqual([["c"]]);
    expect((await (await inbox.consumer()).read()).records).toHaveLength(5);
  });

  test("a deleted comment is withdrawn and an edited one has its present text, in one first turn", async () => {
    const { inbox, add, now, coder } = await agent(engine);
    add(on("a"), on("b", { content: "production" }));
    now.changes = [
      { key: "a", lapse: "comment-deleted" },
      { key: "b", edited: on("b", { content: "staging" }) },
    ];
    expect(statesOf((await inbox.sync()).wakes)).toEqual(["consumed"]);
    expect(coder.wakes).toMatchObject([
      { attempt: 1, lane: { turn: 1 }, records: [{ key: "b", content: "staging" }] },
    ]);
    expect(coder.wakes[0].prompt).not.toContain("production");
    expect(await inbox.trace("#1")).toMatchObject({
      outcome: "withdrawn",
      reason: expect.stringContaining("deleted"),
    });
    expect(await inbox.wakes()).toHaveLength(1);
  });

  test("a blocked assignment says so once, and starts when the blocker has gone", async () => {
    const { inbox, add, now, coder, posted, watched } = await agent(engine, { blocked: "wait" }, () => ({
      reply: "Done.",
    }));
    now.blockers = ["ENG-2"];
    add(on("a", { event: "assigned" }));
    await inbox.sync();
    add(on("b"));
    await inbox.sync();
    expect([coder.wakes, posted]).toEqual([[], [expect.stringContaining("blocked by ENG-2")]]);
    expect((await statusOf(inbox, "coder")).queued.first).toMatchObject([
      { reason: "blocked", blockers: ["ENG-2"] },
    ]);
    expect((await inbox.trace("ENG-1")).reason).toContain("ENG-2");
    now.blockers = [];
    await inbox.sync();
    await inbox.sync();
    expect(coder.keys()).toEqual([["a", "b"]]);
    expect(watched.slice(-2)).toEqual([[{ id: "i1", isBlocked: true }], []]);
  });

  test("a mention starts a blocked assignment, also from behind it", async () => {
    const { inbox, add, now, coder } = await agent(engine, { blocked: "wait", maxRecords: 1 });
    now.blockers = ["ENG-2"];
    add(on("a", { event: "assigned" }));
    await inbox.sync();
    add(on("b", { event: "mentioned" }));
    await inbox.sync();
    expect(coder.keys()).toEqual([["a"], ["b"]]);
  });

  test.for([
    ["its match", { match: { teams: ["ENG"] } }, false, "stopped"],
    [
      "its route",
      { consumers: { ops: {} }, routes: { default: "coder", teams: { OPS: "ops" } } },
      false,
      "stopped",
    ],
    ["its match by the agent's own act", { match: { teams: ["ENG"] } }, true, "offered"],
  ])("an issue at work that leaves %s", async ([, rest, isOwnChange, state]) => {
    const { inbox, add, now, coder } = await agent(engine, {}, untilAborted, rest);
    add(on("a"));
    void inbox.sync();
    await expect.poll(() => coder.wakes).toHaveLength(1);
    Object.assign(now, { scope: scopeOf("OPS"), isOwnChange });
    await inbox.sync({ wake: false });
    expect(statesOf(await inbox.wakes())).toEqual([state]);
  });

  test("work that shutdowns cut short is resumed with newer records, however often, and no failure is posted", async () => {
    const {
      open,
      inbox: first,
      add,
      coder,
      posted,
    } = await agent(engine, { onUncertain: "resume", maxAttempts: 1 }, untilAborted);
    add(on("a"));
    for (let inbox = first, starts = 1; starts <= 3; inbox = await open(), starts++) {
      void inbox.sync();
      await expect.poll(() => coder.wakes).toHaveLength(starts);
      await inbox.close();
    }
    add(on("b"));
    coder.answer = () => ({ reply: "Done." });
    await (await open()).sync();
    expect(coder.wakes.at(-1)).toMatchObject({
      id: coder.wakes[0].id,
      resumed: "shutdown",
      prompt: expect.stringContaining("restart"),
    });
    expect([coder.keys().at(-1), posted]).toEqual([["a", "b"], ["Done."]]);
  });

  test("with resume, the receiver's own failure is held and reported", async () => {
    const { inbox, add, posted } = await agent(engine, { onUncertain: "resume" }, () =>
      Promise.reject(new Error("broke")),
    );
    add(on("a"));
    expect((await inbox.sync()).wakes).toMatchObject([{ state: "uncertain", retrying: false }]);
    expect(posted).toEqual([expect.stringContaining("ended early")]);
  });

  test("a function that ignores a shutdown until its timeout is reported, and not resumed beside itself", async () => {
    const wake = { onUncertain: "resume", timeout: "1s" };
    const { inbox, add, coder, posted, asTimePasses } = await agent(
      engine,
      wake,
      () => new Promise(() => {}),
    );
    add(on("a"));
    const ending = new AbortController();
    const syncing = inbox.sync({ signal: ending.signal }).catch(() => {});
    await expect.poll(() => coder.wakes).toHaveLength(1);
    inbox.start({ poll: false });
    ending.abort();
    await asTimePasses(() => posted).toEqual([expect.stringContaining("ended early")]);
    await syncing;
    expect(coder.wakes).toHaveLength(1);
  });

  test("work that is handed over as it is interrupted goes on elsewhere, so it is not resumed", async () => {
    const handOver = (wake, signal) => untilAborted(wake, signal).then(() => ({ receipt: "delivered" }));
    const { inbox, add, coder } = await agent(
      engine,
      { onUncertain: "resume", onMessage: "interrupt" },
      handOver,
    );
    add(on("a"));
    const syncing = inbox.sync();
    await expect.poll(() => coder.wakes).toHaveLength(1);
    coder.answer = () => {};
    add(on("b"));
    await inbox.sync({ wake: false });
    expect((await syncing).wakes[0]).toMatchObject({ state: "uncertain", retrying: false });
  });

  test("a request cuts in once the receiver has ended, and other talk does not", async () => {
    const ending = gate();
    const signals = [];
    const wake = { onUncertain: "resume", onMessage: "interrupt", when: "always" };
    const { inbox, add, coder, posted } = await agent(
      engine,
      wake,
      (_, signal) => signals.push(signal) && ending.opened,
    );
    add(on("a"));
    const syncing = inbox.sync();
    await expect.poll(() => coder.wakes).toHaveLength(1);
    add(on("chat", { aside: true }));
    await inbox.sync({ wake: false });
    await inbox.status();
    expect(signals[0].aborted).toBe(false);
    add(on("b"));
    await inbox.sync({ wake: false });
    await expect.poll(() => signals[0].aborted).toBe(true);
    expect(coder.wakes).toHaveLength(1);
    coder.answer = () => ({ reply: "Done." });
    ending.open();
    expect((await syncing).wakes).toMatchObject([
      { resuming: "interrupted" },
      { state: "consumed", attempt: 2 },
    ]);
    expect([coder.keys(), posted]).toEqual([[["a"], ["a", "chat", "b"]], ["Done."]]);
  });

  test("retrying all leaves out a wake whose issue has had a later turn", async () => {
    const { inbox, add, coder } = await agent(engine, {}, () => Promise.reject(new Error("broke")));
    add(on("a"));
    await inbox.sync();
    coder.answer = () => {};
    add(on("b"));
    await inbox.sync();
    expect(await inbox.retryAllWakes()).toEqual([]);
  });

  test("any lane ends after 90 idle days", async () => {
    const { inbox, add, coder, jump } = await agent(engine);
    for (const [key, days] of [
      ["a", 89],
      ["b", 91],
      ["c", 0],
    ]) {
      add(on(key));
      await inbox.sync();
      await jump(days * 86_400_000);
      await inbox.sync();
    }
    expect(coder.wakes.map(({ lane }) => lane.turn)).toEqual([1, 2, 1]);
  });
});
