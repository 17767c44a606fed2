import { MINUTE } from "@linear-inbox/core";
import { webHandler } from "@linear-inbox/web";
import { describe, expect, test } from "vitest";
import { engines } from "../../../test/support/database.js";
import { gate } from "../../../test/support/feed.js";
import { away, crash, newStage, recorder, statesOf } from "../../../test/support/wake-stage.js";

const done = () => ({ reply: "Done." });

async function agent(engine, answer, wake = {}) {
  const stage = await newStage(engine);
  const coder = recorder(answer);
  const receiver = wake.exec || wake.mcp ? {} : { handler: coder.handler };
  const rules = { per: "issue", coalesce: 0, feedback: ["reply", "failure"], ...receiver, ...wake };
  const { inbox, simulator } = await stage.openLinear({ consumers: { coder: { wake: rules } } });
  const own = () => simulator.comments.filter(({ user }) => user === simulator.viewer);
  return {
    ...stage,
    inbox,
    simulator,
    coder,
    own,
    /** What the agent's account has written, each with the text of its thread's root. */
    said: () => own().map(({ body, parent }) => [parent?.body, body]),
    health: async () => (await webHandler(inbox)(new Request("http://localhost/healthz"))).json(),
  };
}

describe.each(engines)("on %s", (engine) => {
  test("with no per, a wake that replies holds one issue, and its answer goes only there", async () => {
    const about = ({ records }) => ({ reply: records.map(({ scope }) => scope.issue.identifier).join() });
    const { inbox, simulator, own } = await agent(engine, about, { per: undefined });
    const issues = [simulator.addIssue(), simulator.addIssue(), simulator.addIssue()];
    for (const issue of issues) simulator.assign({ issue });
    await inbox.sync();
    expect(
      own()
        .map(({ subject, body }) => [subject.issue.identifier, body])
        .sort(),
    ).toEqual(issues.map(({ identifier }) => [identifier, identifier]));
  });

  test("each thread that asked gets the answer or a link to it, and other talk gets neither", async () => {
    const { inbox, simulator, said } = await agent(engine, done);
    const issue = simulator.addIssue();
    const later = (make) => {
      simulator.advance(10);
      return make();
    };
    later(() => simulator.mention({ issue, body: "first?" }));
    later(() => simulator.mention({ issue, body: "second?" }));
    const { comment } = later(() => simulator.comment({ issue, body: "lunch?" }));
    later(() => simulator.comment({ issue, parent: comment, body: "at one" }));
    expect(statesOf((await inbox.sync()).wakes)).toEqual(["consumed"]);
    expect(said()).toEqual([
      [expect.stringContaining("second?"), "Done."],
      [expect.stringContaining("first?"), expect.stringMatching(/Done\.|https:/)],
    ]);
  });

  test("each thread that asked hears that the work failed", async () => {
    const { inbox, simulator, said } = await agent(engine, crash);
    const issue = simulator.addIssue();
    for (const body of ["first?", "second?"]) simulator.mention({ issue, body });
    await inbox.sync();
    expect(said().map(([, body]) => body)).toEqual(Array(2).fill(expect.stringContaining("ended early")));
  });

  test.for([() => {}, () => ({ reply: " \n" })])(
    "an assignment with no answer gets a note",
    async (answer) => {
      const { inbox, simulator, said } = await agent(engine, answer);
      const issue = simulator.addIssue();
      simulator.assign({ issue });
      await inbox.sync();
      simulator.mention({ issue, body: "thanks" });
      await inbox.sync();
      expect(said()).toEqual([[undefined, "The agent has finished, and gave no answer."]]);
    },
  );

  test("an agent that replied by itself gets no such note", async () => {
    const { inbox, simulator, coder, said } = await agent(engine, done);
    coder.answer = async ({ records }) => void (await inbox.reply(records[0].seq, "On it."));
    simulator.assign();
    await inbox.sync();
    expect(said()).toEqual([[undefined, "On it."]]);
  });

  test.for([
    ["unavailable", away, {}],
    ["following-off", done, { following: false }],
    ["no-receiver", done, { mcp: true }],
  ])("a request that waits five minutes gets one note: %s", async ([reason, answer, wake]) => {
    const { inbox, simulator, said, jump, health } = await agent(engine, answer, wake);
    simulator.mention({ body: "there?" });
    await inbox.sync();
    await jump(4 * MINUTE);
    await inbox.sync();
    expect(said()).toEqual([]);
    for (const _ of [1, 2]) {
      await jump(2 * MINUTE);
      await inbox.sync();
      expect(said()).toEqual([[expect.stringContaining("there?"), expect.stringContaining("cannot start")]]);
    }
    expect(await health()).toMatchObject({ status: "ok", stalled: [{ consumer: "coder", reason }] });
  });

  test("a started inbox posts the note for a paused command by itself", async () => {
    const { inbox, simulator, said, jump, asTimePasses, health } = await agent(engine, done, {
      exec: ["false"],
      concurrency: 1,
    });
    for (let n = 0; n < 6; n++) simulator.assign({ issue: simulator.addIssue() });
    await inbox.sync();
    await jump(5 * MINUTE);
    inbox.start();
    await asTimePasses(
      () => said().filter(([, body]) => body.includes("cannot start")).length,
    ).toBeGreaterThan(1);
    expect(await health()).toMatchObject({ stalled: [{ reason: "paused" }] });
  });

  test("a request that only waits for a busy agent gets no note", async () => {
    const working = gate();
    const { inbox, simulator, coder, said, jump, health } = await agent(
      engine,
      () => working.opened.then(done),
      {
        concurrency: 1,
      },
    );
    for (const _ of [1, 2]) simulator.assign({ issue: simulator.addIssue() });
    const syncing = inbox.sync();
    await expect.poll(() => coder.wakes).toHaveLength(1);
    await jump(20 * MINUTE);
    await inbox.sync({ wake: false });
    expect(await health()).not.toHaveProperty("stalled");
    working.open();
    await syncing;
    expect(said().map(([, body]) => body)).toEqual(["Done.", "Done."]);
  });

  test("a request that the loop guard holds gets a note, and a flood of them only a few", async () => {
    const { inbox, simulator, said, health } = await agent(engine, () => {}, { maxPerIssue: 1 });
    const issue = simulator.addIssue();
    const notes = async (count) => {
      for (let n = 0; n < count; n++) {
        simulator.mention({ issue });
        await inbox.sync();
      }
      return said().filter(([, body]) => body.includes("too often")).length;
    };
    expect([await notes(1), await notes(1), await notes(1), await notes(6)]).toEqual([0, 1, 2, 3]);
    expect(await health()).toMatchObject({ stalled: [{ reason: "held" }] });
  });

  test.for(["unassign", "stop"])("a move that is still due is dropped at a later stop: %s", async (how) => {
    const { inbox, simulator, jump } = await agent(engine, done, { feedback: ["start"] });
    const issue = simulator.addIssue();
    simulator.assign({ issue });
    simulator.fail("outage", { only: "mutation", times: Number.POSITIVE_INFINITY });
    expect(statesOf((await inbox.sync()).wakes)).toEqual(["consumed"]);
    simulator.recover();
    await jump(MINUTE);
    if (how === "stop") simulator.mention({ issue, body: "stop" });
    else simulator.unassign({ issue });
    await inbox.sync({ force: true });
    expect(simulator.stateChanges).toEqual([]);
  });

  test("purge is refused while a wake is at work or an answer is unsent", async () => {
    const working = gate();
    const { inbox, simulator, coder, said, jump } = await agent(engine, () => working.opened.then(done));
    simulator.assign();
    const syncing = inbox.sync();
    await expect.poll(() => coder.wakes).toHaveLength(1);
    await expect(inbox.purge()).rejects.toThrow(`${coder.wakes[0].id} is at work`);
    simulator.fail("quota-spent", { only: "mutation", times: Number.POSITIVE_INFINITY });
    working.open();
    await syncing;
    await expect(inbox.purge()).rejects.toThrow("is not sent yet");
    simulator.recover();
    await jump(5 * MINUTE);
    await inbox.sync();
    expect(said()).toEqual([[undefined, "Done."]]);
    expect(await inbox.purge()).toEqual({ removed: 1 });
  });

  test.for(["one", "all"])(
    "retrying %s sends a refused answer, and does not run the agent",
    async (which) => {
      const { inbox, simulator, coder, said } = await agent(engine, done);
      simulator.setScopes(simulator.apiKey, ["read"]);
      simulator.assign();
      const [{ id }] = (await inbox.sync()).wakes;
      simulator.setScopes(simulator.apiKey, ["read", "write"]);
      const retried = which === "one" ? [await inbox.retryWake(id)] : await inbox.retryAllWakes();
      expect(retried).toMatchObject([{ id, state: "consumed" }]);
      await inbox.sync();
      expect([said(), coder.wakes.length]).toEqual([[[undefined, "Done."]], 1]);
    },
  );
});
