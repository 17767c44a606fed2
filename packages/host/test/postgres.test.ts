import { createHash } from "node:crypto";
import { type Clock, HOUR, InboxError, systemClock } from "@linear-inbox/core";
import { addSource, storeAndDistribute } from "@linear-inbox/queue";
import { openStore } from "@linear-inbox/store";
import { describe, expect, onTestFinished, test } from "vitest";
import { startProxy } from "../../../test/faults/proxy.js";
import { engines, newDatabase } from "../../../test/support/database.js";
import { draft, feed, gate, keysOf } from "../../../test/support/feed.js";
import { newInbox, recordingLogger } from "../../../test/support/inbox.js";
import { manualClock } from "../../../test/support/manual-clock.js";
import { newSchema, onServer, POSTGRES_URL, schemaOf } from "../../../test/support/postgres.js";

const skewed = (ms: number): Clock => ({ ...systemClock, now: () => systemClock.now() + ms });

async function newProxy(location: string) {
  const proxy = await startProxy(location);
  onTestFinished(proxy.close);
  return proxy;
}

async function connect(location: string) {
  const store = await openStore(location, systemClock);
  onTestFinished(() => store.close());
  return store;
}

/** Starts a `records()` loop, and returns the keys that it has had. */
async function follow(inbox): Promise<string[]> {
  const keys: string[] = [];
  const consumer = await inbox.consumer();
  void (async () => {
    for await (const { key } of consumer.records()) keys.push(key);
  })();
  return keys;
}

describe.runIf(POSTGRES_URL)("on Postgres (needs TEST_DATABASE_URL)", () => {
  test("two inboxes and a host's tables of the same names stay apart", async () => {
    const hosts = newSchema();
    const schema = schemaOf(hosts);
    await onServer(`create schema ${schema};
      create table ${schema}.records as select 'mine' as note; create table ${schema}.meta (like ${schema}.records)`);
    for (const key of ["one", "two"]) {
      const source = feed();
      source.add(key);
      const location = `${newSchema()}&options=-c%20search_path%3D${schema}`;
      const inbox = await newInbox({ location }, { sources: [source] });
      await inbox.sync();
      expect(await inbox.history()).toMatchObject([{ seq: 1, key }]);
      await inbox.purge();
    }
    await expect(newInbox({ location: hosts })).rejects.toThrow("another program's tables");
    expect((await onServer(`select * from ${schema}.records`)).rows).toEqual([{ note: "mine" }]);
  });

  test("a user who only owns the schema can do everything, and one who may not make it is told so", async () => {
    const url = new URL(POSTGRES_URL ?? "");
    const user = schemaOf(newSchema());
    await onServer(`create role ${user} login password 'not a secret'`);
    onTestFinished(async () => void (await onServer(`drop owned by ${user}; drop role ${user}`)));
    const location = `postgres://${user}:not%20a%20secret@${url.host}${url.pathname}?schema=${user}`;
    await expect(newInbox({ location })).rejects.toMatchObject({ fix: expect.stringContaining("CREATE") });
    await onServer(`create schema ${user} authorization ${user}`);
    const source = feed();
    source.add("a");
    const inbox = await newInbox({ location }, { sources: [source], consumers: { agent: { wake() {} } } });
    expect(await inbox.sync()).toMatchObject({ runs: [{ stored: 1 }], wakes: [{ state: "consumed" }] });
  });

  test("migrations race from no schema at all", async () => {
    const location = newSchema();
    await Promise.all(Array.from({ length: 10 }, () => newInbox({ location }, { sources: [feed()] })));
    expect((await onServer(`select 1 from ${schemaOf(location)}.meta`)).rowCount).toBe(1);
    expect((await onServer(`select 1 from ${schemaOf(location)}.cursors`)).rowCount).toBe(1);
  });

  test.each([HOUR, -HOUR])("leases go by the database's clock, with a rival's off by %i ms", async (skew) => {
    const location = newSchema();
    const [source, polled, taken] = [feed(), gate(), gate()];
    source.add("a");
    source.beforeBatch = () => polled.opened;
    const open = (clock: Clock) =>
      newInbox(
        { location, clock },
        { sources: [source], consumers: { agent: { wake: () => taken.opened } } },
      );
    const [first, rival] = [await open(skewed(-skew)), await open(skewed(skew))];
    const syncing = first.sync();
    await expect.poll(() => source.polls.length).toBe(1);
    expect((await rival.sync()).runs).toMatchObject([{ outcome: "busy" }]);
    polled.open();
    await expect.poll(() => rival.wakes()).toMatchObject([{ state: "offered" }]);
    expect((await rival.sync()).wakes).toEqual([]);
    expect(await rival.wakes()).toMatchObject([{ state: "offered" }]);
    taken.open();
    expect((await syncing).wakes).toMatchObject([{ state: "consumed" }]);
  });

  test("seq follows commit order: a later writer waits for a slow transaction", async () => {
    const location = newSchema();
    const name = schemaOf(location);
    const [slow, quick] = [await connect(location), await connect(`${location}&application_name=${name}`)];
    const reader = await (await newInbox({ location })).consumer();
    await slow.write((tx) => addSource(tx, "feed"));
    const put = (tx, key) =>
      storeAndDistribute(tx, { source: { name: "feed" }, drafts: [draft(key)], origin: "test" });
    const [written, finish] = [gate(), gate()];
    const first = slow.write((tx) =>
      put(tx, "slow")
        .then(written.open)
        .then(() => finish.opened),
    );
    await written.opened;
    const second = quick.write((tx) => put(tx, "quick"));
    const waiting = "select 1 from pg_stat_activity where application_name = $1 and wait_event = 'advisory'";
    await expect.poll(async () => (await onServer(waiting, [name])).rowCount).toBe(1);
    expect((await reader.read()).records).toEqual([]);
    finish.open();
    await Promise.all([first, second]);
    expect((await reader.read()).records).toMatchObject([
      { seq: 1, key: "slow" },
      { seq: 2, key: "quick" },
    ]);
  });

  test("NOTIFY prompts a consumer whose clock stands still, and so does a listener's return", async () => {
    const [location, source, clock] = [newSchema(), feed(), manualClock()];
    const writer = await newInbox({ location }, { sources: [source] });
    const proxy = await newProxy(location);
    const keys = await follow(await newInbox({ location: proxy.url, clock }));
    for (const key of ["a", "b", "c"]) {
      await expect.poll(() => clock.pending()).toContain(1000);
      if (key === "c") proxy.cut();
      source.add(key);
      await writer.sync();
      await expect.poll(() => keys).toContain(key);
    }
    expect(keys).toEqual(["a", "b", "c"]);
  });

  test("a listener that goes silent is replaced, with a warning", async () => {
    const [location, source, logger] = [newSchema(), feed(), recordingLogger()];
    const writer = await newInbox({ location }, { sources: [source] });
    const proxy = await newProxy(location);
    let calls = 0;
    (await newInbox({ location: proxy.url }, { logger })).onChange(() => void calls++);
    await expect.poll(() => calls).toBe(1);
    proxy.silence();
    source.add("a");
    await writer.sync();
    await expect.poll(() => calls, { timeout: 40_000 }).toBe(2);
    expect(logger.lines).toEqual([expect.stringMatching(/^warn: .* went silent/)]);
  });

  test("a shutdown stores its receipt on a new connection when the open ones are silent", async () => {
    const [location, source, called, finish] = [newSchema(), feed(), gate(), gate()];
    const proxy = await newProxy(location);
    source.add("a");
    const wake = () => Promise.resolve(called.open()).then(() => finish.opened);
    const inbox = await newInbox(
      { location: proxy.url },
      { sources: [source], consumers: { agent: { wake } }, shutdownGrace: "30s" },
    );
    await inbox.sync({ wake: false });
    inbox.start({ poll: false });
    await called.opened;
    await Promise.all([inbox.status(), inbox.status(), inbox.status()]);
    proxy.silence();
    finish.open();
    await inbox.close();
    expect(await (await newInbox({ location })).wakes()).toMatchObject([{ state: "consumed" }]);
  });

  test("polling delivers when the listener is always cut", async () => {
    const [location, source, clock] = [newSchema(), feed(), manualClock()];
    const writer = await newInbox({ location }, { sources: [source] });
    const proxy = await newProxy(location);
    let cuts = 0;
    proxy.inspect = (sent) => (sent.includes("listen ") && ++cuts ? "cut before" : undefined);
    const keys = await follow(await newInbox({ location: proxy.url, clock }));
    await expect.poll(() => cuts > 0 && clock.pending()).toContain(1000);
    source.add("a");
    await writer.sync();
    expect(keys).toEqual([]);
    await clock.advance(1000);
    await expect.poll(() => keys).toEqual(["a"]);
  });

  test("a connection that drops inside a transaction costs the run nothing", async () => {
    const source = feed();
    source.add("first-key", "second-key");
    const proxy = await newProxy(newSchema());
    const inbox = await newInbox({ location: proxy.url }, { sources: [source] });
    proxy.inspect = (sent) => {
      if (!sent.includes("Summary of first-key")) return undefined;
      proxy.inspect = undefined;
      return "cut after";
    };
    expect((await inbox.sync()).runs).toMatchObject([{ outcome: "ok", stored: 2 }]);
    expect(proxy.inspect).toBeUndefined();
    expect(await inbox.history()).toMatchObject([{ seq: 2 }, { seq: 1 }]);
  });

  test("a certificate file that is missing is a storage error", async () => {
    const location = `${newSchema()}&sslrootcert=no-such-file.pem`;
    await expect(newInbox({ location })).rejects.toMatchObject({ name: "InboxError", code: "storage" });
  });
});

describe.each(engines)("text that Postgres refuses, on %s,", (engine) => {
  const BAD = "a\0b\ud83dc\udc00";
  /** Halves of pairs that do not compress, so that each takes six bytes in an index. */
  const noise = (length: number): string =>
    String.fromCharCode(
      ...new Uint16Array(
        new Uint8Array(createHash("shake256", { outputLength: 2 * length }).digest()).buffer,
      ).map((unit) => 0xdc00 + (unit % 1024)),
    );

  const spoiled = (key: string) =>
    draft(key, {
      ...{ summary: BAD, content: BAD, url: BAD, data: { [BAD]: BAD } },
      actor: { id: BAD, name: BAD, handle: BAD, email: BAD, kind: "user" },
      scope: {
        team: { id: BAD, key: BAD, name: BAD },
        project: { id: BAD, name: BAD },
        issue: { id: BAD, identifier: noise(1000) },
      },
    });

  test("in every field, key and cursor reads back equal, and is stored once", async () => {
    const records = [BAD, `${BAD}\0`, noise(500), `${noise(499)}x`].map(spoiled);
    const dropped = [{ key: noise(5000), rule: BAD, detail: BAD, issue: { id: BAD, identifier: BAD } }];
    const cursors: unknown[] = [];
    const source = feed("feed", {
      credentialId: async () => BAD,
      async *poll({ cursor }) {
        cursors.push(cursor);
        yield { records, dropped, cursor: BAD };
      },
    });
    const woken: unknown[] = [];
    const consumers = { agent: { wake: (wake) => void woken.push(...wake.records) } };
    const inbox = await newInbox(await newDatabase(engine), { sources: [source], consumers });
    expect((await inbox.sync()).runs).toMatchObject([{ outcome: "ok", stored: 4 }]);
    expect((await inbox.sync()).runs).toMatchObject([{ outcome: "ok", stored: 0 }]);
    expect(cursors).toEqual([undefined, BAD]);
    expect((await (await inbox.consumer()).read()).records).toMatchObject(records);
    expect(woken).toMatchObject(records);
    expect(await inbox.decisions({ limit: 1 })).toMatchObject(dropped);
    await inbox.purge();
    expect((await inbox.sync()).runs).toMatchObject([{ outcome: "ok", stored: 0 }]);
  });

  test("in a source's and a receiver's error reads back equal", async () => {
    const source = feed("feed", { batchSize: 1 });
    source.add("a", "b");
    source.beforeBatch = (_, position) =>
      position > 0 && Promise.reject(new InboxError("api", BAD, { fix: BAD }));
    const consumers = { agent: { wake: () => Promise.reject(new Error(BAD)) } };
    const inbox = await newInbox(await newDatabase(engine), { sources: [source], consumers });
    await inbox.sync();
    const error = { message: BAD, fix: BAD };
    expect(await inbox.runs()).toMatchObject([{ error }]);
    expect((await inbox.status()).sources).toMatchObject([{ lastError: error }]);
    // A receiver's error loses its control characters.
    expect(await inbox.wakes()).toMatchObject([{ state: "uncertain", error: BAD.replace("\0", "") }]);
    expect(keysOf(await inbox.history())).toEqual(["a"]);
  });

  test("in an argument is never a storage error", async () => {
    const inbox = await newInbox(await newDatabase(engine), { sources: [feed()] });
    const results = await Promise.allSettled([
      inbox.trace(BAD),
      inbox.ackWake(BAD),
      inbox.ackWake("wake_1", { consumer: BAD }),
      inbox.retryWake(BAD),
      inbox.releaseIssue(BAD),
      inbox.releaseIssue("ENG-1", { consumer: BAD }),
      inbox.wakes({ consumer: BAD }),
      inbox.history({ source: BAD }),
      inbox.consumer(BAD),
    ]);
    expect(
      results.filter((result) => result.status === "rejected" && result.reason.code !== "usage"),
    ).toEqual([]);
  });
});
