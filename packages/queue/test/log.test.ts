import { DAY } from "@linear-inbox/core";
import { applyRetention, purge } from "@linear-inbox/queue";
import { append, history } from "@linear-inbox/store";
import { describe, expect, test } from "vitest";
import { engines } from "../../../test/support/database.js";
import { draft, keysOf } from "../../../test/support/feed.js";
import { connect, newStore, numbered } from "./harness.js";

const mention = (key) => draft(key, { event: "mentioned" });

describe.each(engines)("the log on %s", (engine) => {
  test("seq rises across sources, and a key is stored once in each source", async () => {
    const { put, all } = await newStore(engine);
    await put("a", "x", "y", "x");
    await put("b", "x");
    expect(keysOf(await put("a", "y", "z"))).toEqual(["z"]);
    const stored = (await all()).map(({ seq, source, key }) => `${seq} ${source} ${key}`);
    expect(stored).toEqual(["1 a x", "2 a y", "3 b x", "4 a z"]);
  });

  test("keys and text come back as they were, whatever they hold", async () => {
    const { put, all } = await newStore(engine);
    const odd = ["nul\0", "half\ud83d", "half\ud83e", "quote\"'", "\\u0000", "é😀", "CASE", "case"];
    const drafts = odd.map((text) =>
      draft(text, { content: text, scope: { issue: { id: text, identifier: text } } }),
    );
    await put("a", ...drafts);
    expect(await put("a", ...drafts)).toEqual([]);
    expect(await all()).toMatchObject(drafts);
  });

  test("a throw undoes the whole transaction", async () => {
    const { store, put, read } = await newStore(engine);
    const failing = store.write(async (tx) => {
      await append(tx, { source: { name: "a" }, drafts: [draft("x")], origin: "test" });
      throw new Error("halfway");
    });
    await expect(failing).rejects.toThrow("halfway");
    expect(await read()).toMatchObject({ keys: [], unread: 0 });
    expect(await put("a", "x")).toHaveLength(1);
  });

  test("writers on two connections never share a seq", async () => {
    const harness = await newStore(engine);
    const stores = [harness.store, await connect(harness)];
    await Promise.all(
      numbered(20).map((key, at) =>
        stores[at % 2].write((tx) =>
          append(tx, { source: { name: "a" }, drafts: [draft(key), draft("shared")], origin: "test" }),
        ),
      ),
    );
    expect((await harness.all()).map(({ seq }) => seq)).toEqual(numbered(21).map((_, at) => at + 1));
  });

  test("history is newest first, and filters and pages", async () => {
    const { store, put } = await newStore(engine);
    await put("a", "one", mention("two"));
    await put("b", "three", "four");
    const browse = async (query) => keysOf(await store.read((tx) => history(tx, { limit: 50, ...query })));
    expect(await browse({ limit: 2 })).toEqual(["four", "three"]);
    expect(await browse({ before: 3 })).toEqual(["two", "one"]);
    expect(await browse({ source: "b" })).toEqual(["four", "three"]);
    expect(await browse({ event: "mentioned" })).toEqual(["two"]);
  });

  test("a replacement stands at a new seq, and is unread once for those behind and ahead of the old", async () => {
    const { put, read, ack, addConsumer } = await newStore(engine);
    await addConsumer("ahead");
    await put("a", "x", "y");
    await ack(2, "ahead");
    await put("a", mention("x"));
    expect(await read()).toMatchObject({ keys: ["y", "x"], unread: 2 });
    expect(await read("ahead")).toMatchObject({
      records: [{ seq: 3, supersedes: 1, event: "mentioned" }],
      unread: 1,
    });
  });

  test("acknowledging the old seq leaves its replacement unread", async () => {
    const { put, read, ack } = await newStore(engine);
    await put("a", "x");
    await put("a", mention("x"));
    await ack(1);
    expect(await read()).toMatchObject({ records: [{ seq: 2 }], unread: 1 });
  });

  test("a pair in one batch is one record that supersedes nothing", async () => {
    const { put, all } = await newStore(engine);
    await put("a", "x", mention("x"));
    expect(await all()).toEqual([{ seq: 1, source: "a", ...mention("x") }]);
  });

  test("an amendment keeps the seq and tells no one", async () => {
    const { put, read, ack, all } = await newStore(engine);
    await put("a", "x");
    await ack(1);
    await put("a", draft("x", { event: "replied", data: { more: true } }));
    expect(await all()).toMatchObject([{ seq: 1, event: "commented", data: { more: true } }]);
    expect(await read()).toMatchObject({ keys: [], unread: 0 });
  });

  test("purge hides no later record and reuses no seq", async () => {
    const { store, put, read, ack } = await newStore(engine);
    await put("a", "x", "y");
    await ack(1);
    expect(await purge(store, undefined)).toBe(2);
    expect(await read()).toMatchObject({ keys: [], unread: 0, missed: 1 });
    await put("a", "z");
    expect(await read()).toMatchObject({ records: [{ seq: 3, key: "z" }], unread: 1 });
  });

  test("purge takes any number of records, of the one source named", async () => {
    const { store, put, read } = await newStore(engine);
    await put("b", "kept");
    await put("a", ...numbered(2000));
    expect(await purge(store, "a")).toBe(2000);
    expect(await read()).toMatchObject({ keys: ["kept"], unread: 1, missed: 2000 });
  });

  test("a purged key is not stored again for 90 days", async () => {
    const { store, put, advance } = await newStore(engine);
    const tidy = () => applyRetention(store, { recordTtlMs: DAY, consumerTtlMs: DAY, configured: [] });
    await put("a", "x");
    await purge(store, undefined);
    await advance(90 * DAY);
    await tidy();
    expect(await put("a", "x", mention("x"))).toEqual([]);
    await advance(DAY);
    await tidy();
    expect(await put("a", "x")).toHaveLength(1);
  });
});
