import { DAY } from "@linear-inbox/core";
import { beginRun, endRun, listRuns } from "@linear-inbox/store";
import { describe, expect, test } from "vitest";
import { engines } from "../../../test/support/database.js";
import { keysOf } from "../../../test/support/feed.js";
import { applyRetention, register } from "../src/index.js";
import { newStore, numbered } from "./harness.js";

const retain = (store, configured = []) =>
  applyRetention(store, { recordTtlMs: 7 * DAY, consumerTtlMs: 30 * DAY, configured });

describe.each(engines)("retention on %s", (engine) => {
  test("removes only what is old and acknowledged by everyone, and keeps its key", async () => {
    const { store, put, ack, all, advance, addConsumer } = await newStore(engine);
    await addConsumer("slow");
    await put("a", "done", "unread by slow");
    await advance(6 * DAY);
    await put("b", "young");
    await ack(3);
    await ack(1, "slow");
    await ack(3, "slow", "b");
    expect(await retain(store)).toBe(0);
    await advance(DAY);
    expect(await retain(store)).toBe(1);
    expect(await put("a", "done")).toEqual([]);
    expect(keysOf(await all())).toEqual(["unread by slow", "young"]);
  });

  test("an idle consumer stops holding records back, and is told how many it missed", async () => {
    const { store, put, ack, read, advance, addConsumer } = await newStore(engine);
    await addConsumer("idle");
    await put("a", "x", "y");
    await advance(29 * DAY);
    await ack(2);
    expect(await retain(store)).toBe(0);
    await advance(2 * DAY);
    expect(await retain(store)).toBe(2);
    await put("a", "z");
    expect(await read("idle")).toMatchObject({ keys: ["z"], unread: 1, missed: 2 });
    await ack(3, "idle");
    expect((await read("idle")).missed).toBe(0);
  });

  test("a configured consumer holds records however long it is idle, also against another config", async () => {
    const { store, put, ack, advance, addConsumer } = await newStore(engine);
    await addConsumer("agent");
    await put("a", "x");
    await advance(365 * DAY);
    await ack(1);
    expect(await retain(store, ["agent"])).toBe(0);
    await register(store, { sources: [], consumers: ["agent"] });
    expect(await retain(store, [])).toBe(0);
  });

  test("nothing unread goes when every consumer is idle", async () => {
    const { store, put, read, advance } = await newStore(engine);
    await put("a", "x");
    await advance(365 * DAY);
    await retain(store);
    expect(await read()).toMatchObject({ keys: ["x"], missed: 0 });
  });

  test("a large backlog goes in one call", async () => {
    const { store, put, ack, advance } = await newStore(engine);
    await put("a", ...numbered(1200));
    await put("b", ...numbered(900));
    await ack(2100);
    await advance(8 * DAY);
    expect(await retain(store)).toBe(2100);
  });

  test("a record that a consumer goes back to while retention is under way stays", async () => {
    const { store, put, ack, all, advance } = await newStore(engine);
    await put("a", ...numbered(250));
    await ack(250);
    await advance(8 * DAY);
    const goBack = () => store.write(({ db }) => db.updateTable("cursors").set({ seq: 220 }).execute());
    expect(await retain({ ...store, letOthersWrite: goBack })).toBe(220);
    expect(await all()).toHaveLength(30);
  });

  test("two at once remove and count each record once, and all keys go after 90 days", async () => {
    const { store, put, ack, advance } = await newStore(engine);
    await put("a", ...numbered(250));
    await ack(250);
    await advance(8 * DAY);
    const [first, second] = await Promise.all([retain(store), retain(store)]);
    expect(first + second).toBe(250);
    await advance(91 * DAY);
    await retain(store);
    expect(await put("a", ...numbered(250))).toHaveLength(250);
  });

  test("the run log is bounded, and idle runs push out no failure", async () => {
    const { store } = await newStore(engine);
    await store.write(async (tx) => {
      for (const outcome of ["failed", ...Array(1010).fill("ok")]) {
        await endRun(tx, await beginRun(tx, "a"), { outcome, fetched: 0 });
      }
    });
    await retain(store);
    const runs = await store.read((tx) => listRuns(tx, "a", 5000));
    expect(runs).toHaveLength(1001);
    expect(runs.at(-1).outcome).toBe("failed");
  });
});
