import { HOUR, isoTime, MINUTE } from "@linear-inbox/core";
import { linear } from "@linear-inbox/host";
import { describe, expect, test } from "vitest";
import { newSandbox } from "../../../test/support/command.js";
import { engines, newDatabase } from "../../../test/support/database.js";
import { feed, gate, keysOf } from "../../../test/support/feed.js";
import { newInbox, recordingLogger } from "../../../test/support/inbox.js";
import { newSimulator } from "../../../test/support/simulator.js";
import { newStage, recorder, statesOf, unreadKeys } from "../../../test/support/wake-stage.js";

describe.each(engines)("adding and removing sources on %s", (engine) => {
  test("leaves another source's schedule and its running wake alone", async () => {
    const { open, clock, advance } = await newStage(engine);
    const [first, second] = [feed("first", { schedule: "1h" }), feed("second", { schedule: "1h" })];
    const work = gate();
    const agent = recorder((_, signal) => work.opened.then(() => signal.throwIfAborted()));
    const wake = { handler: agent.handler, per: "source", coalesce: 0, timeout: "3h" } as const;
    const inbox = await open({ sources: [first], consumers: { agent: { wake } } });
    const nextRuns = async () => (await inbox.status()).sources.map(({ nextRunAt }) => nextRunAt);
    const due = isoTime(clock.now() + HOUR);
    first.add("a");
    second.add("b");
    inbox.start();
    await expect.poll(agent.keys).toEqual([["a"]]);
    await advance(1000);

    await inbox.addSource(second);
    await expect.poll(agent.keys).toEqual([["a"], ["b"]]);
    await expect.poll(nextRuns).toEqual([due, isoTime(clock.now() + HOUR)]);
    await inbox.removeSource("Second");
    expect(await nextRuns()).toEqual([due, undefined]);
    expect([first.polls.length, second.polls.length]).toEqual([1, 1]);
    work.open();
    await expect.poll(async () => statesOf(await inbox.wakes())).toEqual(["consumed", "consumed"]);
  });

  test("a removed source is polled no more, and goes on from its cursor when it is added again", async () => {
    const { open, advance } = await newStage(engine);
    const source = feed("tenant", { schedule: "1m" });
    const inbox = await open({ sources: [] });
    inbox.start();
    source.add("a");
    await inbox.addSource(source);
    await expect.poll(() => unreadKeys(inbox, "inbox")).toEqual(["a"]);
    await inbox.removeSource("tenant");
    source.add("b");
    await advance(3 * MINUTE);
    expect(source.polls).toHaveLength(1);
    expect(await inbox.sources()).toMatchObject([{ name: "tenant", configured: false, records: 1 }]);
    await inbox.addSource(source);
    await expect.poll(async () => (await inbox.runs())[0]).toMatchObject({ outcome: "ok", fetched: 1 });
    await expect.poll(() => unreadKeys(inbox, "inbox")).toEqual(["a", "b"]);
  });
});

test("sources share a webhook port as they come and go, and each keeps its socket", async () => {
  const simulator = await newSimulator();
  const logger = recordingLogger();
  const tenant = (name: string) =>
    linear({
      name,
      apiKey: simulator.apiKey,
      apiUrl: simulator.url,
      schedule: "1h",
      live: true,
      webhook: { secret: "lin_wh_a-signing-secret", port: 0, path: `/${name.at(-1)}` },
    });
  const inbox = await newInbox(await newDatabase("sqlite", { realTime: true }), { logger });
  const live = async () => (await inbox.status()).sources.map((source) => source.live?.state);
  inbox.start();
  await inbox.addSource(tenant("linear:a"));
  await inbox.addSource(tenant("linear:b"));
  const urls = logger.lines.flatMap((line) => /webhook at (\S+)/.exec(line)?.[1] ?? []);
  const answers = () => Promise.all(urls.map(async (url) => (await fetch(url)).status));
  expect(await answers()).toEqual([405, 405]);
  await expect(inbox.addSource(tenant("other:a"))).rejects.toThrow("both listen at");
  await expect.poll(live).toEqual(["connected", "connected"]);

  await inbox.removeSource("linear:a");
  expect(await answers()).toEqual([404, 405]);
  expect(await live()).toEqual([undefined, "connected"]);
  expect(simulator.live.attempts).toBe(2);
  await inbox.removeSource("linear:b");
  await expect(answers()).rejects.toThrow("fetch failed");
});

test("a reload keeps what was added and removed in code, and the file's sources are the file's", async () => {
  const { open, source } = await newStage("sqlite");
  const inbox = await open({
    config: newSandbox().write("config.yaml", "sync: { linear: { enabled: false } }"),
  });
  const added = feed("added");
  source.add("a");
  added.add("b");
  await Promise.all([inbox.addSource(added), inbox.reload(), inbox.removeSource("feed"), inbox.reload()]);
  await inbox.sync();
  expect(keysOf(await inbox.history())).toEqual(["b"]);
  await expect(inbox.removeSource("linear")).rejects.toThrow("is from the config");
});

test("a bad call says why, and changes nothing", async () => {
  const { open } = await newStage("sqlite");
  const inbox = await open();
  await expect(inbox.addSource(feed())).rejects.toThrow('named "feed" already');
  await expect(inbox.addSource(feed("late", { schedule: "often" }))).rejects.toThrow("schedule");
  await expect(inbox.addSource(JSON.parse("null"))).rejects.toThrow("no poll function");
  await expect(inbox.removeSource("other")).rejects.toThrow('no source named "other"');
  expect(await inbox.sources()).toMatchObject([{ name: "feed", enabled: true }]);
  await inbox.close();
  await expect(inbox.addSource(feed("late"))).rejects.toThrow("closed");
});
