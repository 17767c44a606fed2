import { setTimeout as sleep } from "node:timers/promises";
import Sqlite from "better-sqlite3";
import pg from "pg";

/** A look into a database from outside the product. */
export interface Probe {
  /** Runs one statement, and returns how many rows it changed. */
  change(statement: string): Promise<number>;
  /** Whether one of the site's processes has a write transaction open. */
  isWriting(): Promise<boolean>;
  /** Waits until the database has finished with the connections of processes that are gone. */
  settle(): Promise<void>;
  close(): Promise<void>;
}

export function sqliteProbe(path: string): Probe {
  function change(statement: string): number {
    const sqlite = new Sqlite(path, { timeout: 0 });
    try {
      return sqlite.prepare(statement).run().changes;
    } finally {
      sqlite.close();
    }
  }
  return {
    change: async (statement) => change(statement),
    async isWriting() {
      try {
        change("begin immediate");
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
  const change = async (statement: string) => (await pool.query(statement)).rowCount ?? 0;
  const sessions = `select 1 from pg_stat_activity where application_name = '${name}'`;
  const locked = "pid in (select pid from pg_locks where locktype = 'advisory' and granted)";
  return {
    change,
    isWriting: async () => (await change(`${sessions} and ${locked}`)) > 0,
    async settle() {
      while (await change(sessions)) await sleep(5);
    },
    async close() {
      await change(`drop schema if exists ${name} cascade`).finally(() => pool.end());
    },
  };
}
