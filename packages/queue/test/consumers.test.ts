import { DAY } from "@linear-inbox/core";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { engines } from "../../../test/support/database.js";
import { draft, keysOf } from "../../../test/support/feed.js";
import { applyRetention } from "../src/index.js";
import { removeConsumer } from "../src/remove-consumer.js";
import { purge } from "../src/retention/purge.js";
import { newStore, numbered } from "./harness.js";

describe.each(engines)("consumers on %s", (engine) => {
  test("a new source's first records reach a consumer that was there before it", async () => {
    const { put, read, ack, addSource, addConsumer } = await newStore(engine);
    await put("a", "old");
    await addConsumer("agent");
    await ack(1);
    await addSource("new");
    await put("new", "first");
    await addSource("new");
    expect(await read("agent")).toMatchObject({ keys: ["first"], unread: 1 });
    expect(await read("inbox")).toMatchObject({ keys: ["first"], unread: 1 });
  });

  test("a later consumer starts at the newest record or the earliest, and adding it again moves nothing", async () => {
    const { put, read, addConsumer } = await newStore(engine);
    await put("a", "old");
    await addConsumer("late");
    await addConsumer("early", "earliest");
    await put("b", "new");
    await addConsumer("late", "earliest");
    expect(await read("late")).toMatchObject({ keys: ["new"], unread: 1 });
    expect(await read("early")).toMatchObject({ keys: ["old", "new"], unread: 2 });
  });

  test("ack covers every source, for one consumer, and never moves backward", async () => {
    const { put, read, ack, addConsumer } = await newStore(engine);
    await addConsumer("other");
    await put("a", "one");
    await put("b", "two");
    await put("a", "three");
    await ack(2);
    await ack(1);
    expect(await read()).toMatchObject({ keys: ["three"], unread: 1 });
    expect(await read("other")).toMatchObject({ keys: ["one", "two", "three"], unread: 3 });
  });

  test("ack on one source leaves the others unread", async () => {
    const { put, read, ack } = await newStore(engine);
    await put("a", "one");
    await put("b", "two");
    await ack(2, "inbox", "b");
    expect(await read()).toMatchObject({ keys: ["one"], unread: 1 });
    expect(await read("inbox", "b")).toMatchObject({ keys: [], unread: 0 });
  });

  test("seek moves either way", async () => {
    const { put, read, seek } = await newStore(engine);
    await put("a", "one", "two", "three");
    await seek(3);
    expect(await read()).toMatchObject({ keys: [], unread: 0 });
    await seek(1);
    expect(await read()).toMatchObject({ keys: ["two", "three"], unread: 2 });
  });

  test.each(["ack", "seek"])(
    "%s past the newest record is refused, as it would hide the next",
    async (move) => {
      const harness = await newStore(engine);
      await harness.put("a", "one");
      await expect(harness[move](2)).rejects.toMatchObject({ code: "usage" });
      await harness.put("a", "two");
      expect((await harness.read()).keys).toEqual(["one", "two"]);
    },
  );

  test("an unknown or removed consumer is an error that says how to add it", async () => {
    const { store, read, ack, addConsumer } = await newStore(engine);
    await addConsumer("gone");
    await removeConsumer(store, "gone");
    const refusal = { code: "usage", fix: expect.stringContaining("consumers add gone") };
    await expect(read("gone")).rejects.toMatchObject(refusal);
    await expect(ack(0, "gone")).rejects.toMatchObject(refusal);
  });

  test("unread is exact up to 10,000 and marked as capped beyond", async () => {
    const { put, read, ack } = await newStore(engine);
    await put("a", ...numbered(10_002));
    expect(await read()).toMatchObject({ unread: 10_000, unreadCapped: true });
    await ack(2);
    expect(await read()).toMatchObject({ unread: 10_000, unreadCapped: false });
    await ack(3);
    expect(await read()).toMatchObject({ unread: 9999, unreadCapped: false });
  });

  test("the stored unread counts stay true through any mix of operations", async () => {
    const source = fc.constantFrom("a", "b");
    const event = fc.tuple(
      fc.constantFrom(...numbered(12)),
      fc.constantFrom("commented", "mentioned", "replied"),
    );
    const step = fc.record({
      kind: fc.constantFrom("put", "put", "put", "ack", "ack", "seek", "purge", "retain"),
      source,
      only: fc.option(source, { nil: undefined }),
      consumer: fc.constantFrom("inbox", "agent"),
      events: fc.array(event, { maxLength: 5 }),
      place: fc.nat(100),
    });
    const property = fc.asyncProperty(fc.array(step, { minLength: 10, maxLength: 30 }), async (steps) => {
      const harness = await newStore(engine);
      const { store } = harness;
      await harness.addConsumer("agent");
      const cursors = { inbox: { a: 0, b: 0 }, agent: { a: 0, b: 0 } };
      for (const { kind, source, only, consumer, events, place } of steps) {
        if (kind === "put") await harness.put(source, ...events.map(([key, event]) => draft(key, { event })));
        else if (kind === "purge") await purge(store, only);
        else if (kind === "retain")
          await applyRetention(store, { recordTtlMs: 0, consumerTtlMs: DAY, configured: [] });
        else {
          const seq = place % ((await store.read(async (tx) => tx.lastSeq)) + 1);
          await harness[kind](seq, consumer, only);
          for (const name of only ? [only] : ["a", "b"]) {
            cursors[consumer][name] = kind === "seek" ? seq : Math.max(seq, cursors[consumer][name]);
          }
        }
        const all = await harness.all();
        for (const [name, cursor] of Object.entries(cursors)) {
          const keys = keysOf(all.filter((record) => record.seq > cursor[record.source]));
          expect(await harness.read(name)).toMatchObject({ keys, unread: keys.length });
        }
      }
      await store.close();
    });
    await fc.assert(property, { seed: 1, numRuns: 20 });
  });
});
