import { closeSync, existsSync, fsyncSync, mkdirSync, openSync, renameSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { InboxError, messageOf, pasteable } from "@linear-inbox/core";
import type Sqlite from "better-sqlite3";

/** Writes a snapshot while others go on writing. The file appears whole or not at all. */
export function backUp(sqlite: Sqlite.Database, path: string): void {
  // SQLite would replay an earlier database's journal into the new file.
  const taken = [path, `${path}-wal`, `${path}-journal`].find((name) => existsSync(name));
  if (taken) {
    throw new InboxError("usage", `${taken} exists already`, {
      fix: "Give a new file's path, or remove that one.",
    });
  }
  const draft = `${path}.${process.pid}.partial`;
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    const file = openSync(draft, "w", 0o600);
    try {
      sqlite.prepare("vacuum into ?").run(draft);
      fsyncSync(file);
    } finally {
      closeSync(file);
    }
    renameSync(draft, path);
  } catch (error) {
    if (existsSync(draft)) rmSync(draft);
    throw new InboxError("storage", `no backup was written to ${path}: ${messageOf(error)}`, {
      fix: `Check that the folder can be written to and has room, and that ${pasteable("linear-inbox doctor")} finds the inbox sound.`,
      cause: error,
    });
  }
}
