import { SECOND } from "@linear-inbox/core";
import { describe, expect, test } from "vitest";
import { engines, newDatabase } from "../../../test/support/database.js";
import { feed, keysOf } from "../../../test/support/feed.js";
import { newInbox } from "../../../test/support/inbox.js";

describe.each(engines)("records() on %s", (engine) => {
  async function holding(keys, options = {}) {
    const database = await newDatabase(engine);
    const source = feed();
    const inbox = await newInbox(database, { sources: [source], ...options });
    source.add(...keys);
    await inbox.sync();
    const consumer = await inbox.consumer();
    const unread = async () => keysOf((await consumer.read()).records);
    return { ...database, source, inbox, consumer, unread };
  }

  const keyOf = async (next) => (await next).value?.key;

  test("acknowledges a record once the body has finished with it", async () => {
    const { consumer, unread } = await holding(["a", "b", "c"]);
    const stopping = new AbortController();
    const seen = [];
    for await (const { key } of consumer.records({ signal: stopping.signal })) {
      seen.push(await unread());
      if (key === "b") stopping.abort();
    }
    expect(seen).toEqual([
      ["a", "b", "c"],
      ["b", "c"],
    ]);
    expect(await unread()).toEqual(["c"]);
  });

  test("a throw in the body leaves that record unread, and the next loop starts with it", async () => {
    const { consumer, unread } = await holding(["a", "b", "c"]);
    const work = async () => {
      for await (const { key } of consumer.records()) if (key === "b") throw new Error("broke");
    };
    await expect(work()).rejects.toThrow("broke");
    expect(await unread()).toEqual(["b", "c"]);
    expect(await keyOf(consumer.records().next())).toBe("b");
  });

  test("a waiting loop gets a new record without the clock moving", async () => {
    const { consumer, source, inbox, clock } = await holding([]);
    const next = consumer.records().next();
    await expect.poll(clock.pending).toContain(SECOND);
    source.add("a");
    await inbox.sync();
    expect(await keyOf(next)).toBe("a");
  });

  test("a second loop waits its turn for as long as the first is at work", async () => {
    const harness = await holding(["a", "b"]);
    const first = harness.consumer.records();
    expect(await keyOf(first.next())).toBe("a");
    const other = await newInbox(harness);
    const next = (await other.consumer()).records().next();
    for (let second = 0; second < 20; second++) {
      await expect.poll(harness.clock.pending, { interval: 2 }).toHaveLength(3);
      await harness.advance(SECOND);
    }
    expect(await other.consumers()).toMatchObject([{ attached: true, unread: 2 }]);
    expect(await keyOf(first.next())).toBe("b");
    await first.return();
    expect(await keyOf(next)).toBe("b");
  });

  test("a loop that froze past its lease is taken over, and acknowledges nothing when it thaws", async () => {
    const harness = await holding(["a", "b"]);
    const frozen = harness.consumer.records();
    await frozen.next();
    await harness.jump(16 * SECOND);
    const other = await (await newInbox(harness)).consumer();
    expect(await keyOf(other.records().next())).toBe("a");
    const thawed = frozen.next();
    await expect.poll(harness.clock.pending).toContain(SECOND);
    expect(await harness.unread()).toEqual(["a", "b"]);
    await harness.inbox.close();
    expect((await thawed).done).toBe(true);
  });

  test("a seek is not undone by a loop that is running", async () => {
    const { consumer } = await holding(["a", "b", "c"]);
    const loop = consumer.records();
    await loop.next();
    await loop.next();
    await consumer.seek("earliest");
    expect(await keyOf(loop.next())).toBe("a");
  });

  test("a loop on one source acknowledges no other", async () => {
    const database = await newDatabase(engine);
    const [one, two] = [feed("one"), feed("two")];
    const inbox = await newInbox(database, { sources: [one, two] });
    one.add("a");
    await inbox.sync();
    two.add("b", "c");
    await inbox.sync();
    const consumer = await inbox.consumer();
    for await (const { key } of consumer.records({ source: "two" })) if (key === "c") break;
    expect(keysOf((await consumer.read()).records)).toEqual(["a", "c"]);
  });

  test("close lets a body finish, and its record is acknowledged", async () => {
    const harness = await holding(["a", "b"], { shutdownGrace: "10s" });
    const loop = harness.consumer.records();
    await loop.next();
    const closing = harness.inbox.close();
    await harness.advance(9 * SECOND);
    expect((await loop.next()).done).toBe(true);
    await closing;
    expect(await (await newInbox(harness)).consumers()).toMatchObject([{ unread: 1, attached: false }]);
  });

  test("close gives up on a body after the grace, and its record stays unread", async () => {
    const harness = await holding(["a", "b"], { shutdownGrace: "10s" });
    const loop = harness.consumer.records();
    await loop.next();
    await Promise.all([harness.inbox.close(), harness.advance(10 * SECOND)]);
    expect((await loop.next()).done).toBe(true);
    expect(await (await newInbox(harness)).consumers()).toMatchObject([{ unread: 2, attached: false }]);
    expect(harness.clock.pending()).toEqual([]);
  });
});
