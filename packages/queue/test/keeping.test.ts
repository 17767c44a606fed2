import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { linear } from "@linear-inbox/host";
import Sqlite from "better-sqlite3";
import { describe, expect, test } from "vitest";
import { inboxOptions, simulatorOptions, tell, viewOf } from "../../../test/fixtures/story.js";
import { engines, newDatabase } from "../../../test/support/database.js";
import { feed, gate, keysOf } from "../../../test/support/feed.js";
import { newInbox } from "../../../test/support/inbox.js";
import { newSimulator } from "../../../test/support/simulator.js";
import { tempFolder } from "../../../test/support/temp-folder.js";
import { SCHEMA_VERSION } from "../../store/src/migrations/migrate.js";

const fixture = (name: string): string =>
  readFileSync(new URL(`../../../test/fixtures/${name}`, import.meta.url), "utf8");

function rowsOf(path: string) {
  const sqlite = new Sqlite(path);
  const tables = sqlite
    .prepare("select name from sqlite_master where type = 'table' order by 1")
    .pluck()
    .all();
  const rows = tables.map((name) => [
    name, // A copy counts its own changes.
    sqlite
      .prepare(
        `select ${name === "meta" ? "version, last_seq, subscriptions_id" : "*"} from ${name} order by 1, 2`,
      )
      .all(),
  ]);
  sqlite.close();
  return Object.fromEntries(rows);
}

async function thawed(version: number) {
  const database = await newDatabase("sqlite");
  new Sqlite(database.location).exec(fixture(`inbox-v${version}.sql`)).close();
  return database;
}

const versions = Array.from({ length: SCHEMA_VERSION }, (_, at) => at + 1);

describe.each(versions)("the frozen inbox of schema version %i", (version) => {
  test.each(["in place", ...engines.map((engine) => `copied to ${engine}`)])(
    "opens whole and goes on working, %s",
    async (how) => {
      let database = await thawed(version);
      if (how !== "in place") {
        const original = await newInbox(database);
        database = await newDatabase(how.endsWith("postgres") ? "postgres" : "sqlite");
        expect(await original.copyTo(database.location)).toMatchObject({ records: 4 });
      }
      const simulator = await newSimulator(simulatorOptions);
      await tell(simulator);
      const woken: number[][] = [];
      const handler = ({ records }) => void woken.push(records.map(({ seq }) => seq));
      const inbox = await newInbox(database, inboxOptions(linear, simulator, handler));
      const frozen = JSON.parse(fixture(`inbox-v${version}.json`));
      // A later version may add fields, and reword its advice.
      for (const { findings } of frozen.status.consumers)
        for (const finding of findings) finding.fix = expect.any(String);
      expect(await viewOf(inbox)).toMatchObject(frozen);

      simulator.advance(1000);
      const fresh = simulator.comment({ body: "After the thaw" });
      expect((await inbox.sync()).runs).toMatchObject([{ outcome: "ok", fetched: 1, stored: 1 }]);
      expect((await inbox.sync({ since: "1d" })).runs).toMatchObject([{ outcome: "ok", stored: 0 }]);
      expect(await inbox.history({ limit: 1 })).toMatchObject([
        { seq: 7, key: `comment:${fresh.comment.id}` },
      ]);
      expect(woken).toEqual([[6, 7]]);
      expect(fresh.readAt).not.toBeNull();

      const [uncertain] = await inbox.wakes({ state: "uncertain" });
      await inbox.retryWake(uncertain.id);
      await inbox.sync();
      expect(woken).toEqual([[6, 7], [5]]);
      expect(await inbox.reply(3, "By its old seq")).toMatchObject({ seq: 4 });
      expect((await inbox.doctor()).filter(({ level }) => level === "error")).toEqual([]);
    },
  );

  test.each(engines)("keeps every row of every table through a copy to %s and back", async (engine) => {
    const [original, between, back] = [
      await thawed(version),
      await newDatabase(engine),
      await newDatabase("sqlite"),
    ];
    const inbox = await newInbox(original);
    const before = rowsOf(original.location);
    await inbox.copyTo(between.location);
    await (await newInbox(between)).copyTo(back.location);
    expect(rowsOf(back.location)).toEqual(before);
    expect(rowsOf(original.location)).toEqual(before);
  });
});

describe.each(engines)("a copy to %s", (engine) => {
  async function filled(database, count: number) {
    const source = feed("feed", { batchSize: 500 });
    source.add(...Array.from({ length: count }, (_, at) => `k${at}`));
    const inbox = await newInbox(database, { sources: [source] });
    await inbox.sync();
    return { inbox, source };
  }

  test("of a purged inbox of many pages reuses no seq, and stores no key again", async () => {
    const [{ inbox, source }, target] = [
      await filled(await newDatabase("sqlite"), 450),
      await newDatabase(engine),
    ];
    await inbox.purge();
    await inbox.copyTo(target.location);
    source.add(...Array.from({ length: 451 }, (_, at) => `k${at}`));
    const copy = await newInbox(target, { sources: [source] });
    await copy.sync();
    expect(await copy.history()).toMatchObject([{ seq: 451, key: "k450" }]);
  });

  test("is refused if the target holds an inbox, or is the inbox itself", async () => {
    const target = await newDatabase(engine);
    const [from, to] = [await filled(await newDatabase("sqlite"), 2), await filled(target, 1)];
    await expect(from.inbox.copyTo(target.location)).rejects.toThrow("holds an inbox already");
    await expect(to.inbox.copyTo(target.location)).rejects.toThrow("this inbox itself");
    expect(keysOf(await to.inbox.history())).toEqual(["k0"]);
  });

  test("is refused during a poll, and works after it", async () => {
    const [{ inbox, source }, target] = [
      await filled(await newDatabase("sqlite"), 2),
      await newDatabase(engine),
    ];
    const polled = gate();
    source.beforeBatch = () => polled.opened;
    const syncing = inbox.sync();
    await expect.poll(() => source.polls.length).toBe(2);
    await expect(inbox.copyTo(target.location)).rejects.toThrow("is in use");
    polled.open();
    await syncing;
    expect(await inbox.copyTo(target.location)).toMatchObject({ records: 2 });
  });
});

describe("a backup", () => {
  test("is for its owner only, and replaces no file", async () => {
    const inbox = await newInbox(await thawed(1));
    const { path } = await inbox.backup(join(tempFolder(), "new", "backup.db"));
    expect(statSync(path).mode & 0o777).toBe(0o600);
    writeFileSync(path, "mine");
    await expect(inbox.backup(path)).rejects.toMatchObject({ code: "usage" });
    await expect(inbox.backup(join(path, "below-a-file.db"))).rejects.toMatchObject({ code: "storage" });
    expect(readFileSync(path, "utf8")).toBe("mine");
    expect(readdirSync(join(path, ".."))).toEqual(["backup.db"]);
  });

  test("is refused where an old database's journal lies, which would be replayed into it", async () => {
    const inbox = await newInbox(await thawed(1));
    const path = join(tempFolder(), "backup.db");
    writeFileSync(`${path}-wal`, "left behind");
    await expect(inbox.backup(path)).rejects.toThrow("backup.db-wal exists already");
    expect(existsSync(path)).toBe(false);
  });

  test.runIf(engines.includes("postgres"))("of Postgres is left to pg_dump", async () => {
    const inbox = await newInbox(await newDatabase("postgres"));
    const refusal = { code: "usage", fix: expect.stringContaining("pg_dump") };
    await expect(inbox.backup(join(tempFolder(), "backup.db"))).rejects.toMatchObject(refusal);
  });
});
