import { SECOND } from "@linear-inbox/core";
import { beginRun, LEASE_MS, RENEW_MS, sourceState } from "@linear-inbox/store";
import { describe, expect, test } from "vitest";
import { engines } from "../../../test/support/database.js";
import { draft, feed, gate, keysOf } from "../../../test/support/feed.js";
import { syncSource } from "../src/index.js";
import { failWith, never, newRunner } from "./harness.js";

describe.each(engines)("a run on %s", (engine) => {
  test("stores each batch with its cursor, and reports progress", async () => {
    const { sync, stored, runs, cursor } = await newRunner(engine);
    const source = feed("feed", { batchSize: 2 });
    source.add("a", "b", "c");
    const progress = [];
    const run = await sync(source, {
      onProgress: ({ stored, total }) => progress.push(`${stored}/${total}`),
    });
    const counts = { outcome: "ok", fetched: 3, stored: 3, dropped: 0 };
    expect(run).toEqual({ source: "feed", ...counts, notices: [], health: "healthy" });
    expect(progress).toEqual(["2/3", "3/3"]);
    expect(keysOf(await stored())).toEqual(["a", "b", "c"]);
    expect(await cursor()).toBe("3");
    expect(await runs()).toMatchObject([counts]);
  });

  test("that fails halfway keeps what it stored, and the next goes on from there", async () => {
    const { sync, stored } = await newRunner(engine);
    const source = feed("feed", { batchSize: 1 });
    source.add("a", "b");
    source.beforeBatch = (_, position) => position === 1 && Promise.reject(new Error("broke"));
    expect(await sync(source)).toMatchObject({
      outcome: "failed",
      stored: 1,
      error: { code: "api", message: "broke" },
    });
    source.beforeBatch = undefined;
    expect(await sync(source, { force: true })).toMatchObject({ outcome: "ok", fetched: 1 });
    expect(keysOf(await stored())).toEqual(["a", "b"]);
  });

  test("moves no cursor when its batch cannot be stored", async () => {
    const { sync, stored, cursor } = await newRunner(engine);
    const source = feed("feed", { merge: failWith(new Error("broke")) });
    source.add("a", "a");
    expect(await sync(source)).toMatchObject({ outcome: "failed", stored: 0 });
    expect(await stored()).toEqual([]);
    expect(await cursor()).toBeUndefined();
  });

  test("is busy while a rival renews its lease, and asks the source nothing", async () => {
    const { sync, connect, advance, clock } = await newRunner(engine);
    const [slow, quick, held] = [feed(), feed(), gate()];
    slow.beforeBatch = () => held.opened;
    const rival = syncSource(await connect(), slow);
    for (let waited = 0; waited < 2 * LEASE_MS; waited += RENEW_MS) {
      await expect.poll(clock.pending).toContain(RENEW_MS);
      await advance(RENEW_MS);
    }
    expect(await sync(quick)).toMatchObject({ outcome: "busy", health: "healthy" });
    expect(quick.polls).toEqual([]);
    held.open();
    await rival;
    expect((await sync(quick)).outcome).toBe("ok");
  });

  test("whose cursor a rival has moved stores nothing and ends busy, which is no failure", async () => {
    const { runner, sync, connect, stored, runs, cursor } = await newRunner(engine);
    const [slow, quick, held] = [feed(), feed(), gate()];
    slow.add("stale");
    slow.beforeBatch = () => held.opened;
    quick.add("a", "b");
    const loser = syncSource(await connect(), slow);
    await expect.poll(() => slow.polls).toHaveLength(1);
    expect(await sync(quick, { force: true })).toMatchObject({ outcome: "ok", stored: 2 });
    held.open();
    expect(await loser).toMatchObject({ outcome: "busy", stored: 0 });
    expect(keysOf(await stored())).toEqual(["a", "b"]);
    expect(await cursor()).toBe("2");
    expect(await runs()).toMatchObject([{ outcome: "busy" }, { outcome: "ok" }]);
    expect(await runner.store.read((tx) => sourceState(tx, "feed"))).toMatchObject({
      failures: 0,
      running: false,
    });
  });

  test("takes over from a dead process once its lease is out, and logs that run as interrupted", async () => {
    const { runner, sync, advance, runs } = await newRunner(engine);
    await runner.store.write((tx) => beginRun(tx, "feed"));
    await advance(14 * SECOND);
    expect((await sync(feed())).outcome).toBe("busy");
    await advance(SECOND);
    expect((await sync(feed())).outcome).toBe("ok");
    expect(await runs()).toMatchObject([
      { outcome: "failed", error: { code: "interrupted" } },
      { outcome: "ok" },
    ]);
  });

  test("is not held up by a lease from before the clock was set back", async () => {
    const { runner, sync, jump } = await newRunner(engine);
    await runner.store.write((tx) => beginRun(tx, "feed"));
    await jump(-3600 * SECOND);
    expect((await sync(feed())).outcome).toBe("ok");
  });

  test("can be stopped though its source ignores the signal, and that starts no backoff", async () => {
    const { sync } = await newRunner(engine);
    const source = feed();
    source.beforeBatch = never;
    const stopping = new AbortController();
    const run = sync(source, { signal: stopping.signal });
    await expect.poll(() => source.polls).toHaveLength(1);
    stopping.abort();
    expect(await run).toMatchObject({ outcome: "failed", error: { code: "interrupted" } });
    expect((await sync(feed())).outcome).toBe("ok");
  });

  test("can be stopped while it waits for a credential that never comes", async () => {
    const { sync } = await newRunner(engine);
    const stopping = new AbortController();
    const source = feed("feed", { credentialId: never });
    const run = sync(source, { signal: stopping.signal });
    stopping.abort();
    expect(await run).toMatchObject({ outcome: "failed", error: { code: "interrupted" } });
  });

  test("goes on to the poll if the credential never comes", async () => {
    const { sync, advance } = await newRunner(engine);
    const run = sync(feed("feed", { credentialId: never }));
    await advance(30 * SECOND);
    expect((await run).outcome).toBe("ok");
  });
});

describe.each(engines)("the guardrail on %s", (engine) => {
  const by = (key, actor, fields = {}) =>
    draft(key, { actor: { id: key, name: key, kind: "user", ...actor }, content: "private text", ...fields });

  test("applies the rules to a user's source, and logs each drop without its text", async () => {
    const { runner, sync, stored, log } = await newRunner(engine);
    const source = feed("feed", { rules: { denyActors: ["spam*"], denyTeams: ["ops"] } });
    source.add(
      by("person"),
      by("bot", { kind: "bot" }),
      by("bot-assigns", { kind: "bot" }, { event: "assigned" }),
      by("denied", { name: "Spammer" }),
      by("team", {}, { scope: { team: { id: "t", key: "OPS", name: "Operations" } } }),
      by("notice", { kind: "system" }, { event: "notice", summary: "Heads up" }),
    );
    expect(await sync(source)).toMatchObject({ fetched: 5, stored: 3, dropped: 3, notices: ["Heads up"] });
    expect(keysOf(await stored())).toEqual(["person", "bot-assigns", "notice"]);
    expect(log).toEqual([
      "info: feed: dropped bot by include_bots: bot",
      "info: feed: dropped denied by deny_actors: spam*",
      "info: feed: dropped team by deny_teams: ops",
    ]);
    const decisions = await runner.store.read((tx) => tx.db.selectFrom("decisions").selectAll().execute());
    expect(keysOf(decisions).sort()).toEqual(["bot", "denied", "team"]);
    expect(JSON.stringify(decisions)).not.toContain("private text");
  });

  test("lets no record choose its own seq, source or route", async () => {
    const { sync, stored } = await newRunner(engine);
    const source = feed();
    source.add({ ...draft("a"), seq: 99, source: "linear", route: "coder" });
    await sync(source);
    expect(await stored()).toEqual([{ seq: 1, source: "feed", ...draft("a") }]);
  });

  test.each([
    ["an empty key", { records: [draft("")], cursor: "1" }, "key"],
    ["an unknown event", { records: [draft("a", { event: "poked" })], cursor: "1" }, "event"],
    ["no actor", { records: [draft("a", { actor: undefined })], cursor: "1" }, "actor"],
    ["a bad time", { records: [draft("a", { createdAt: "soon" })], cursor: "1" }, "createdAt"],
    ["a number as its cursor", { records: [], cursor: 1 }, "bad batch"],
    ["nothing in it", undefined, "bad batch"],
  ])("fails a batch with %s and keeps the cursor", async (_, batch, named) => {
    const { sync, cursor } = await newRunner(engine);
    const run = await sync({
      name: "feed",
      async *poll() {
        yield batch;
      },
    });
    expect(run).toMatchObject({
      outcome: "failed",
      error: { code: "api", message: expect.stringContaining(named) },
    });
    expect(await cursor()).toBeUndefined();
  });

  test("puts a notice in place of an oversized record, so that it blocks no other", async () => {
    const { sync, stored } = await newRunner(engine);
    const source = feed();
    source.add(draft("huge", { content: "x".repeat(10_000_001) }), "small");
    expect((await sync(source)).notices).toEqual([expect.stringContaining("Skipped huge")]);
    expect(keysOf(await stored())).toEqual(["notice:oversized:huge", "small"]);
  });
});
