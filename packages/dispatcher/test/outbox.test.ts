import { DAY, HOUR, InboxError, MINUTE } from "@linear-inbox/core";
import { queueWrites, requeueRefused } from "@linear-inbox/queue";
import { linear } from "@linear-inbox/source-linear";
import { openStore } from "@linear-inbox/store";
import { describe, expect, onTestFinished, test } from "vitest";
import { engines } from "../../../test/support/database.js";
import { newSimulator } from "../../../test/support/simulator.js";
import { newStage, onIssue, recorder, statusOf } from "../../../test/support/wake-stage.js";

const FOREVER = { times: Number.POSITIVE_INFINITY };

async function agent(engine, feedback, { quota } = {}) {
  const stage = await newStage(engine);
  const simulator = await newSimulator({ now: stage.clock.now, quota });
  const coder = recorder(() => ({ reply: "Done." }));
  const wake = { handler: coder.handler, per: "issue", coalesce: 0, context: false, feedback };
  async function open(source = {}) {
    const sources = [linear({ apiKey: simulator.apiKey, apiUrl: simulator.url, ...source })];
    return stage.open({ sources, consumers: { coder: { wake } } });
  }
  const inbox = await open();
  await inbox.sync();
  const own = () => simulator.comments.filter(({ user }) => user === simulator.viewer);
  return {
    ...stage,
    simulator,
    coder,
    inbox,
    reopen: (source) => inbox.close().then(() => open(source)),
    own,
    posted: () => own().map(({ body }) => body),
    assign: (count) => Array.from({ length: count }, () => simulator.assign({ issue: simulator.addIssue() })),
    writeRequests: () => simulator.requests.filter(({ query }) => /^mutation|WriteTargets/.test(query)),
    async write(change) {
      const store = await openStore(stage.location, stage.clock);
      onTestFinished(() => store.close());
      return store.write(change);
    },
  };
}

const warnings = async (inbox) => (await statusOf(inbox, "coder")).findings.map(({ message }) => message);

describe.each(engines)("on %s", (engine) => {
  test("a backlog of reactions goes 25 to a request, after the answers, and delays no poll", async () => {
    const { inbox, simulator, assign, writeRequests, write, reopen } = await agent(engine, ["seen"]);
    assign(100);
    await inbox.sync({ wake: false });
    const { scope } = (await inbox.history({ limit: 1 }))[0];
    const queue = `issue/linear/${scope.issue.id}`;
    const about = { source: "linear", seq: 100, consumer: "coder", queue };
    await write((tx) =>
      queueWrites(tx, [
        { ...about, kind: "start", key: "start", retry_at: tx.now + MINUTE },
        { ...about, kind: "reply", key: "reply", text: "Done." },
      ]),
    );
    const again = await reopen({ schedule: "adaptive", quotaShare: 0.01 });
    again.start({ wake: false });
    await expect.poll(() => simulator.reactions).toHaveLength(100);
    expect(writeRequests().map(({ operationName }) => operationName)).toEqual([
      "Reply",
      ...Array(4).fill("React"),
    ]);
    const { nextRunAt } = (await again.status()).sources[0];
    expect(Date.parse(nextRunAt ?? 0) - again.clock.now()).toBeLessThanOrEqual(8000);
  });

  test("a burst on one issue gets one reaction, on its newest comment", async () => {
    const { inbox, simulator } = await agent(engine, ["seen"]);
    const issue = simulator.addIssue();
    const comments = [1, 2, 3].map(() => simulator.advance(1) ?? simulator.comment({ issue }).comment);
    await inbox.sync();
    await inbox.sync();
    expect(simulator.reactions).toMatchObject([{ comment: { id: comments[2].id } }]);
  });

  test("with little quota left, sync sends the answers and leaves the rest, and with less it only polls", async () => {
    const quota = { requests: 100 };
    const { inbox, simulator, assign, posted, jump } = await agent(engine, ["seen", "reply"], { quota });
    async function leave(left) {
      const request = {
        method: "POST",
        headers: { authorization: simulator.apiKey },
        body: '{"query":"{viewer{id}}"}',
      };
      while (
        Number((await fetch(simulator.url, request)).headers.get("x-ratelimit-requests-remaining")) > left
      );
    }
    assign(1);
    await leave(28);
    await inbox.sync();
    expect([posted(), simulator.reactions]).toEqual([["Done."], []]);
    await expect(inbox.context(1)).rejects.toMatchObject({
      code: "rate-limited",
      fix: expect.stringMatching(/^Try again in/),
    });
    assign(1);
    await leave(18);
    expect(await inbox.sync()).toMatchObject({ runs: [{ stored: 1 }] });
    expect(posted()).toHaveLength(1);
    await jump(15 * MINUTE);
    await inbox.sync();
    expect([posted().length, simulator.reactions.length]).toEqual([2, 2]);
  });

  test("an answer that failed does not wait for a clock that is set back", async () => {
    const { inbox, simulator, assign, posted, jump, asTimePasses, reopen } = await agent(engine, ["reply"]);
    assign(1);
    simulator.fail("quota-spent", { only: "mutation", ...FOREVER });
    await inbox.sync();
    simulator.recover();
    await jump(-HOUR);
    (await reopen()).start();
    await asTimePasses(posted).toEqual(["Done."]);
  });

  test("answers that lacked a scope outlast retention, keep their warning, and go with a new key", async () => {
    const { inbox, simulator, coder, assign, posted, jump, reopen } = await agent(engine, ["reply"]);
    assign(2);
    simulator.setScopes(simulator.apiKey, ["read"]);
    await inbox.sync();
    await jump(20 * DAY);
    await inbox.sync();
    expect(await warnings(inbox)).toEqual([expect.stringMatching(/reply .* with 1 more, was refused/)]);
    const mended = await reopen({ apiKey: simulator.addKey(simulator.viewer) });
    await mended.sync();
    expect([posted(), coder.wakes.length, await warnings(mended)]).toEqual([["Done.", "Done."], 2, []]);
  });

  test.each(["an hour has passed", "a later answer is sent", "they are asked for again"])(
    "answers that lacked a scope which the same key has now go when %s",
    async (when) => {
      const { inbox, simulator, assign, posted, jump, write } = await agent(engine, ["reply"]);
      assign(1);
      simulator.setScopes(simulator.apiKey, ["read"]);
      const [{ id }] = (await inbox.sync()).wakes;
      simulator.setScopes(simulator.apiKey, ["read", "write"]);
      await inbox.sync();
      expect(posted()).toEqual([]);
      if (when.includes("hour")) await jump(HOUR);
      else if (when.includes("later")) assign(1);
      else expect(await write((tx) => requeueRefused(tx, { consumer: "coder" }))).toEqual([id]);
      await inbox.sync();
      expect(posted()).toHaveLength(when.includes("later") ? 2 : 1);
    },
  );

  test("an answer outlasts a key that is revoked for three days", async () => {
    const { inbox, simulator, assign, posted, jump } = await agent(engine, ["reply"]);
    assign(1);
    await inbox.sync({ wake: false });
    simulator.fail("wrong-key", FOREVER);
    for (let turn = 0; turn < 14; turn++) await inbox.sync().then(() => jump(5 * HOUR));
    expect(await warnings(inbox)).toEqual([expect.stringContaining("the reply for record 1")]);
    simulator.recover();
    await inbox.sync();
    expect(posted()).toEqual(["Done."]);
  });

  test("a reply that is sent again across renames is posted once, and another user's same reply is posted too", async () => {
    const { inbox, simulator, posted, reopen, open } = await agent(engine, []);
    const peer = simulator.addUser();
    const sources = [linear({ name: "peer", apiKey: simulator.addKey(peer), apiUrl: simulator.url })];
    const other = await open({ sources });
    await other.sync();
    const { comment } = simulator.comment();
    simulator.notify({ type: "issueNewComment", comment, to: peer });
    await inbox.sync();
    await other.sync();
    await inbox.reply(1, "On it.");
    let name = "linear";
    for (const next of ["second", "third"]) {
      const renamed = await reopen({ name: next });
      await renamed.renameSource(name, next);
      expect(await renamed.reply(1, "On it.")).toMatchObject({ created: false });
      await renamed.close();
      name = next;
    }
    expect(posted()).toEqual(["On it."]);
    expect(await other.reply(2, "On it.")).toMatchObject({ created: true });
  });

  test.each([
    ["a link to the first", false],
    ["the full text, if the first has no URL", true],
  ])("a wake's second thread gets %s", async (_, isLost) => {
    const { inbox, simulator, own, write, asTimePasses } = await agent(engine, []);
    const issue = simulator.addIssue();
    const roots = [1, 2].map(() => simulator.advance(1) ?? simulator.comment({ issue }).comment);
    await inbox.sync();
    const reply = {
      kind: "reply",
      source: "linear",
      consumer: "coder",
      wake: "w",
      queue: "q",
      text: "Done.",
    };
    await write((tx) =>
      queueWrites(tx, [
        { ...reply, key: "reply/w", seq: 2 },
        { ...reply, key: "reply/w/1", seq: 1 },
      ]),
    );
    if (isLost) simulator.fail("lost-response", { only: "mutation" });
    const syncing = inbox.sync();
    await asTimePasses(own).toHaveLength(2);
    await syncing;
    expect(own().map(({ parentId, body }) => [parentId, body])).toEqual([
      [roots[1].id, "Done."],
      [roots[0].id, isLost ? "Done." : `The answer is in another thread: ${own()[0].url}`],
    ]);
  });

  test("a write that a shutdown cuts short goes at once at the next start", async () => {
    const { inbox, simulator, assign, posted, writeRequests, reopen } = await agent(engine, ["reply"]);
    assign(1);
    simulator.fail("hang", { only: "mutation" });
    inbox.start();
    await expect.poll(writeRequests).toHaveLength(1);
    (await reopen()).start();
    await expect.poll(posted).toEqual(["Done."]);
  });
});

test("after a burst of rounds, single writes gather", async () => {
  const { inbox, simulator, assign, writeRequests, asTimePasses } = await agent("sqlite", ["seen"]);
  inbox.start({ wake: false });
  await expect.poll(async () => (await inbox.status()).sources[0].nextRunAt).toBeDefined();
  for (let count = 1; count <= 15; count++) {
    assign(1);
    await inbox.sync({ wake: false, force: true });
    await expect.poll(() => simulator.reactions, { interval: 2 }).toHaveLength(Math.min(count, 10));
  }
  await asTimePasses(() => simulator.reactions).toHaveLength(15);
  expect(writeRequests()).toHaveLength(11);
});

test("an own source gets one write at a time, and its answers pass reactions that keep failing", async () => {
  const { open, source } = await newStage("sqlite");
  const calls = [];
  let running = 0;
  Object.assign(source, {
    react: () => Promise.reject(new InboxError("network", "down")),
    reply: ({ key }) => ({
      key: `reply to ${key}`,
      async send() {
        calls.push([key, ++running]);
        await new Promise((resolve) => setImmediate(resolve));
        running--;
        return { id: key, created: true };
      },
    }),
  });
  const wake = {
    handler: () => ({ reply: "Done." }),
    per: "issue",
    coalesce: 0,
    feedback: ["seen", "reply"],
  };
  const inbox = await open({ consumers: { coder: { wake } } });
  source.add(...["a", "b"].map((key) => ({ ...onIssue(key, `ENG-${key}`), event: "assigned" })));
  await inbox.sync();
  expect(calls.sort()).toEqual([
    ["a", 1],
    ["b", 1],
  ]);
});
