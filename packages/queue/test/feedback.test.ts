import { createServer } from "node:http";
import { MINUTE } from "@linear-inbox/core";
import { describe, expect, onTestFinished, test } from "vitest";
import { engines } from "../../../test/support/database.js";
import { gate } from "../../../test/support/feed.js";
import { away, crash, newStage, recorder, statesOf, statusOf } from "../../../test/support/wake-stage.js";

const ALL = ["seen", "start", "reply", "failure"];

/** An agent with all feedback, and an issue that has just been assigned to it. */
async function assigned(engine, answer, wake = {}, consumer = {}) {
  const stage = await newStage(engine);
  const coder = recorder(answer);
  const receiver = wake.exec || wake.http ? {} : { handler: coder.handler };
  const consumers = {
    coder: { ...consumer, wake: { ...receiver, per: "issue", coalesce: 0, feedback: ALL, ...wake } },
  };
  const { inbox, simulator } = await stage.openLinear({ consumers });
  const issue = simulator.addIssue();
  simulator.assign({ issue });
  const shown = () => ({
    reactions: simulator.reactions.length,
    moves: simulator.stateChanges.map(({ to }) => to),
    comments: simulator.comments.filter(({ user }) => user === simulator.viewer).map(({ body }) => body),
  });
  return { ...stage, inbox, simulator, coder, issue, shown };
}

const done = () => ({ reply: "Done." });
const ALL_SHOWN = { reactions: 1, moves: ["In Progress"], comments: ["Done."] };

describe.each(engines)("on %s", (engine) => {
  test("the issue is seen and started while the agent works, a follow-up is seen while it waits, and none of it wakes the agent", async () => {
    const working = gate();
    const { inbox, simulator, coder, issue, shown, asTimePasses } = await assigned(engine, () =>
      working.opened.then(done),
    );
    const syncing = inbox.sync();
    await asTimePasses(shown).toEqual({ ...ALL_SHOWN, comments: [] });
    const { comment } = simulator.comment({ issue });
    await inbox.sync({ wake: false });
    await expect
      .poll(() => simulator.reactions.map((reaction) => reaction.comment?.id))
      .toEqual([undefined, comment.id]);
    coder.answer = () => ({ reply: " \n" });
    working.open();
    await syncing;
    expect(shown()).toEqual({ ...ALL_SHOWN, reactions: 2 });
    expect(await inbox.sync()).toMatchObject({ runs: [{ stored: 0 }], wakes: [] });
    expect(coder.wakes[1].context.issue.state.name).toBe("In Progress");
  });

  test("with the answer to every write lost, each takes effect once", async () => {
    const { inbox, simulator, shown, asTimePasses } = await assigned(engine, done, {}, { markRead: true });
    simulator.fail("lost-response", { only: "mutation", times: Number.POSITIVE_INFINITY });
    inbox.start();
    await asTimePasses(() => statusOf(inbox, "coder")).toMatchObject({
      failedWrites: expect.arrayContaining([expect.objectContaining({ refused: false })]),
    });
    expect(statesOf(await inbox.wakes())).toEqual(["consumed"]);
    await inbox.stop();
    simulator.recover();
    await inbox.sync();
    expect(shown()).toEqual(ALL_SHOWN);
    expect(await statusOf(inbox, "coder")).toMatchObject({ failedWrites: [], marksDue: 0 });
  });

  test("with the quota spent, the wake is consumed all the same, and the writes go later", async () => {
    const { inbox, simulator, shown, jump } = await assigned(engine, done);
    await inbox.sync({ wake: false });
    simulator.fail("quota-spent", { times: Number.POSITIVE_INFINITY });
    expect(statesOf((await inbox.sync()).wakes)).toEqual(["consumed"]);
    expect(shown()).toEqual({ reactions: 0, moves: [], comments: [] });
    simulator.recover();
    await jump(5 * MINUTE);
    await inbox.sync();
    expect(shown()).toEqual(ALL_SHOWN);
  });

  test("a write that is refused for good is reported with its fix, once, and holds up no later one", async () => {
    const { inbox, simulator, issue, shown } = await assigned(engine, done);
    simulator.setScopes(simulator.apiKey, ["read", "comments:create"]);
    await inbox.sync();
    expect(shown()).toEqual({ reactions: 0, moves: [], comments: ["Done."] });
    const requests = simulator.requests.length;
    await inbox.sync();
    expect(simulator.requests).toHaveLength(requests + 1);
    const refusal = { message: expect.stringContaining("was refused"), fix: expect.stringMatching(/write/i) };
    expect((await statusOf(inbox, "coder")).findings).toContainEqual(expect.objectContaining(refusal));
    expect(await inbox.doctor()).toContainEqual(expect.objectContaining(refusal));
    expect(await inbox.trace(issue.identifier)).toMatchObject({ outcome: "consumed", fix: refusal.fix });
  });

  test("the warning of a refused write goes once a later write of its kind is sent", async () => {
    const { inbox, simulator } = await assigned(engine, done);
    simulator.setScopes(simulator.apiKey, ["read", "comments:create"]);
    const [{ id }] = (await inbox.sync()).wakes;
    const refused = { state: "refused", error: { fix: expect.stringMatching(/write/i) } };
    expect((await inbox.describeWake(id)).writes).toMatchObject([
      refused,
      refused,
      { state: "sent", text: "Done." },
    ]);
    expect((await statusOf(inbox, "coder")).findings).not.toEqual([]);
    simulator.setScopes(simulator.apiKey, ["read", "write"]);
    simulator.advance(1);
    simulator.assign({ issue: simulator.addIssue() });
    await inbox.sync();
    expect(await statusOf(inbox, "coder")).toMatchObject({
      findings: [],
      failedWrites: [{ refused: true }, { refused: true }],
    });
  });

  test("a failure is said once, after the last attempt, and without the error", async () => {
    const { inbox, shown } = await assigned(engine, crash, { onUncertain: "retry" });
    const { wakes } = await inbox.sync();
    await inbox.retryWake(wakes[0].id);
    await inbox.sync();
    await inbox.stopWake(wakes[0].id);
    await inbox.sync();
    expect(shown().comments).toEqual(["The agent's work on this ended early, and may be incomplete."]);
  });

  test("a stopped wake says so, and its answer is not posted", async () => {
    const { inbox, coder, issue, shown } = await assigned(engine, (_, signal) =>
      new Promise((resolve) => signal.addEventListener("abort", resolve)).then(done),
    );
    const syncing = inbox.sync();
    await expect.poll(coder.keys).toHaveLength(1);
    await inbox.stopWake(issue.identifier);
    await syncing;
    expect(shown().comments).toEqual(["The agent's work on this was stopped."]);
  });

  test("an issue is not started for a receiver that is unavailable", async () => {
    const { inbox, shown, jump } = await assigned(engine, away);
    await inbox.sync();
    await jump(MINUTE);
    await inbox.sync();
    expect(shown()).toEqual({ reactions: 1, moves: [], comments: [] });
  });
});

test("a command's reply is the end of its standard output, without secrets or terminal codes", async () => {
  const script =
    'console.log("x ".repeat(50000), "\\x1b[1mThe token is", process.env.TOKEN); console.error("noise")';
  const wake = { exec: [process.execPath, "-e", script], env: { TOKEN: "a-long-secret-value" } };
  const { inbox, shown } = await assigned("sqlite", undefined, wake);
  await inbox.sync();
  expect(shown().comments).toEqual([
    expect.stringMatching(/^\[The output was too long.*\n\n[x ]+The token is \[secret\]$/),
  ]);
});

test.for([
  ['{"reply": "Done."}', ["Done."]],
  ["OK", ["The agent has finished, and gave no answer."]],
])("an HTTP 200 with %s posts %j", async ([body, comments]) => {
  const server = createServer((request, response) => request.resume().on("end", () => response.end(body)));
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void server.close());
  const http = { url: `http://127.0.0.1:${server.address().port}`, secret: "whsec_c2VjcmV0" };
  const { inbox, shown } = await assigned("sqlite", undefined, { http });
  expect(statesOf((await inbox.sync()).wakes)).toEqual(["consumed"]);
  expect(shown().comments).toEqual(comments);
});

test("two replies to one assignment are one thread, also when the first one's answer was lost", async () => {
  const { inbox, simulator, asTimePasses } = await assigned("sqlite", undefined, { feedback: [] });
  await inbox.sync();
  simulator.fail("lost-response", { only: "mutation", times: 4 });
  let failed = false;
  inbox.reply(1, "On it.").catch(() => (failed = true));
  await asTimePasses(() => failed).toBe(true);
  await inbox.reply(1, "Done.");
  await inbox.reply(1, "On it.");
  const [first, second, ...others] = simulator.comments;
  expect([first.body, second.parent, others]).toEqual(["On it.", first, []]);
});

test("a mention that an edit adds wakes the consumer once, with the new text", async () => {
  const coder = recorder();
  const { inbox, simulator } = await (await newStage("sqlite")).openLinear({
    consumers: { coder: { wake: coder.handler } },
  });
  const { comment } = simulator.mention({ body: "It is slow.", mentionVisibleAfterMs: 5000 });
  await inbox.sync();
  comment.comment.body = "It is slow. @agent please profile it";
  simulator.advance(5000);
  await inbox.sync();
  await inbox.sync({ since: "1h" });
  expect(coder.wakes.map(({ records }) => records.map(({ data }) => data.comment.body))).toEqual([
    ["It is slow."],
    [comment.comment.body],
  ]);
});
