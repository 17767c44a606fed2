import { existsSync, mkdirSync, realpathSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { setImmediate, setTimeout } from "node:timers/promises";
import { type Clock, InboxError, type Logger, SECOND } from "@linear-inbox/core";
import Sqlite from "better-sqlite3";
import { CompiledQuery } from "kysely";
import pLimit from "p-limit";
import type { Db, Engine } from "../engine.js";
import { backUp } from "./backup.js";
import { batchRunnerOn } from "./batch.js";
import { queryBuilderOn } from "./connection.js";
import { cannotOpen, damagedFix, explain, isBusy, lostByAnother, lostFile } from "./errors.js";
import { FileGuard } from "./file-guard.js";
import { lossNotice } from "./loss-notice.js";

/** "LINB", in the file's header. */
const APPLICATION_ID = 0x4c494e42;
const LOCK_WAIT_MS = 10 * SECOND;
const MAX_RETRY_MS = 10;
const WATCH_MS = 50;
const GUARD_MS = 250;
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

export function openSqlite(path: string, clock: Clock, logger?: Logger): Engine {
  const sqlite = connect(path);
  sqlite.function("now_ms", () => Math.floor(clock.now()));
  const db = queryBuilderOn(sqlite);
  const runBatch = batchRunnerOn(sqlite);
  const pragma = (text: string): unknown => sqlite.pragma(text, { simple: true });

  const queue = pLimit(1);
  let breathedAt = performance.now();
  let guard: FileGuard | undefined;
  let guardTimer: NodeJS.Timeout | undefined;
  let lost: InboxError | undefined;
  const notice = lossNotice(path);

  /** Once the file is lost, the connection is closed for good. Call it outside a transaction. */
  function checkFile(): InboxError | undefined {
    const loss = sqlite.open && guard?.check();
    if (loss) {
      guard?.abandon(sqlite, loss);
      lost = lostFile(path, loss);
      logger?.error(`${lost.message}. ${lost.fix}`);
    }
    return lost;
  }

  /** An idle process must notice too, before another opens the new file beside the old -wal file. */
  function checkWhileIdle(): void {
    if (!sqlite.inTransaction && checkFile()) queue(notice.post).catch(() => {});
  }

  /** One connection serves everything, so its users take turns. */
  function inTurn<T>(work: () => T | Promise<T>): Promise<T> {
    return queue(async () => {
      // The driver is synchronous: a long backlog would otherwise starve timers and signals.
      if (performance.now() - breathedAt > BREATHE_MS) {
        await setImmediate();
        breathedAt = performance.now();
      }
      return whenUnlocked(() => {
        if (checkFile()) throw lost;
        if (!sqlite.open) throw new InboxError("usage", "the inbox is closed");
        return work();
      }).catch((error: unknown) => Promise.reject(checkFile() ?? explain(error, path)));
    });
  }

  async function transaction<T>(begin: string, work: (db: Db) => Promise<T>): Promise<T> {
    sqlite.exec(begin);
    try {
      const result = await work(db);
      sqlite.exec("commit");
      return result;
    } finally {
      if (sqlite.inTransaction) sqlite.exec("rollback");
    }
  }

  return {
    label: path,
    types: { int: "integer", serial: "integer primary key autoincrement" },
    keepRowsPlain: () => [],
    batchRunner: () => runBatch,
    lockPrefix: () => `${realpathSync(path)}-holder-`,
    read: (work) => inTurn(() => transaction("begin", work)),
    write: (work) =>
      inTurn(async () => {
        const result = await transaction("begin immediate", work);
        // The file may have gone meanwhile, and then no caller may act on the commit.
        if (checkFile()) throw lost;
        return result;
      }),
    condition: async () => ((await notice.isPosted()) ? { problem: lostByAnother(path) } : {}),
    // No wait here is long.
    limitWaits: () => () => {},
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
        // A read makes the -wal file of a new database.
        pragma("schema_version");
        guard = new FileGuard(path);
        guardTimer = setInterval(checkWhileIdle, GUARD_MS).unref();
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
        throw new InboxError("storage", `${path} is damaged (${verdict})`, { fix: damagedFix() });
      }),
    async close() {
      clearInterval(guardTimer);
      await queue(() => {});
      checkFile();
      sqlite.close();
      guard?.close();
      notice.withdraw();
    },
  };
}
