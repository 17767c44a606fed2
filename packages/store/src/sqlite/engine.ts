import { existsSync, mkdirSync, realpathSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { setImmediate, setTimeout } from "node:timers/promises";
import { type Clock, InboxError, SECOND } from "@linear-inbox/core";
import Sqlite from "better-sqlite3";
import { CompiledQuery } from "kysely";
import type { Db, Engine } from "../engine.js";
import { backUp } from "./backup.js";
import { batchRunnerOn } from "./batch.js";
import { queryBuilderOn } from "./connection.js";
import { cannotOpen, DAMAGED_FIX, explain, isBusy } from "./errors.js";

/** "LINB", in the file's header. */
const APPLICATION_ID = 0x4c494e42;
const LOCK_WAIT_MS = 10 * SECOND;
const MAX_RETRY_MS = 10;
const WATCH_MS = 50;
const BREATHE_MS = 20;
const ANNOUNCE = CompiledQuery.raw("update meta set changes = changes + 1");

function connect(path: string): Sqlite.Database {
  try {
    // Closing any descriptor of a file drops this process's locks on it, so one that exists is not touched.
    if (!existsSync(path)) {
      mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
      writeFileSync(path, "", { flag: "a", mode: 0o600 });
    }
    // SQLite's own waiting would block the event loop.
    return new Sqlite(path, { timeout: 0 });
  } catch (error) {
    throw cannotOpen(error, path);
  }
}

async function whenUnlocked<T>(attempt: () => T | Promise<T>): Promise<T> {
  const deadline = performance.now() + LOCK_WAIT_MS;
  for (let tries = 1; ; tries++) {
    try {
      return await attempt();
    } catch (error) {
      if (!isBusy(error) || performance.now() > deadline) throw error;
      await setTimeout(Math.min(tries, MAX_RETRY_MS));
    }
  }
}

export function openSqlite(path: string, clock: Clock): Engine {
  const sqlite = connect(path);
  sqlite.function("now_ms", () => Math.floor(clock.now()));
  const db = queryBuilderOn(sqlite);
  const runBatch = batchRunnerOn(sqlite);
  const pragma = (text: string): unknown => sqlite.pragma(text, { simple: true });

  let queue: Promise<unknown> = Promise.resolve();
  let breathedAt = performance.now();

  /** One connection serves everything, so its users take turns. */
  function inTurn<T>(work: () => T | Promise<T>): Promise<T> {
    const result = queue.then(async () => {
      // The driver is synchronous: a long backlog would otherwise starve timers and signals.
      if (performance.now() - breathedAt > BREATHE_MS) {
        await setImmediate();
        breathedAt = performance.now();
      }
      if (!sqlite.open) throw new InboxError("usage", "the inbox is closed");
      return whenUnlocked(work).catch((error: unknown) => Promise.reject(explain(error, path)));
    });
    queue = result.catch(() => {});
    return result;
  }

  const transaction =
    (begin: string) =>
    <T>(work: (db: Db) => Promise<T>): Promise<T> =>
      inTurn(async () => {
        sqlite.exec(begin);
        try {
          const result = await work(db);
          sqlite.exec("commit");
          return result;
        } finally {
          if (sqlite.inTransaction) sqlite.exec("rollback");
        }
      });

  return {
    label: path,
    types: { int: "integer", serial: "integer primary key autoincrement" },
    keepRowsPlain: () => [],
    batchRunner: () => runBatch,
    lockPrefix: () => `${realpathSync(path)}-holder-`,
    read: transaction("begin"),
    write: transaction("begin immediate"),
    // SQLite keeps no queue, so the lock must be free at a waiter's next try.
    letOthersWrite: () => setTimeout(MAX_RETRY_MS + 2),
    async isSetUp() {
      if (pragma("application_id") === APPLICATION_ID) return true;
      if (!sqlite.prepare("select 1 from sqlite_master").get()) return false;
      throw new InboxError("storage", `${path} is another program's database`, {
        fix: "It was left as it is. Set `database` to a file of its own.",
      });
    },
    claim: async () => void pragma(`application_id = ${APPLICATION_ID}`),
    prepare: () =>
      inTurn(() => {
        pragma("journal_mode = WAL");
        pragma("synchronous = FULL");
        // Or an insert of many rows keeps its undo journal in a temporary file.
        pragma("temp_store = MEMORY");
      }),
    announce: async () => void (await db.executeQuery(ANNOUNCE)),

    watch(listener) {
      let select: Sqlite.Statement<[], number> | undefined;
      let seen: number | undefined;
      const timer = setInterval(() => {
        try {
          select ??= sqlite.prepare<[], number>("select changes from meta").pluck();
          const changes = select.get();
          if (changes !== seen) listener(changes);
          seen = changes;
        } catch {
          // The watchers' own polling reports a database that has failed.
        }
      }, WATCH_MS).unref();
      return () => clearInterval(timer);
    },
    // `autoincrement` does that by itself.
    async countOn() {},
    backUp: (to) => inTurn(() => backUp(sqlite, to)),
    verify: () =>
      inTurn(() => {
        const verdict = pragma("quick_check(1)");
        if (verdict === "ok") return;
        throw new InboxError("storage", `${path} is damaged (${verdict})`, { fix: DAMAGED_FIX });
      }),
    close: () => queue.then(() => void sqlite.close()),
  };
}
