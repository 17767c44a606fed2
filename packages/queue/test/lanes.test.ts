import { readdirSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { engines } from "../../../test/support/database.js";
import { draft, feed, gate, keysOf } from "../../../test/support/feed.js";
import { tempFolder } from "../../../test/support/temp-folder.js";
import {
  away,
  crash,
  inProject,
  newStage,
  onIssue,
  recorder,
  statesOf,
  unreadKeys,
} from "../../../test/support/wake-stage.js";

const coderWith = ({ handler }, wake = {}) => ({
  consumers: { coder: { wake: { handler, per: "issue", coalesce: 0, ...wake } } },
});

/** A receiver whose wakes each go on until the test ends them, by their first record's key. */
function slowCoder() {
  const gates = new Map();
  const gateOf = (key) => gates.get(key) ?? gates.set(key, gate()).get(key);
  const coder = recorder(({ records }) => gateOf(records[0].key).opened);
  return Object.assign(coder, { finish: (key) => gateOf(key).open() });
}

describe.each(engines)("on %s", (engine) => {
  test("issues are worked at once, up to the concurrency of all processes, and a follow-up waits its turn", async () => {
    const { open, source } = await newStage(engine);
    const coder = slowCoder();
    const [inbox, rival] = [
      await open(coderWith(coder, { concurrency: 2 })),
      await open(coderWith(coder, { concurrency: 2 })),
    ];
    source.add(onIssue("a1", "ENG-1"), onIssue("b1", "ENG-2"), onIssue("c1", "ENG-3"));
    inbox.start();
    await expect.poll(coder.keys).toEqual([["a1"], ["b1"]]);
    source.add(onIssue("a2", "ENG-1"));
    expect((await rival.sync()).wakes).toEqual([]);

    coder.finish("b1");
    await expect.poll(coder.keys).toHaveLength(3);
    coder.finish("c1");
    await expect.poll(() => inbox.wakes({ state: "consumed" })).toHaveLength(2);
    expect((await rival.sync()).wakes).toEqual([]);
    coder.finish("a1");
    await expect.poll(coder.keys).toEqual([["a1"], ["b1"], ["c1"], ["a2"]]);

    const [first, other, , second] = coder.wakes.map(({ lane }) => lane);
    expect(first).toEqual({
      key: "issue/feed/id-ENG-1",
      turn: 1,
      session: expect.stringMatching(/^[\da-f-]{36}$/),
      issue: "ENG-1",
    });
    expect(second).toEqual({ ...first, turn: 2, previous: "consumed" });
    expect(other.session).not.toBe(first.session);
    expect((await inbox.wakes())[0]).toMatchObject({ lane: first.key, issue: "ENG-1" });
    coder.finish("a2");
  });

  test.each(["issue", "source"])(
    "with lanes per %s, the loop guard counts wakes that start together",
    async (per) => {
      const { open, source } = await newStage(engine);
      const second = feed("second");
      const sources = [source, second];
      const coder = recorder();
      const waiting = await open({ consumers: { coder: {} }, sources });
      source.add(onIssue("a", "ENG-1"));
      second.add(onIssue("b", "ENG-1"));
      await waiting.sync();
      const inbox = await open({ ...coderWith(coder, { per, concurrency: 2, maxPerIssue: 1 }), sources });
      await inbox.sync();
      const records = coder.wakes.flatMap((wake) => wake.records);
      expect(records.map(({ event }) => event === "notice").sort()).toEqual([false, true]);
      expect((await inbox.status()).consumers.find(({ name }) => name === "coder").held).toBe(1);
    },
  );

  test("a lane goes by source and id, and without an issue by project, document, initiative or source", async () => {
    const { open, source } = await newStage(engine);
    const second = feed("second");
    const coder = recorder();
    const inbox = await open({ ...coderWith(coder, { concurrency: 1 }), sources: [source, second] });
    const on = (key, scope) => draft(key, { scope });
    source.add(
      onIssue("a", "ENG-1"),
      on("moved", { issue: { id: "id-ENG-1", identifier: "OPS-7" } }),
      inProject("p", "Tax"),
    );
    source.add(on("d", { document: { id: "1" } }), on("i", { initiative: { id: "1" } }), "loose", "looser");
    await inbox.sync({ source: "feed", wake: false });
    second.add(onIssue("twin", "ENG-1"));
    await inbox.sync();
    expect(coder.keys()).toEqual([["a", "moved"], ["p"], ["d"], ["i"], ["loose", "looser"], ["twin"]]);
    expect(coder.wakes[0].lane.issue).toBe("OPS-7");
  });

  test("order: priority takes the most urgent first, and no priority last", async () => {
    const { open, source } = await newStage(engine);
    const coder = recorder();
    const inbox = await open(coderWith(coder, { concurrency: 1, order: "priority" }));
    const ranked = (key, priority) =>
      draft(key, { scope: { issue: { id: key, identifier: key }, priority } });
    source.add(ranked("none"), ranked("low", 4), ranked("urgent", 1), ranked("also low", 4));
    await inbox.sync();
    expect(coder.keys().flat()).toEqual(["urgent", "low", "also low", "none"]);
  });

  test("with per: source a wake has one account, and a backlog starves no other", async () => {
    const { open, source } = await newStage(engine);
    const second = feed("second");
    const coder = recorder();
    const inbox = await open({
      ...coderWith(coder, { per: "source", concurrency: 1, maxRecords: 2 }),
      sources: [source, second],
    });
    source.add("a", "b", "c", "d", "e");
    await inbox.sync({ wake: false });
    second.add("x");
    await inbox.sync();
    expect(coder.keys()).toEqual([["a", "b"], ["x"], ["c", "d"], ["e"]]);
  });

  test("in each with per, a retry goes before the lane's newer records, and other lanes flow on", async () => {
    const { open, source, asTimePasses } = await newStage(engine);
    const inbox = await open();
    const agent = await inbox.consumer("agent");
    source.add(onIssue("1", "ENG-1"), onIssue("2", "ENG-1"), onIssue("other", "ENG-2"));
    await inbox.sync();
    const calls = [];
    void agent.each(
      ({ key }, { attempt, lane }) =>
        calls.push(`${key} ${attempt} ${lane.turn}`) && key + attempt === "11" && crash(),
      { per: "issue" },
    );
    await asTimePasses(() => calls).toEqual(["1 1 1", "other 1 1", "1 2 1", "2 1 2"]);
  });

  test("waitForWake gives a second lane while the first is open, and holds back the first's next", async () => {
    const { open, source } = await newStage(engine);
    const inbox = await open({
      consumers: { coder: { wake: { mcp: true, per: "issue", coalesce: 0, maxRecords: 1 } } },
    });
    source.add(onIssue("a1", "ENG-1"), onIssue("a2", "ENG-1"), onIssue("b", "ENG-2"));
    await inbox.sync();
    const coder = await inbox.consumer("coder");
    const wakes = await Promise.all([coder.waitForWake(), coder.waitForWake()]);
    expect(wakes.map(({ records }) => keysOf(records))).toEqual([["a1"], ["b"]]);
    expect(await coder.waitForWake({ timeout: 0 })).toBeUndefined();
    await inbox.ackWake(wakes[0].id);
    expect(keysOf((await coder.waitForWake()).records)).toEqual(["a2"]);
    await expect(coder.waitForWake({ per: "source" })).rejects.toMatchObject({ code: "usage" });
  });

  test("after a change of per, nothing starts beside a wake of the old lanes", async () => {
    const { open, source } = await newStage(engine);
    const coder = slowCoder();
    const before = await open(coderWith(coder, { per: "consumer" }));
    source.add(onIssue("a1", "ENG-1"));
    const syncing = before.sync();
    await expect.poll(coder.keys).toHaveLength(1);
    source.add(onIssue("a2", "ENG-1"), onIssue("b", "ENG-2"));
    await before.sync({ wake: false });
    expect((await (await open(coderWith(coder))).sync()).wakes).toEqual([]);
    for (const key of ["a1", "a2", "b"]) coder.finish(key);
    await syncing;
    expect(coder.keys()).toEqual([["a1"], ["a2"], ["b"]]);
  });

  test("one lane's refusal holds up no other, and a receiver that is away is not asked about every lane", async () => {
    const { open, source } = await newStage(engine);
    const coder = recorder(({ lane }) => (lane.issue === "ENG-0" ? away() : undefined));
    const inbox = await open(coderWith(coder, { concurrency: 1 }));
    source.add(...[0, 1, 2].map((n) => onIssue(`a${n}`, `ENG-${n}`)));
    expect(statesOf((await inbox.sync()).wakes)).toEqual(["unavailable", "consumed", "consumed"]);
    coder.answer = away;
    source.add(...[1, 2, 3, 4].map((n) => onIssue(`b${n}`, `ENG-${n}`)));
    expect((await inbox.sync()).wakes).toHaveLength(2);
    coder.answer = () => {};
    await inbox.sync();
    expect(coder.wakes.findLast(({ lane }) => lane.issue === "ENG-0").lane.turn).toBe(1);
  });

  test("a lane's folder is inside workdir whatever its identifier, differs by source, and stays when the issue moves", async () => {
    const { open, source } = await newStage(engine);
    const workdir = join(tempFolder(), "work");
    const second = feed("a:..");
    const coder = recorder();
    const inbox = await open({ ...coderWith(coder, { workdir }), sources: [source, second] });
    const odd = [
      "../../etc",
      "/",
      "..",
      "",
      "a\0b",
      "-rf",
      "eng-1",
      "ENG/1",
      "名前",
      "x".repeat(5000),
      "\ud800",
    ];
    source.add(onIssue("first", "ENG-1"), ...odd.map((identifier, at) => onIssue(`odd${at}`, identifier)));
    second.add(onIssue("twin", "ENG-1"), "loose");
    await inbox.sync();
    const dirs = coder.wakes.map(({ lane }) => lane.dir);
    expect(new Set(dirs.map(dirname))).toEqual(new Set([workdir]));
    expect(new Set(readdirSync(workdir).map((name) => name.toLowerCase())).size).toBe(odd.length + 3);
    for (const dir of dirs) expect(basename(dir)).toMatch(/^[A-Za-z0-9][A-Za-z0-9-]{9,70}$/);

    const { dir } = coder.wakes.find(({ records }) => records[0].key === "first").lane;
    expect(basename(dir)).toMatch(/^ENG-1-/);
    source.add(draft("moved", { scope: { issue: { id: "id-ENG-1", identifier: "OPS-7" } } }));
    await inbox.sync();
    expect(coder.wakes.at(-1).lane).toMatchObject({ dir, issue: "OPS-7", turn: 2 });
  });

  test("while a folder cannot be made, the records wait", async () => {
    const { open, source } = await newStage(engine);
    const workdir = join(tempFolder(), "file");
    writeFileSync(workdir, "");
    const coder = recorder();
    const inbox = await open(coderWith(coder, { workdir }));
    source.add(onIssue("a", "ENG-1"));
    expect((await inbox.sync()).wakes).toMatchObject([
      { state: "unavailable", error: expect.stringContaining("wake.workdir") },
    ]);
    expect(coder.wakes).toEqual([]);
    expect(await unreadKeys(inbox, "coder")).toEqual(["a"]);
  });
});

test("concurrency with one lane is refused, and names per", async () => {
  const { open } = await newStage("sqlite");
  await expect(open(coderWith(recorder(), { per: undefined, concurrency: 2 }))).rejects.toMatchObject({
    code: "config",
    fix: expect.stringContaining("per: issue"),
  });
});

test("a stop by id also ends its issue's uncertain wake in a lane from an earlier per", async () => {
  const { open, source } = await newStage("sqlite");
  const coder = recorder(crash);
  source.add(onIssue("a", "ENG-1"), onIssue("other", "ENG-2"));
  await (await open(coderWith(coder))).sync();
  const inbox = await open(coderWith(coder, { per: "consumer" }));
  source.add(onIssue("b", "ENG-1"));
  const [{ id }] = (await inbox.sync()).wakes;
  expect((await inbox.stopWake(id)).wakes.map(({ issue }) => issue)).toEqual(["ENG-1", "ENG-1"]);
  expect(await inbox.wakes({ state: "uncertain" })).toMatchObject([{ issue: "ENG-2" }]);
});
