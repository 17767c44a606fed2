import { HOUR, MINUTE } from "@linear-inbox/core";
import { type InboxOptions, linear } from "@linear-inbox/host";
import { createSimulator } from "@linear-inbox/simulator";
import { openStore } from "@linear-inbox/store";
import { describe, expect, test } from "vitest";
import { type EngineName, engines } from "../../../test/support/database.js";
import { feed, gate } from "../../../test/support/feed.js";
import { recordingLogger } from "../../../test/support/inbox.js";
import { tempFolder } from "../../../test/support/temp-folder.js";
import {
  away,
  crash,
  newStage,
  onIssue,
  recorder,
  statesOf,
  unreadKeys,
} from "../../../test/support/wake-stage.js";

const OLD = "linear:before";
const NEW = "linear:after";

async function setUp(engine: EngineName) {
  const stage = await newStage(engine);
  const simulator = createSimulator({ now: stage.clock.now });
  const logger = recordingLogger();
  const issue = simulator.addIssue();
  const account = (name: string, apiKey = simulator.apiKey) =>
    linear({ name, apiKey, apiUrl: simulator.url });
  return {
    ...stage,
    simulator,
    logger,
    account,
    /** An inbox whose config has the account under this name. */
    as: (name: string, options: InboxOptions = {}) =>
      stage.open({ sources: [account(name)], fetch: simulator.fetch, logger, ...options }),
    async say(body: string) {
      await stage.jump(MINUTE);
      simulator.comment({ issue, body });
      await stage.jump(MINUTE);
    },
    /** Every row of every table that the database has, as text. */
    async tables(): Promise<Record<string, string[]>> {
      const store = await openStore(stage.location, stage.clock);
      const list =
        engine === "sqlite"
          ? "select name from sqlite_master where type = 'table' and name not like 'sqlite_%'"
          : `select table_name as name from information_schema.tables
             where table_schema = '${new URL(stage.location).searchParams.get("schema")}'`;
      return store
        .read(async ({ db }) => {
          const query = async (sql: string) =>
            (await db.executeQuery<{ name: string }>({ ...db.selectFrom("meta").compile(), sql })).rows;
          const all: Record<string, string[]> = {};
          for (const { name } of await query(list)) {
            const rows = await query(db.selectFrom(db.dynamic.table(name).as("t")).selectAll().compile().sql);
            all[name] = rows.map((row) => JSON.stringify(row));
          }
          return all;
        })
        .finally(() => store.close());
    },
  };
}

const bodies = (records) => records.map(({ data }) => data.comment?.body);
const unread = async (inbox, name = "inbox") => bodies((await (await inbox.consumer(name)).read()).records);
const naming = (tables: Record<string, string[]>, text: string) =>
  Object.keys(tables).filter((name) => tables[name]?.some((row) => row.includes(text)));

/** These hold nothing of a source. A table that is not listed must get a row in `fill`, so none can be missed. */
const SHARED = ["meta", "consumers", "subscriptions", "routes", "holders", "test_clock"];

/** Leaves rows of the source OLD, and of no other, in every table that can have one. */
async function fill({ as, simulator, jump }: Awaited<ReturnType<typeof setUp>>) {
  let calls = 0;
  const wake = {
    per: "issue",
    coalesce: 0,
    maxPerIssue: 2,
    context: false,
    onUncertain: "retry",
    feedback: ["seen", "reply"],
    when: "always",
    handler() {
      if (calls++ === 0) throw new Error("not yet");
      return { reply: "Done." };
    },
  } as const;
  const inbox = await as(OLD, { consumers: { agent: { wake } } });
  const [issue, other] = [simulator.addIssue(), simulator.addIssue()];
  const after = async (event: () => unknown) => {
    await jump(MINUTE);
    event();
    await inbox.sync();
  };
  await inbox.sync();
  await after(() => simulator.mention({ issue, mentionVisibleAfterMs: 1000 }));
  await after(() => simulator.assign({ issue: other }));
  await inbox.reply((await inbox.history({ event: "assigned" }))[0]?.seq ?? 0, "On it.");
  await after(() => simulator.comment({ issue, actor: { bot: "Deploy bot" } }));
  await after(() => simulator.unassign({ issue: other }));
  for (let more = 0; more < 3; more++) await after(() => simulator.comment({ issue }));
  inbox.start({ wake: false });
  await inbox.close();
}

describe.each(engines)("on %s", (engine) => {
  test("forget leaves no row in any table, and rename leaves none under the old name", async () => {
    const stage = await setUp(engine);
    await fill(stage);
    const sizes = (tables: Record<string, string[]>) =>
      Object.entries(tables).flatMap(([name, rows]) =>
        SHARED.includes(name) ? [] : { name, rows: rows.length },
      );
    const before = sizes(await stage.tables());
    expect(before.length).toBeGreaterThan(15);
    expect(before.filter(({ rows }) => rows === 0)).toEqual([]);

    const inbox = await stage.open({ sources: [] });
    await inbox.renameSource(OLD, NEW);
    const renamed = await stage.tables();
    // One new row lists the former names.
    const threads = renamed.threads.filter((row) => JSON.parse(row).key !== "");
    expect(naming({ ...renamed, threads }, OLD)).toEqual([]);
    expect(sizes({ ...renamed, threads })).toEqual(before);

    const removed = (await inbox.history()).length;
    expect(await inbox.forgetSource(NEW)).toEqual({ forgotten: NEW, removed });
    expect(sizes(await stage.tables()).filter(({ rows }) => rows > 0)).toEqual([]);
  });

  test("a rename keeps the cursor, what is unread, and each lane's session, turn and folder", async () => {
    const { as, say, logger } = await setUp(engine);
    const agent = recorder();
    const workdir = tempFolder();
    const consumers = {
      agent: { wake: { handler: agent.handler, per: "issue", coalesce: 0, workdir } },
    } as const;
    const before = await as(OLD, { consumers });
    await before.sync();
    await say("read");
    await before.sync();
    await (await before.consumer()).read({ ack: true });
    await say("unread");
    await before.sync();
    await before.close();
    await say("between");

    const after = await as(NEW, { consumers });
    expect(await after.renameSource(` ${OLD.toUpperCase()}`, NEW)).toEqual({
      from: OLD,
      to: NEW,
      merged: false,
    });
    expect((await after.sync()).runs).toMatchObject([{ outcome: "ok", fetched: 1 }]);
    expect(await unread(after)).toEqual(["unread", "between"]);
    const [first, , last] = agent.wakes.map(({ lane }) => lane);
    expect(last).toEqual({ ...first, key: first?.key.replace(OLD, NEW), turn: 3, previous: "consumed" });
    expect(logger.lines.join()).not.toContain("sources rename");
  });

  test("a new name warns, and renaming days later skips and repeats nothing", async () => {
    const { as, say, jump, logger } = await setUp(engine);
    const agent = recorder();
    const consumers = { agent: { wake: { handler: agent.handler, per: "issue", coalesce: 0 } } } as const;
    const before = await as(OLD, { consumers });
    await before.sync();
    await say("first");
    await before.sync();
    await before.close();
    await say("between");

    const after = await as(NEW, { consumers });
    expect((await after.sync()).runs).toMatchObject([{ outcome: "baseline" }]);
    const command = expect.stringContaining(`linear-inbox sources rename ${OLD} ${NEW}`);
    expect(logger.lines).toContainEqual(command);
    expect((await after.status()).sources[0]?.findings).toMatchObject([{ fix: command }]);
    expect(await after.doctor()).toContainEqual(expect.objectContaining({ level: "warn", fix: command }));
    await say("later");
    for (let polls = 0; polls < 4; polls++) {
      await after.sync();
      await jump(20 * HOUR);
    }

    expect(await after.renameSource(OLD, NEW)).toMatchObject({ merged: true });
    expect((await after.sync()).runs).toMatchObject([{ stored: 1, notices: [] }]);
    expect(await unread(after)).toEqual(["first", "later", "between"]);
    expect(agent.wakes.flatMap(({ records }) => bodies(records))).toEqual(["first", "later", "between"]);
    const [first, second, third] = agent.wakes.map(({ lane }) => lane);
    expect(second?.session).not.toBe(first?.session);
    expect(third).toMatchObject({ session: first?.session, turn: 3 });
    expect(await after.sources()).toMatchObject([{ name: NEW, records: 3, findings: [] }]);
  });

  test("what both names stored becomes one record, and nobody who took either gets it again", async () => {
    const { as, say } = await setUp(engine);
    const consumers = {
      both: {},
      older: {},
      newer: {},
      none: {},
      picky: { match: { events: ["commented"] } },
    } as const;
    const before = await as(OLD, { consumers });
    await before.sync();
    await say("only old");
    await before.sync();
    const after = await as(NEW, { consumers });
    await after.sync();
    await say("shared");
    await before.sync();
    await after.sync();
    await say("only new");
    await after.sync();
    const take = async (name: string, source?: string) =>
      (await after.consumer(name)).read({ ack: true, source });
    await take("both");
    await take("older", OLD);
    await take("newer", NEW);
    await take("picky", NEW);

    await after.renameSource(OLD, NEW);
    expect((await after.sync()).runs).toMatchObject([{ outcome: "ok", stored: 0 }]);
    const left = {
      both: [],
      older: ["only new"],
      newer: ["only old"],
      picky: ["only old"],
      none: ["only old", "shared", "only new"],
    };
    for (const [name, expected] of Object.entries(left)) {
      const { records, unread } = await (await after.consumer(name)).read();
      expect([name, bodies(records), unread]).toEqual([name, expected, expected.length]);
      await take(name);
      expect(await (await after.consumer(name)).unread()).toMatchObject({ unread: 0 });
    }
    expect(await after.reply(3, "To the seq that has gone.")).toMatchObject({ seq: 2 });
  });

  test("a wake that is at work goes on through a rename, and still holds its issue", async () => {
    const { open } = await newStage(engine);
    const [before, after] = [feed("before"), feed("after")];
    const work = gate();
    const agent = recorder(() => work.opened);
    const wake = { handler: agent.handler, per: "issue", coalesce: 0 } as const;
    const inbox = await open({ sources: [before], consumers: { agent: { wake } } });
    before.add(onIssue("a", "ENG-1"));
    after.add(onIssue("a", "ENG-1"), onIssue("b", "ENG-1"), onIssue("c", "ENG-2"));
    inbox.start();
    await expect.poll(agent.keys).toEqual([["a"]]);
    await inbox.removeSource("before");
    await expect(inbox.forgetSource("before")).rejects.toMatchObject({
      fix: expect.stringContaining(`wakes stop ${agent.wakes[0]?.id}`),
    });
    await inbox.renameSource("before", "after");
    await inbox.addSource(after);
    await expect.poll(agent.keys).toEqual([["a"], ["c"]]);
    work.open();
    await expect.poll(agent.keys).toEqual([["a"], ["c"], ["b"]]);
    expect(agent.wakes[2]?.lane).toMatchObject({ session: agent.wakes[0]?.lane.session, turn: 2 });
  });

  test("forget leaves other sources, also one with a similar name or in the same wake", async () => {
    const { open, jump } = await newStage(engine);
    const [gone, kept] = [feed("a_b"), feed("a-b:2")];
    const [one, lanes] = [recorder(crash), recorder()];
    const inbox = await open({
      sources: [gone, kept],
      consumers: {
        one: { wake: { handler: one.handler, coalesce: 0, onUncertain: "retry" } },
        lanes: { wake: { handler: lanes.handler, coalesce: 0, per: "issue" } },
      },
    });
    gone.add(onIssue("gone", "ENG-1"));
    kept.add(onIssue("kept", "ENG-1"));
    await inbox.sync();
    gone.add(...Array.from({ length: 250 }, (_, at) => `more ${at}`));
    await inbox.sync({ wake: false });
    await inbox.removeSource("a_b");
    expect(await inbox.forgetSource("a_b")).toMatchObject({ removed: 251 });
    expect(await unreadKeys(inbox, "inbox")).toEqual(["kept"]);
    expect(statesOf(await inbox.wakes({ consumer: "lanes" }))).toEqual(["consumed"]);
    one.answer = () => {};
    await inbox.retryAllWakes();
    await jump(MINUTE);
    await inbox.sync();
    expect(one.keys().at(-1)).toEqual(["kept"]);
    expect(lanes.wakes).toHaveLength(2);
  });
});

test("a poll under way in another process stores nothing under the old name, and says why", async () => {
  const { open, source } = await newStage("sqlite");
  const daemon = await open();
  const held = gate();
  source.add("a");
  source.beforeBatch = () => held.opened;
  const syncing = daemon.sync();
  await expect.poll(() => source.polls).toHaveLength(1);
  const renamed = feed("renamed");
  renamed.add("a");
  const inbox = await open({ sources: [renamed] });
  await inbox.renameSource("feed", "renamed");
  await inbox.sync();
  held.open();
  expect((await syncing).runs).toMatchObject([
    { stored: 0, error: { message: expect.stringContaining("renamed or forgotten") } },
  ]);
  expect(await inbox.history()).toMatchObject([{ source: "renamed", key: "a" }]);
});

test("a webhook for a source that has gone is left for its sender to repeat", async () => {
  const { open } = await newStage("sqlite");
  const receive = async () => ({
    status: 200 as const,
    key: "k",
    kind: "push",
    records: [onIssue("a", "ENG-1")],
  });
  const daemon = await open({
    sources: [feed("feed", { webhook: { host: "127.0.0.1", path: "/", receive } })],
  });
  const inbox = await open({ sources: [] });
  await inbox.forgetSource("feed");
  const response = await daemon.webhookHandler()(
    new Request("http://127.0.0.1/", { method: "POST", body: "{}" }),
  );
  expect([response.status, await inbox.history(), await inbox.decisions()]).toEqual([503, [], []]);
});

test.each([
  ["changes with the name", NEW],
  ["is another process's", undefined],
])("waiting records survive a match.sources that %s", async (_, glob) => {
  const { as, say } = await setUp("sqlite");
  const before = await as(OLD, { consumers: { picky: { match: { sources: [OLD] } } } });
  await before.sync();
  await say("waiting");
  await before.sync();
  await say("between");
  const after = await as(NEW, glob ? { consumers: { picky: { match: { sources: [glob] } } } } : {});
  await after.renameSource(OLD, NEW);
  await after.sync();
  expect(await unread(after, "picky")).toEqual(["waiting", "between"]);
});

test("they also survive a receiver that is unavailable until the rename", async () => {
  const { as, say, jump } = await setUp("sqlite");
  const agent = recorder(away);
  const consumers = (name: string) => ({
    agent: { match: { sources: [name] }, wake: { handler: agent.handler, coalesce: 0 } },
  });
  const before = await as(OLD, { consumers: consumers(OLD) });
  await before.sync();
  await say("waiting");
  await before.sync({ wake: false });
  const after = await as(NEW, { consumers: consumers(NEW) });
  expect(statesOf((await after.sync()).wakes)).toEqual(["unavailable"]);
  await after.renameSource(OLD, NEW);
  agent.answer = () => {};
  await jump(MINUTE);
  expect((await after.sync()).wakes).toMatchObject([{ state: "consumed", seqs: [1] }]);
});

test("a match.sources that still has only the old name holds the rename back", async () => {
  const { as } = await setUp("sqlite");
  await (await as(OLD)).sync();
  const after = await as(NEW, { consumers: { picky: { match: { sources: ["*:before"] } } } });
  await expect(after.renameSource(OLD, NEW)).rejects.toThrow("picky");
});

test("going back to the first name fetches what the second one's baseline passed over", async () => {
  const { as, simulator } = await setUp("sqlite");
  const before = await as(OLD);
  await before.sync();
  simulator.comment({ body: "between" });
  await (await as(NEW)).sync();
  await before.renameSource(NEW, OLD);
  await before.sync();
  expect(await unread(before)).toEqual(["between"]);
});

test("two wakes at work on one issue hold a merge back until one ends", async () => {
  const { as, say } = await setUp("sqlite");
  const wake = { mcp: true, per: "issue", coalesce: 0, context: false } as const;
  const [before, after] = [await as(OLD), await as(NEW, { consumers: { agent: { wake } } })];
  const agent = await after.consumer("agent");
  await Promise.all([before.sync(), after.sync()]);
  await say("shared");
  await Promise.all([before.sync(), after.sync()]);
  const [first, second] = [await agent.waitForWake(), await agent.waitForWake()];
  await expect(after.renameSource(OLD, NEW)).rejects.toThrow("two wakes at work");
  expect(await after.sources()).toMatchObject([{ records: 1 }, { records: 1 }]);
  await after.ackWake(first?.id ?? "");
  await after.renameSource(OLD, NEW);
  await after.ackWake(second?.id ?? "");
  expect(await after.consumers()).toMatchObject([{ name: "agent", unread: 0 }, { unread: 1 }]);
});

test("two configured names, or two users, get no warning, and two users are not merged", async () => {
  const { as, account, simulator, logger } = await setUp("sqlite");
  const other = account("linear:other", simulator.addKey(simulator.addUser({ name: "Teammate" })));
  const inbox = await as(OLD, { sources: [account(OLD), account(NEW), other] });
  await inbox.sync();
  await inbox.removeSource("linear:other");
  expect((await inbox.sources()).flatMap(({ findings }) => findings)).toEqual([]);
  expect(logger.lines.join()).not.toContain("sources rename");
  await expect(inbox.renameSource("linear:other", NEW)).rejects.toThrow("not for one Linear user");
  await expect(inbox.renameSource(OLD, NEW)).rejects.toThrow("still enabled");
  await expect(inbox.forgetSource(OLD)).rejects.toThrow("still enabled");
  await expect(inbox.renameSource("linear:none", "linear:x")).rejects.toThrow("no source named");
  await expect(inbox.renameSource("linear:other", "a/b")).rejects.toThrow("not a valid source name");
  await expect(inbox.renameSource("linear:other", "Linear:other")).rejects.toThrow("given twice");
  expect(await inbox.sources()).toHaveLength(3);
});
