import { copyFileSync, existsSync, renameSync, rmSync, utimesSync } from "node:fs";
import { dirname, join } from "node:path";
import Sqlite from "better-sqlite3";
import { expect, test } from "vitest";
import { tempFolder } from "../../../test/support/temp-folder.js";
import { connect, newStore } from "../../queue/test/harness.js";
import { history } from "../src/index.js";

const LOST = { code: "storage", message: expect.stringContaining("while it was open") };

async function keysAt(harness, location = harness.location): Promise<string[]> {
  const store = await connect({ ...harness, location });
  await store.verify();
  return (await store.read((tx) => history(tx, { limit: 5 }))).map(({ key }) => key);
}

test.each([
  ["deleted", (path) => rmSync(path), []],
  ["deleted with its folder", (path) => rmSync(dirname(path), { recursive: true }), []],
  ["replaced by a backup", (path, backup) => renameSync(backup, path), ["old"]],
  ["overwritten with a backup", (path, backup) => copyFileSync(backup, path), ["old"]],
  ["without its -wal file", (path) => rmSync(`${path}-wal`), ["new", "old"]],
])("a file that is %s is used no more, and what is then at its path is sound", async (_, spoil, keys) => {
  const [harness, backup] = [await newStore("sqlite"), join(tempFolder(), "backup.db")];
  const idle = await connect(harness);
  await harness.put("a", "old");
  await harness.store.backUp(backup);
  await harness.put("a", "new");
  spoil(harness.location, backup);
  await expect(harness.put("a", "void")).rejects.toMatchObject(LOST);
  await expect(harness.read()).rejects.toMatchObject(LOST);
  expect(await keysAt(harness)).toEqual(keys);
  await expect(idle.write(async () => {})).rejects.toMatchObject(LOST);
  await Promise.all([idle.close(), harness.store.close()]);
  expect(await keysAt(harness)).toEqual(keys);
});

test("a file that is moved away gets its last commits, also from a process that is idle", async () => {
  const harness = await newStore("sqlite");
  await harness.put("a", "x");
  const moved = `${harness.location}.moved`;
  renameSync(harness.location, moved);
  await expect.poll(() => existsSync(`${harness.location}-wal`)).toBe(false);
  expect(await keysAt(harness, moved)).toEqual(["x"]);
});

test("a transaction during which the file goes does not count", async () => {
  const { store, location } = await newStore("sqlite");
  await expect(store.write(async () => rmSync(location))).rejects.toMatchObject(LOST);
});

test("a checkpoint, a vacuum and a touch are no loss", async () => {
  const harness = await newStore("sqlite");
  const other = new Sqlite(harness.location);
  for (const statement of ["pragma wal_checkpoint(truncate)", "vacuum; pragma wal_checkpoint"]) {
    other.exec(statement);
    utimesSync(harness.location, 0, 0);
    await harness.put("a", statement);
  }
  other.close();
  expect(await keysAt(harness)).toHaveLength(2);
});
