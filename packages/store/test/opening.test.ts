import { mkdirSync, readdirSync, readFileSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { register } from "@linear-inbox/queue";
import Sqlite from "better-sqlite3";
import { describe, expect, test } from "vitest";
import { engines, newDatabase } from "../../../test/support/database.js";
import { connect, newStore, numbered } from "../../queue/test/harness.js";
import { history, openStore } from "../src/index.js";

const migrateFurther = (store) =>
  store.write((tx) => tx.db.updateTable("meta").set({ version: 999 }).execute());

describe.each(engines)("opening %s", (engine) => {
  test("what was stored is there after a restart", async () => {
    const harness = await newStore(engine);
    await harness.put("a", "x");
    await harness.store.close();
    const again = await connect(harness);
    expect(await again.read((tx) => history(tx, { limit: 5 }))).toMatchObject([{ seq: 1, key: "x" }]);
  });

  test("twenty connections can open an empty database at once", async () => {
    const database = await newDatabase(engine);
    const stores = await Promise.all(numbered(20).map(() => connect(database)));
    expect(await stores[0].read((tx) => tx.db.selectFrom("meta").selectAll().execute())).toHaveLength(1);
  });

  test("a newer schema is refused by name, also by a store that is already open", async () => {
    const harness = await newStore(engine);
    await migrateFurther(await connect(harness));
    const refusal = { code: "storage", message: expect.stringContaining("schema version 999") };
    await expect(harness.put("a", "x")).rejects.toMatchObject(refusal);
    await expect(harness.read()).rejects.toMatchObject(refusal);
    await expect(connect(harness)).rejects.toMatchObject(refusal);
  });

  test("a closed store says so", async () => {
    const { store, read } = await newStore(engine);
    await store.close();
    await expect(read()).rejects.toMatchObject({ code: "usage", message: "the inbox is closed" });
  });
});

describe("a SQLite file", () => {
  async function filled() {
    const harness = await newStore("sqlite");
    await harness.put("a", ...numbered(300));
    await harness.store.close();
    return harness;
  }

  function edit(location, statement) {
    const sqlite = new Sqlite(location);
    sqlite.exec(statement);
    sqlite.close();
  }

  function scribble(location, from, to) {
    writeFileSync(location, readFileSync(location).fill(0xa5, from, to));
  }

  test("is for its owner only, with its journal and a folder made for it", async () => {
    const database = await newDatabase("sqlite");
    const folder = join(dirname(database.location), "new");
    const store = await connect({ ...database, location: join(folder, "inbox.db") });
    await register(store, { sources: ["a"], consumers: [] });
    const modeOf = (name) => [name, statSync(join(folder, name)).mode & 0o777];
    expect(Object.fromEntries([".", ...readdirSync(folder)].map(modeOf))).toEqual({
      ".": 0o700,
      "inbox.db": 0o600,
      "inbox.db-shm": 0o600,
      "inbox.db-wal": 0o600,
    });
  });

  test.each([
    ["is text", (path) => writeFileSync(path, "my notes\n"), /not a database/],
    ["has a broken header", (path) => scribble(path, 0, 16), /damaged/],
    ["has a broken schema", (path) => scribble(path, 100, 4096), /damaged/],
    ["is cut short", (path) => truncateSync(path, statSync(path).size / 2), /damaged/],
    ["has lost its version", (path) => edit(path, "delete from meta"), /damaged/],
    ["is newer", (path) => edit(path, "update meta set version = 999"), /newer/],
    [
      "is another program's",
      (path) => {
        truncateSync(path);
        edit(path, "create table records (note text); insert into records values ('mine')");
      },
      /another program/,
    ],
  ])("that %s is refused and left as it is", async (_, spoil, problem) => {
    const { location, clock } = await filled();
    spoil(location);
    const before = readFileSync(location);
    const error = await openStore(location, clock).catch((error) => error);
    expect(error).toMatchObject({ code: "storage", message: expect.stringMatching(problem) });
    expect(error.message).toContain(location);
    expect(error.fix).toContain("left as it is");
    expect(readFileSync(location).equals(before)).toBe(true);
    expect(readdirSync(dirname(location))).toEqual(["inbox.db"]);
  });

  test("that is damaged deep inside fails verification", async () => {
    const database = await filled();
    const { size } = statSync(database.location);
    scribble(database.location, size - 8192, size);
    await expect((await connect(database)).verify()).rejects.toThrow(/damaged/);
  });

  test("that cannot be made is a storage error with a fix", async () => {
    const { location, clock } = await newDatabase("sqlite");
    mkdirSync(location);
    await expect(openStore(location, clock)).rejects.toMatchObject({
      code: "storage",
      fix: expect.stringContaining("`database`"),
    });
  });
});
