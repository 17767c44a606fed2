import { DAY, MINUTE } from "@linear-inbox/core";
import { describe, expect, test } from "vitest";
import { engines } from "../../../test/support/database.js";
import { gate, keysOf } from "../../../test/support/feed.js";
import {
  away,
  crash,
  newStage,
  recorder,
  statesOf,
  statusOf,
  unreadKeys,
} from "../../../test/support/wake-stage.js";

describe.each(engines)("on %s", (engine) => {
  test("records within the window go out together", async () => {
    const { open, source, advance } = await newStage(engine);
    const coder = recorder();
    const inbox = await open({ consumers: { coder: { wake: coder.handler } } });
    inbox.start({ poll: false });
    for (const key of ["a", "b"]) {
      source.add(key);
      await inbox.sync({ wake: false });
      await advance(700);
    }
    expect(await inbox.wakes()).toEqual([]);
    await advance(100);
    await expect.poll(coder.keys).toEqual([["a", "b"]]);
  });

  test("a full wake does not wait for the window", async () => {
    const { open, source, asTimePasses } = await newStage(engine);
    const coder = recorder();
    const inbox = await open({ consumers: { coder: { wake: { handler: coder.handler, maxRecords: 2 } } } });
    source.add("a", "b", "c", "d", "e");
    inbox.start();
    await expect.poll(coder.keys).toEqual([
      ["a", "b"],
      ["c", "d"],
    ]);
    await asTimePasses(() => coder.keys()[2]).toEqual(["e"]);
  });

  test("one sync offers wakes of 40 until none is left, though its poll failed", async () => {
    const { open, source } = await newStage(engine);
    const inbox = await open({ consumers: { coder: { wake: () => {} } } });
    source.add(...Array.from({ length: 620 }, (_, at) => `r${at}`));
    await inbox.sync({ wake: false });
    source.beforeBatch = crash;
    const { runs, wakes } = await inbox.sync();
    expect(runs).toMatchObject([{ outcome: "failed" }]);
    expect(wakes.map(({ seqs }) => seqs.length)).toEqual([...Array(15).fill(40), 20]);
    expect(wakes.flatMap(({ seqs }) => seqs)).toEqual(Array.from({ length: 620 }, (_, at) => at + 1));
  });

  test("refused records are offered again after a backoff, with newer ones", async () => {
    const { open, source, asTimePasses } = await newStage(engine);
    const coder = recorder(away);
    const inbox = await open({ consumers: { coder: { wake: { handler: coder.handler, coalesce: 0 } } } });
    source.add("a");
    inbox.start();
    await expect.poll(async () => statesOf(await inbox.wakes())).toEqual(["unavailable"]);
    coder.answer = () => {};
    source.add("b");
    await inbox.sync({ wake: false });
    expect(coder.keys()).toEqual([["a"]]);
    await asTimePasses(coder.keys).toEqual([["a"], ["a", "b"]]);
  });

  test("a receiver that works for 20 minutes under five-minute syncs is started once", async () => {
    const { open, source, work } = await newStage(engine);
    const finish = gate();
    const coder = recorder(() => finish.opened);
    const options = { consumers: { coder: { wake: coder.handler } } };
    const [first, later] = [await open(options), await open(options)];
    source.add("job");
    const syncing = first.sync();
    await expect.poll(coder.keys).toEqual([["job"]]);
    for (const key of ["a", "b", "c", "d"]) {
      await work(5 * MINUTE);
      source.add(key);
      expect(await later.sync()).toMatchObject({ runs: [{ outcome: "ok", stored: 1 }], wakes: [] });
    }
    finish.open();
    expect(statesOf((await syncing).wakes)).toEqual(["consumed", "consumed"]);
    expect(coder.keys()).toEqual([["job"], ["a", "b", "c", "d"]]);
  });

  test("a slow receiver holds up neither polling nor another consumer", async () => {
    const { open, source, asTimePasses } = await newStage(engine);
    const [slow, quick] = [recorder(() => gate().opened), recorder()];
    const consumers = { slow: { wake: slow.handler }, quick: { wake: quick.handler } };
    const inbox = await open({ sources: [{ ...source, schedule: "2s" }], consumers });
    source.add("a");
    inbox.start();
    await asTimePasses(() => [slow.keys(), quick.keys()]).toEqual([[["a"]], [["a"]]]);
    source.add("b");
    await asTimePasses(quick.keys).toEqual([["a"], ["b"]]);
    expect(slow.keys()).toEqual([["a"]]);
  });

  test.for([
    ["finishes", "consumed"],
    ["outlasts", "uncertain"],
  ])("a shutdown waits for a receiver, and one that %s the grace is %s", async ([, state]) => {
    const { open, source, advance } = await newStage(engine);
    const finish = gate();
    const coder = recorder(() => finish.opened);
    const consumers = { coder: { wake: { handler: coder.handler, coalesce: 0 } } };
    const inbox = await open({ consumers, shutdownGrace: "10s" });
    source.add("a");
    inbox.start();
    await expect.poll(coder.keys).toHaveLength(1);
    const stopping = inbox.stop();
    await advance(9000);
    if (state === "consumed") finish.open();
    else await advance(1000);
    await stopping;
    expect(statesOf(await inbox.wakes())).toEqual([state]);
  });

  test.for(["a lost acknowledgement", "a shutdown", "a cancellation"])(
    "after a take, %s leaves the wake uncertain, and the next holds only what is fresh",
    async (mishap) => {
      const { open, source, work, advance } = await newStage(engine);
      const options = { consumers: { coder: { wake: { mcp: true, coalesce: 0, timeout: "18s" } } } };
      const [first, second] = [await open(options), await open(options)];
      source.add("old");
      await first.sync();
      const session = new AbortController();
      const taken = await (await first.consumer("coder")).waitForWake({ signal: session.signal });
      expect(await second.wakes()).toMatchObject([{ id: taken?.id, state: "delivered" }]);

      if (mishap === "a shutdown") await first.close();
      else if (mishap === "a cancellation") session.abort();
      else await work(15_000).then(() => advance(5000));
      await expect.poll(async () => statesOf(await second.wakes())).toEqual(["uncertain"]);

      source.add("fresh");
      await second.sync();
      const next = await (await second.consumer("coder")).waitForWake();
      expect(keysOf(next?.records ?? [])).toEqual(["fresh"]);
      await second.ackWake(taken?.id ?? "");
      expect(statesOf(await second.wakes())).toEqual(["delivered", "consumed"]);
    },
  );

  test("a session that is cancelled while the offer commits gives the wake back", async () => {
    const { open, source } = await newStage(engine);
    const inbox = await open({ consumers: { coder: { wake: { mcp: true, coalesce: 0 } } } });
    source.add("a");
    await inbox.sync();
    const coder = await inbox.consumer("coder");
    const session = new AbortController();
    const waiting = coder.waitForWake({ signal: session.signal });
    session.abort();
    expect(await waiting).toBeUndefined();
    expect(keysOf((await coder.waitForWake())?.records ?? [])).toEqual(["a"]);
  });

  test("an uncertain wake is sent again only when asked, under its id", async () => {
    const { open, source } = await newStage(engine);
    const coder = recorder(crash);
    const inbox = await open({ consumers: { coder: { wake: coder.handler } } });
    source.add("a");
    const id = (await inbox.sync()).wakes[0]?.id ?? "";
    coder.answer = () => {};
    source.add("b");
    await inbox.sync();
    expect(await inbox.retryWake(id)).toMatchObject({ retrying: true });
    expect((await inbox.sync()).wakes).toMatchObject([{ id, attempt: 2, state: "consumed" }]);
    expect(coder.keys()).toEqual([["a"], ["b"], ["a"]]);
    expect(coder.wakes[2]?.prompt).toContain("attempt 2");
    await expect(inbox.retryWake(id)).rejects.toMatchObject({ code: "usage" });
  });

  test("onUncertain: retry repeats the same wake up to maxAttempts", async () => {
    const { open, source } = await newStage(engine);
    const coder = recorder(crash);
    const inbox = await open({
      consumers: { coder: { wake: { handler: coder.handler, onUncertain: "retry" } } },
    });
    source.add("a");
    await inbox.sync();
    await inbox.sync();
    const [wake, ...others] = await inbox.wakes();
    expect(others).toEqual([]);
    expect(wake).toMatchObject({ state: "uncertain", attempt: 3, retrying: false });
    expect(coder.wakes).toMatchObject([1, 2, 3].map((attempt) => ({ id: wake?.id, attempt })));
  });

  test("in each, a record whose handler always throws blocks no other", async () => {
    const { open, source, asTimePasses } = await newStage(engine);
    const inbox = await open();
    const agent = await inbox.consumer("agent");
    source.add("a", "bad", "c");
    await inbox.sync();
    const calls: string[] = [];
    const stop = new AbortController();
    const loop = agent.each(
      ({ key }, { attempt }) => calls.push(`${key} ${attempt}`) && key === "bad" && crash(),
      { signal: stop.signal },
    );
    await expect.poll(() => calls).toEqual(["a 1", "bad 1", "c 1"]);
    await asTimePasses(() => inbox.wakes({ state: "uncertain" })).toMatchObject([
      { seqs: [2], attempt: 3, retrying: false, error: "the handler broke" },
    ]);
    stop.abort();
    await loop;
    expect(calls.slice(3)).toEqual(["bad 2", "bad 3"]);
    expect(await statusOf(inbox, "agent")).toMatchObject({ unread: 0, uncertain: 1, attached: false });
  });

  test("code cannot attach to a consumer that the config calls", async () => {
    const inbox = await (await newStage(engine)).open({ consumers: { coder: { wake: () => {} } } });
    const coder = await inbox.consumer("coder");
    await expect(coder.each(() => {})).rejects.toMatchObject({ code: "usage" });
    await expect(coder.waitForWake()).rejects.toMatchObject({ code: "usage" });
  });

  test("rival inboxes never offer the same record", async () => {
    const { open, source } = await newStage(engine);
    const coder = recorder();
    const options = { consumers: { coder: { wake: { handler: coder.handler, maxRecords: 1 } } } };
    const rivals = [await open(options), await open(options), await open(options)];
    const keys = Array.from({ length: 30 }, (_, at) => `r${at}`);
    source.add(...keys);
    await rivals[0]?.sync({ wake: false });
    await Promise.all(rivals.map((inbox) => inbox.sync()));
    expect(coder.keys().flat()).toEqual(keys);
  });

  test("retention keeps what an unsettled wake holds, and what waits for one", async () => {
    const { open, source, jump } = await newStage(engine);
    const coder = recorder(({ records }) => ({ lost: crash, waiting: away })[records[0]?.key ?? ""]?.());
    const inbox = await open({ consumers: { coder: { wake: { handler: coder.handler, maxRecords: 1 } } } });
    source.add("done", "lost", "waiting");
    const { wakes } = await inbox.sync();
    await (await inbox.consumer()).ack(3);
    await jump(8 * DAY);
    await inbox.sync();
    expect(keysOf(await inbox.history())).toEqual(["waiting", "lost"]);
    await inbox.ackWake(wakes[1]?.id ?? "");
    await inbox.sync();
    expect(keysOf(await inbox.history())).toEqual(["waiting"]);
    expect(await unreadKeys(inbox, "coder")).toEqual(["waiting"]);
  });
});
