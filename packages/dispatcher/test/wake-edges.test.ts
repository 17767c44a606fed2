import { createServer } from "node:net";
import { DAY, InboxError, MINUTE } from "@linear-inbox/core";
import { openInbox } from "@linear-inbox/host";
import type { Store } from "@linear-inbox/store";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { newSandbox } from "../../../test/support/command.js";
import { engines } from "../../../test/support/database.js";
import { feed, gate, keysOf } from "../../../test/support/feed.js";
import { newStage, recorder, statesOf, statusOf, unreadKeys } from "../../../test/support/wake-stage.js";
import { consumerOf } from "../../host/src/consumer.js";
import { createHost } from "../../host/src/host.js";
import { openHost } from "../../host/src/open.js";

describe.each(engines)("on %s", (engine) => {
  test("an ack does not take a record that was in a wake during the read, and came back", async () => {
    const { open, source } = await newStage(engine);
    const held = gate();
    const coder = recorder(() => held.opened.then(() => ({ receipt: "unavailable" })));
    const inbox = await open({ consumers: { coder: { wake: { handler: coder.handler, maxRecords: 1 } } } });
    source.add("first", "second");
    const syncing = inbox.sync();
    await expect.poll(coder.keys).toHaveLength(1);
    const reader = await inbox.consumer("coder");
    expect(keysOf((await reader.read()).records)).toEqual(["second"]);
    held.open();
    await syncing;
    await reader.ack(2);
    expect(await unreadKeys(inbox, "coder")).toEqual(["first"]);
  });

  test("a wake that is acknowledged while its receiver runs holds back the next until that ends", async () => {
    const { open, source, work } = await newStage(engine);
    const held = gate();
    const coder = recorder(() => held.opened);
    const options = { consumers: { coder: { wake: coder.handler } } };
    const [inbox, rival] = [await open(options), await open(options)];
    source.add("a");
    const syncing = inbox.sync();
    await expect.poll(coder.keys).toHaveLength(1);
    expect(await rival.ackWake(coder.wakes[0].id)).toMatchObject({ state: "consumed" });
    await work(20_000);
    source.add("b");
    coder.answer = () => {};
    expect((await rival.sync()).wakes).toEqual([]);
    held.open();
    await syncing;
    expect(coder.keys()).toEqual([["a"], ["b"]]);
  });

  test("an ack that takes nothing is no consumption", async () => {
    const { open, source } = await newStage(engine);
    const inbox = await open();
    source.add("a");
    await inbox.sync();
    await (await inbox.consumer()).ack(0);
    expect((await statusOf(inbox, "inbox")).lastConsumedAt).toBeUndefined();
  });

  test("close waits for a stop that is under way", async () => {
    const { open, source, asTimePasses } = await newStage(engine);
    const held = gate();
    const coder = recorder(() => held.opened);
    const inbox = await open({ consumers: { coder: { wake: coder.handler } }, shutdownGrace: "10s" });
    source.add("a");
    inbox.start();
    await asTimePasses(coder.keys).toHaveLength(1);
    const ending = [inbox.stop(), inbox.close()];
    const other = await open();
    held.open();
    await Promise.all(ending);
    expect(statesOf(await other.wakes())).toEqual(["consumed"]);
  });

  test("a wake whose claim was committed without an answer is given back, and then offered once", async () => {
    const { open, source, location, clock, asTimePasses } = await newStage(engine);
    const consumers = { coder: { wake: { mcp: true, coalesce: 0 } } };
    const inbox = await open({ consumers });
    source.add("a");
    await inbox.sync();
    const { store, runtime, settings } = await openHost({ database: location, clock, consumers });
    let lost = 0;
    const write: Store["write"] = async (work, options) => {
      const result = await store.write(work, options);
      if (lost === 0 && (await inbox.wakes()).length > 0 && ++lost)
        throw new InboxError("storage", "no answer");
      return result;
    };
    const host = createHost({ ...store, write }, runtime, settings);
    onTestFinished(() => host.tasks.close(clock, 0).then(store.close));
    let taken;
    consumerOf(host, "coder")
      .waitForWake()
      .then((wake) => {
        taken = wake;
      });
    await asTimePasses(() => keysOf(taken?.records ?? [])).toEqual(["a"]);
    expect(statesOf(await inbox.wakes())).toEqual(["delivered", "unavailable"]);
  });

  test("a long-running inbox keeps its consumers wanted", async () => {
    const { open, source, jump } = await newStage(engine);
    const inbox = await open({ consumers: { rare: {} } });
    source.add("a");
    await inbox.sync();
    await jump(40 * DAY);
    await inbox.sync();
    const other = await open();
    await (await other.consumer()).ack(1);
    await other.sync();
    expect(await unreadKeys(inbox, "rare")).toEqual(["a"]);
  });

  test("one mark that always fails delays no other", async () => {
    const { open, asTimePasses, clock } = await newStage(engine);
    const tried = [];
    const markRead = async ({ key }) => {
      tried.push(key);
      if (key === "bad") throw new Error("refused");
    };
    const source = feed("feed", { markRead, schedule: "1s" });
    const inbox = await open({ sources: [source], consumers: { coder: { wake() {}, markRead: true } } });
    const started = clock.now();
    source.add("bad");
    inbox.start();
    await asTimePasses(() => tried).toEqual(["bad"]);
    source.add("good");
    await asTimePasses(() => tried).toEqual(["bad", "good"]);
    expect(clock.now() - started).toBeLessThan(MINUTE);
  });

  test("a source that hangs fails in the end, and a listener that throws ends nothing", async () => {
    const { open, advance } = await newStage(engine);
    const listen = () => {
      throw new Error("no socket");
    };
    const source = feed("feed", { listen, schedule: "1d" });
    source.beforeBatch = () => new Promise(() => {});
    const inbox = await open({ sources: [source] });
    inbox.start();
    await expect.poll(() => source.polls).toHaveLength(1);
    await advance(30 * MINUTE);
    await expect
      .poll(async () => (await inbox.status()).sources)
      .toMatchObject([{ lastError: { code: "timeout" }, live: { detail: "no socket" } }]);
  });
});

test("an HTTP receiver that switches protocols is uncertain", async () => {
  const server = createServer((socket) =>
    socket
      .once("data", () => socket.write("HTTP/1.1 101 Switching\r\nConnection: upgrade\r\nUpgrade: x\r\n\r\n"))
      .on("error", () => {}),
  );
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void server.close());
  const { open, source } = await newStage("sqlite");
  const http = { url: `http://127.0.0.1:${server.address().port}`, secret: "whsec_c2VjcmV0" };
  const inbox = await open({ consumers: { coder: { wake: { http } } } });
  source.add("a");
  expect(statesOf((await inbox.sync()).wakes)).toEqual(["uncertain"]);
});

test("a process that never had a receiver's secret still reloads", async () => {
  vi.stubEnv("HOOK_SECRET", "");
  onTestFinished(() => void vi.unstubAllEnvs());
  const { write } = newSandbox();
  const hooked = { wake: { exec: ["true"], env: { SECRET: "${HOOK_SECRET}" } } };
  const inbox = await openInbox({ config: write("config.yaml", { consumers: { hooked } }) });
  onTestFinished(() => inbox.close());
  write("config.yaml", { consumers: { hooked, added: {} } });
  await inbox.reload();
  expect(await statusOf(inbox, "added")).toMatchObject({ configured: true });
});

test("a host's own clock is never asked for a timer that setTimeout would fire at once", async () => {
  const asked: number[] = [];
  const clock = {
    now: Date.now,
    setTimer(callback, ms) {
      asked.push(ms);
      const timer = setTimeout(callback, ms);
      return () => clearTimeout(timer);
    },
  };
  const inbox = await (await newStage("sqlite")).open({ clock });
  await (await inbox.consumer("session")).waitForWake({ timeout: "100ms" });
  expect(asked.length).toBeGreaterThan(1);
  expect(Math.max(...asked)).toBeLessThan(2 ** 31);
});
