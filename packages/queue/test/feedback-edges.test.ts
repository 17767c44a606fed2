import { createServer } from "node:http";
import { HOUR, MINUTE } from "@linear-inbox/core";
import { expect, onTestFinished, test } from "vitest";
import { away, crash, newStage, recorder, statusOf } from "../../../test/support/wake-stage.js";

async function agent(answer, wake, source) {
  const stage = await newStage("sqlite");
  const coder = recorder(answer);
  const receiver = wake.exec || wake.http ? {} : { handler: coder.handler };
  const consumers = { coder: { wake: { ...receiver, per: "issue", coalesce: 0, ...wake } } };
  const { inbox, simulator } = await stage.openLinear({ consumers }, source);
  const posted = () =>
    simulator.comments.filter(({ user }) => user === simulator.viewer).map(({ body }) => body);
  return { ...stage, inbox, simulator, coder, posted };
}

test.each([[{ allowActors: ["*@good.test"] }], [{ denyActors: ["*@bad.test"] }]])(
  "with %j, a reply does not bring in the comment of a filtered author",
  async (filters) => {
    const { inbox, simulator, coder } = await agent(() => {}, {}, filters);
    const member = simulator.addUser({ name: "Member", email: "member@good.test" });
    const roots = [
      [simulator.addUser({ name: "Outsider", email: "outsider@bad.test" }), "By the outsider"],
      [member, "By the member"],
      [simulator.viewer, "By the agent"],
    ];
    const issue = simulator.addIssue();
    for (const [actor, body] of roots) {
      const parent = simulator.comment({ issue, actor, body }).comment;
      simulator.comment({ issue, actor: member, parent, body: "See above" });
    }
    await inbox.sync();
    const replies = await inbox.history({ event: "replied" });
    expect(replies.map(({ data }) => data.parentComment.body).sort()).toEqual([
      "By the agent",
      "By the member",
      undefined,
    ]);
    expect(JSON.stringify([coder.wakes, replies])).not.toContain("By the outsider");
    expect(coder.wakes[0].prompt).toContain("[left out because of its author]");
  },
);

test("a reply on request holds neither the key nor a signed link", async () => {
  const { inbox, simulator, posted } = await agent(() => {}, {});
  const link = simulator.addUpload();
  simulator.assign({ issue: simulator.addIssue({ description: link }) });
  await inbox.sync();
  const { description } = (await inbox.context(1)).issue;
  expect(simulator.canOpen(description)).toBe(true);
  await inbox.reply(1, `${description} and ${simulator.apiKey}`);
  expect(posted()).toEqual(["[secret] and [secret]"]);
});

test("an answer that Linear refuses can be read in full", async () => {
  const reply = "A long answer. ".repeat(1000).trim();
  const { inbox, simulator } = await agent(() => ({ reply }), { feedback: ["reply"] });
  simulator.assign();
  simulator.setScopes(simulator.apiKey, ["read"]);
  const { wakes } = await inbox.sync();
  expect((await inbox.describeWake(wakes[0].id)).unsentReply).toBe(reply);
});

test("a stop cancels a move that Linear has not taken yet", async () => {
  const untilStopped = (_, signal) => new Promise((resolve) => signal.addEventListener("abort", resolve));
  const { inbox, simulator, posted, asTimePasses, jump } = await agent(untilStopped, {
    feedback: ["start", "failure"],
  });
  const issue = simulator.addIssue();
  simulator.assign({ issue });
  simulator.fail("quota-spent", { only: "mutation", times: Number.POSITIVE_INFINITY });
  const syncing = inbox.sync();
  await asTimePasses(async () => (await statusOf(inbox, "coder")).failedWrites).toMatchObject([
    { kind: "start" },
  ]);
  simulator.unassign({ issue });
  await inbox.sync({ wake: false, force: true });
  await syncing;
  simulator.recover();
  await jump(20 * MINUTE);
  await inbox.sync();
  expect(posted()).toEqual([expect.stringContaining("stopped")]);
  expect(simulator.stateChanges).toEqual([]);
});

test("an issue is not moved while its context is awaited", async () => {
  const { inbox, simulator, coder, asTimePasses } = await agent(away, { feedback: ["start"] });
  simulator.assign();
  simulator.fail("hang", { only: "IssueContext" });
  const syncing = inbox.sync();
  await asTimePasses(() => coder.wakes).toHaveLength(1);
  await syncing;
  expect(simulator.stateChanges).toEqual([]);
});

test("a record that falls back is offered while a write hangs", async () => {
  const { openLinear, jump, advance, asTimePasses } = await newStage("sqlite");
  const main = recorder();
  const wake = (handler) => ({ wake: { handler, coalesce: 0, feedback: ["seen"] } });
  const { inbox, simulator } = await openLinear({
    consumers: { main: wake(main.handler), lead: wake(away) },
    routes: { default: "main", projects: { Tax: "lead" }, fallbackAfter: "1s" },
  });
  const issue = simulator.addIssue({ project: simulator.addProject({ name: "Tax" }) });
  simulator.assign({ issue });
  await inbox.sync();
  await jump(HOUR);
  simulator.comment({ issue });
  simulator.fail("hang", { only: "mutation" });
  const syncing = inbox.sync();
  await expect.poll(() => main.wakes, { timeout: 10_000 }).toHaveLength(1);
  await advance(MINUTE);
  let hasEnded = false;
  void syncing.then(() => (hasEnded = true));
  await asTimePasses(() => hasEnded).toBe(true);
});

test("an HTTP answer that breaks off is said to have", async () => {
  const server = createServer((request, response) =>
    request.resume().on("end", () => {
      response.writeHead(200, { "content-length": 100 }).write('{"reply":"Do', () => response.socket.end());
    }),
  );
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => server.close());
  const http = { url: `http://127.0.0.1:${server.address().port}`, secret: "whsec_c2VjcmV0" };
  const { inbox, simulator, posted } = await agent(undefined, { http, feedback: ["reply"] });
  simulator.assign();
  expect((await inbox.sync()).wakes).toMatchObject([{ state: "consumed" }]);
  expect(posted()).toEqual(["[The receiver's answer broke off, and could not be read.]"]);
});

test("a command's answer that is cut by the limit on output starts with a note and a whole word", async () => {
  const exec = [process.execPath, "-e", 'process.stdout.write("\\x1b[1mword\\x1b[0m ".repeat(7000))'];
  const { inbox, simulator, posted } = await agent(undefined, { exec, feedback: ["reply"] });
  simulator.assign();
  await inbox.sync();
  expect(posted()).toEqual([expect.stringMatching(/^\[The output was too long.*\]\n\n(word )+word$/)]);
});

test("a retry that is acknowledged while its context is awaited does not start", async () => {
  const { inbox, simulator, coder, asTimePasses } = await agent(crash, {});
  simulator.assign();
  const [{ id }] = (await inbox.sync()).wakes;
  await inbox.retryWake(id);
  simulator.fail("hang", { only: "IssueContext" });
  let result;
  inbox.sync().then((synced) => (result = synced));
  await expect.poll(() => inbox.wakes()).toMatchObject([{ state: "offered", attempt: 2 }]);
  await inbox.ackWake(id);
  await asTimePasses(() => result?.wakes).toMatchObject([{ state: "consumed" }]);
  expect(coder.wakes).toHaveLength(1);
});
