import { HOUR } from "@linear-inbox/core";
import { wakesByState } from "@linear-inbox/queue";
import { describe, expect, test } from "vitest";
import { engines, newDatabase } from "../../../test/support/database.js";
import { draft, feed } from "../../../test/support/feed.js";
import { newInbox } from "../../../test/support/inbox.js";
import { connect, newStore, numbered } from "../../queue/test/harness.js";
import { browse, runsByHour, teamKeys } from "../src/index.js";

const on = (identifier: string) => {
  const key = identifier.split("-")[0];
  return { scope: { team: { id: key, key, name: key }, issue: { id: identifier, identifier } } };
};

async function pageOf(store, query = {}) {
  const { cards, next } = await store.read((tx) => browse(tx, { consumer: "inbox", limit: 50, ...query }));
  const keys = (list) => list.map(({ record }) => record.key);
  return { keys: keys(cards), unread: keys(cards.filter(({ unread }) => unread)), next };
}

describe.each(engines)("browsing on %s", (engine) => {
  test("pages newest first, and a record that arrives meanwhile shifts nothing", async () => {
    const { store, put } = await newStore(engine);
    await put("a", ...numbered(4));
    const first = await pageOf(store, { limit: 2 });
    await put("a", "late");
    expect(first.keys).toEqual(["k3", "k2"]);
    expect(await pageOf(store, { limit: 2, before: first.next })).toMatchObject({
      keys: ["k1", "k0"],
      next: undefined,
    });
  });

  test("filters and words combine, and an identifier means that very issue", async () => {
    const { store, put } = await newStore(engine);
    await put("a", draft("one", { ...on("ENG-1"), content: "100% Größe" }));
    await put("a", draft("two", { ...on("ENG-12"), event: "assigned", content: "like ENG-1, in utf-8" }));
    await put("b", draft("three", { ...on("OPS-1"), event: "assigned" }), "four");
    const keys = async (query) => (await pageOf(store, query)).keys;
    expect(await keys({ source: "b" })).toEqual(["four", "three"]);
    expect(await keys({ team: "eng" })).toEqual(["two", "one"]);
    expect(await keys({ event: "assigned", source: "a" })).toEqual(["two"]);
    expect(await keys({ team: "OPS", event: "commented" })).toEqual([]);
    expect(await keys({ search: "eng-1" })).toEqual(["one"]);
    expect(await keys({ search: "utf-8" })).toEqual(["two"]);
    expect(await keys({ search: " GRÖßE  tester % " })).toEqual(["one"]);
    expect(await store.read(teamKeys)).toEqual(["ENG", "OPS"]);
  });

  test("unread marks follow each source's cursor, which stays where it is", async () => {
    const { store, put, ack, read } = await newStore(engine);
    await put("b", "b1");
    await put("a", "a1", "a2");
    await ack(2, "inbox", "a");
    expect(await pageOf(store)).toMatchObject({ keys: ["a2", "a1", "b1"], unread: ["a2", "b1"] });
    expect((await pageOf(store, { unreadOnly: true })).keys).toEqual(["a2", "b1"]);
    expect((await read()).keys).toEqual(["b1", "a2"]);
  });

  test("a search gives up after 5,000 records, and the next page goes on from there", async () => {
    const { store, put } = await newStore(engine);
    await put("a", "needle", ...numbered(5100));
    const first = await pageOf(store, { search: "needle" });
    expect(first).toMatchObject({ keys: [], next: 102 });
    expect(await pageOf(store, { search: "needle", before: first.next })).toMatchObject({
      keys: ["needle"],
      next: undefined,
    });
  });

  test("a record in an unsettled wake is unread, and wakes are counted by state", async () => {
    const database = await newDatabase(engine);
    const source = feed();
    const handler = ({ records }) => {
      if (records[0].key === "bad") throw new Error("no");
    };
    const inbox = await newInbox(database, {
      sources: [source],
      consumers: { agent: { wake: { handler, maxRecords: 1 } } },
    });
    source.add("bad", "good", "fine");
    await inbox.sync();
    const store = await connect(database);
    expect((await pageOf(store, { consumer: "agent", unreadOnly: true })).keys).toEqual(["bad"]);
    expect((await store.read(wakesByState)).map(({ state, count }) => [state, count]).sort()).toEqual([
      ["consumed", 2],
      ["uncertain", 1],
    ]);
  });

  test("runs are summed by the hour, with the quiet hours in between", async () => {
    const database = await newDatabase(engine);
    const source = feed();
    const inbox = await newInbox(database, { sources: [source] });
    const start = database.clock.now();
    for (const key of ["one", "two"]) {
      source.add(key);
      await inbox.sync();
    }
    await database.jump(2 * HOUR);
    source.beforeBatch = () => Promise.reject(new Error("down"));
    await inbox.sync();
    expect(await (await connect(database)).read((tx) => runsByHour(tx, "feed", 3))).toEqual([
      { hour: start, stored: 2, failures: 0 },
      { hour: start + HOUR, stored: 0, failures: 0 },
      { hour: start + 2 * HOUR, stored: 0, failures: 1 },
    ]);
  });
});
