import { setTimeout as sleep } from "node:timers/promises";
import Sqlite from "better-sqlite3";
import pg from "pg";

/** A look into a database from outside the product. */
export interface Probe {
  rows(query: string): Promise<Record<string, unknown>[]>;
  execute(statements: string): Promise<void>;
  /** Whether one of the site's processes has a write transaction open. */
  isWriting(): Promise<boolean>;
  /** Waits until the database has finished with the connections of processes that are gone. */
  settle(): Promise<void>;
  close(): Promise<void>;
}

export function sqliteProbe(path: string): Probe {
  function using<T>(work: (sqlite: Sqlite.Database) => T): T {
    const sqlite = new Sqlite(path, { timeout: 0 });
    try {
      return work(sqlite);
    } finally {
      sqlite.close();
    }
  }
  return {
    rows: async (query) => using((sqlite) => sqlite.prepare<[], Record<string, unknown>>(query).all()),
    execute: async (statements) => void using((sqlite) => sqlite.exec(statements)),
    async isWriting() {
      try {
        using((sqlite) => sqlite.exec("begin immediate"));
        return false;
      } catch (error) {
        if (error instanceof Sqlite.SqliteError && /BUSY|PROTOCOL/.test(error.code)) return true;
        throw error;
      }
    },
    async settle() {},
    async close() {},
  };
}

/** `name` is both the schema and the site's `application_name`. */
export function postgresProbe(server: string, name: string): Probe {
  const pool = new pg.Pool({ connectionString: server, max: 1, options: `-c search_path=${name}` });
  pool.on("error", () => {});
  const rows = async (query: string) => (await pool.query(query)).rows;
  const sessions = `select 1 from pg_stat_activity where application_name = '${name}'`;
  const locked = "pid in (select pid from pg_locks where locktype = 'advisory' and granted)";
  return {
    rows,
    execute: async (statements) => void (await pool.query(statements)),
    isWriting: async () => (await rows(`${sessions} and ${locked}`)).length > 0,
    async settle() {
      while ((await rows(sessions)).length > 0) await sleep(5);
    },
    async close() {
      await rows(`drop schema if exists ${name} cascade`).finally(() => pool.end());
    },
  };
}
