import { DAY, HOUR } from "@linear-inbox/core";
import { describe, expect, test } from "vitest";
import { engines, newDatabase } from "../../../test/support/database.js";
import { feed, keysOf } from "../../../test/support/feed.js";
import { newInbox } from "../../../test/support/inbox.js";
import { newSimulator } from "../../../test/support/simulator.js";
import { linear } from "../src/index.js";

describe.each(engines)("an inbox on %s", (engine) => {
  async function holding(keys, options = {}) {
    const database = await newDatabase(engine);
    const source = feed();
    source.add(...keys);
    const inbox = await newInbox(database, { sources: [source], ...options });
    await inbox.sync();
    return { ...database, inbox, consumer: await inbox.consumer() };
  }

  test("reading does not consume, and says how to acknowledge", async () => {
    const { consumer } = await holding(["a", "b", "c"]);
    await consumer.read();
    const page = await consumer.read({ limit: 2, source: "Feed" });
    expect(page).toMatchObject({ unread: 3, ack: { seq: 2, consumer: "inbox", source: "feed" } });
    expect(await consumer.ack(page.ack.seq, page.ack)).toEqual({ unread: 1, unreadCapped: false });
  });

  test("readers that acknowledge as they read never get the same record", async () => {
    const harness = await holding(["a", "b", "c", "d", "e"]);
    const other = await (await newInbox(harness)).consumer();
    const pages = await Promise.all(
      [harness.consumer, other].map((one) => one.read({ ack: true, limit: 2 })),
    );
    expect(keysOf(pages.flatMap(({ records }) => records)).sort()).toEqual(["a", "b", "c", "d"]);
    expect(pages.map(({ unread }) => unread).sort()).toEqual([1, 3]);
  });

  test("a read acknowledges after its function, only what it returned, and nothing on a throw", async () => {
    const source = feed();
    const inbox = await newInbox(await newDatabase(engine), { sources: [source] });
    const consumer = await inbox.consumer();
    const arrive = (key) => {
      source.add(key);
      return inbox.sync();
    };
    await arrive("a");
    await expect(consumer.read({ ack: () => Promise.reject(new Error("broke")) })).rejects.toThrow("broke");
    expect(keysOf((await consumer.read({ ack: () => arrive("b") })).records)).toEqual(["a"]);
    expect(keysOf((await consumer.read()).records)).toEqual(["b"]);
  });

  test("configured consumers exist before the first sync", async () => {
    const { inbox } = await holding(["a"], { consumers: { Agent: {} } });
    expect(await inbox.consumers()).toMatchObject([
      { name: "agent", configured: true, unread: 1 },
      { name: "inbox", configured: false, unread: 1 },
    ]);
  });

  test("a source that another process adds reaches a consumer that it has never heard of", async () => {
    const harness = await holding(["a"]);
    const agent = await harness.inbox.consumer("agent");
    const added = feed("added");
    added.add("first");
    await (await newInbox(harness, { sources: [added] })).sync();
    expect((await agent.read()).records).toMatchObject([{ source: "added", key: "first" }]);
  });

  test("sync applies retention, and a consumer that reads and finds nothing is not idle", async () => {
    const database = await newDatabase(engine);
    const source = feed();
    const inbox = await newInbox(database, {
      sources: [source],
      messageTtlDays: 1,
      consumerCursorTtlDays: 3,
    });
    const [quick, patient] = [await inbox.consumer(), await inbox.consumer("patient")];
    await database.advance(2 * DAY);
    await patient.read();
    source.add("a");
    await inbox.sync();
    await quick.ack(1);
    await database.advance(2 * DAY);
    await inbox.sync();
    expect(await inbox.history()).toHaveLength(1);
    await patient.ack(1);
    await inbox.sync();
    expect(await inbox.history()).toEqual([]);
  });

  test("the scheduler applies retention too", async () => {
    const harness = await holding(["a"]);
    await harness.consumer.ack(1);
    const inbox = await newInbox(harness);
    inbox.start();
    await harness.jump(7 * DAY);
    await harness.advance(HOUR);
    await expect.poll(() => inbox.history()).toEqual([]);
  });

  test("sources that fall due together start eight at a time, and those that hang hold up no other", async () => {
    const database = await newDatabase(engine);
    const sources = Array.from({ length: 10 }, (_, at) => feed(`feed-${at}`));
    for (const source of sources) source.beforeBatch = () => new Promise(() => {});
    const started = () => sources.filter(({ polls }) => polls.length > 0).length;
    (await newInbox(database, { sources })).start();
    await database.advance(99);
    await expect.poll(started).toBe(8);
    await database.advance(101);
    await expect.poll(started).toBe(10);
  });

  test("close ends a sync that is in progress", async () => {
    const source = feed();
    source.beforeBatch = () => new Promise(() => {});
    const inbox = await newInbox(await newDatabase(engine), { sources: [source] });
    const result = inbox.sync();
    await expect.poll(() => source.polls).toHaveLength(1);
    await inbox.close();
    expect((await result).runs).toMatchObject([{ error: { code: "interrupted" } }]);
    await expect(inbox.status()).rejects.toThrow("the inbox is closed");
  });

  test("a mention that comes a poll after its comment replaces it, and a purge brings neither back", async () => {
    const database = await newDatabase(engine);
    const simulator = await newSimulator({ now: database.clock.now });
    const inbox = await newInbox(database, {
      sources: [linear({ apiKey: simulator.apiKey, apiUrl: simulator.url })],
    });
    const consumer = await inbox.consumer();
    await inbox.sync();
    simulator.mention({ mentionVisibleAfterMs: 1000 });
    await inbox.sync();
    expect((await consumer.read({ ack: true })).records).toMatchObject([{ seq: 1, event: "commented" }]);
    await database.advance(1000);
    await inbox.sync();
    expect(await inbox.history()).toMatchObject([{ seq: 2, supersedes: 1, event: "mentioned" }]);
    expect(await inbox.purge()).toEqual({ removed: 1 });
    expect((await inbox.sync({ since: "1d" })).runs).toMatchObject([{ outcome: "ok", stored: 0 }]);
  });

  test("wrong arguments are usage errors with a fix, and change nothing", async () => {
    const { inbox, consumer } = await holding(["a"], { consumers: { agent: {} } });
    const calls = [
      () => consumer.read({ limit: 0 }),
      () => consumer.read({ limit: 1001 }),
      () => consumer.read({ source: "nope", ack: true }),
      () => consumer.ack(-1),
      () => consumer.ack(0.5),
      () => consumer.ack(1, { source: "nope" }),
      () => consumer.seek("middle"),
      () => consumer.records({ source: "nope" }).next(),
      () => inbox.consumer("two words"),
      () => inbox.consumer("nobody", { create: false }),
      () => inbox.consumer("new", { from: "middle" }),
      () => inbox.removeConsumer("inbox"),
      () => inbox.removeConsumer("agent"),
      () => inbox.history({ event: "poked" }),
      () => inbox.purge({ source: "nope" }),
      () => inbox.sync({ source: "nope" }),
      () => inbox.sync({ since: "91d" }),
      () => inbox.sync({ since: "3" }),
    ];
    for (const call of calls) {
      await expect(call(), String(call)).rejects.toMatchObject({ code: "usage", fix: expect.any(String) });
    }
    expect(await inbox.consumers()).toMatchObject([{ unread: 1 }, { unread: 1 }]);
  });

  test.each([
    [{ source: [] }, "source: is not an option"],
    [{ sources: [{ name: "a" }] }, "no poll function"],
    [{ sources: [{ poll() {} }] }, "has no name"],
    [{ sources: [feed("a"), feed("a")] }, 'two are named "a"'],
    [{ sources: [feed("a", { schedule: "often" })] }, "schedule: "],
    [{ messageTtlDays: -1 }, "messageTtlDays: "],
    [{ shutdownGrace: "soon" }, "shutdownGrace: "],
  ])("wrong options are refused at once (%#)", async (options, named) => {
    await expect(newInbox(await newDatabase(engine), options)).rejects.toMatchObject({
      code: "config",
      message: expect.stringContaining(named),
    });
  });
});
