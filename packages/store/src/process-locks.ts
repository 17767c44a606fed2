import { readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import type Sqlite from "better-sqlite3";

/**
 * Proof that a process is alive or dead, which no clock can give. Each holder of wakes keeps a file locked.
 * The system frees the lock when the process dies, and not when it sleeps or freezes.
 */
export interface ProcessLocks {
  /** Returns a function that frees the lock. The file stays, to show that its holder has gone. */
  take(id: string): Promise<() => void>;
  /** `unknown` if the file is not here, as for a process on another machine. */
  check(id: string): Promise<"alive" | "dead" | "unknown">;
  /** Removes the files of the dead, except these. Call it in a write, as `take` is. */
  removeDead(kept: readonly string[]): Promise<void>;
  remove(id: string): void;
}

/** A connection that is collected is closed, and its lock with it. */
const held = new Set<Sqlite.Database>();

/** Node cannot lock a file, and SQLite can. */
async function open(path: string, readonly: boolean): Promise<Sqlite.Database> {
  const { default: Database } = await import("better-sqlite3");
  return new Database(path, { readonly, fileMustExist: true, timeout: 0 });
}

/** Each file's path is `prefix` and the holder's id. */
export function processLocks(prefix: string): ProcessLocks {
  function remove(id: string): void {
    try {
      rmSync(prefix + id, { force: true });
    } catch {
      // It is another user's, and does no harm.
    }
  }

  async function check(id: string): ReturnType<ProcessLocks["check"]> {
    let file: Sqlite.Database | undefined;
    try {
      file = await open(prefix + id, true);
      file.pragma("schema_version");
      return "dead";
    } catch (error) {
      return error instanceof Error && "code" in error && error.code === "SQLITE_BUSY" ? "alive" : "unknown";
    } finally {
      file?.close();
    }
  }

  return {
    check,
    remove,

    async take(id) {
      try {
        writeFileSync(prefix + id, "", { flag: "wx" });
        const file = await open(prefix + id, false);
        file.exec("pragma journal_mode = memory; begin exclusive");
        held.add(file);
        return () => void (held.delete(file) && file.close());
      } catch {
        // With no file, others cannot tell that this process has died, and wait for its wakes' timeouts.
        remove(id);
        return () => {};
      }
    },

    async removeDead(kept) {
      const start = basename(prefix);
      for (const name of readdirSync(dirname(prefix))) {
        const id = name.slice(start.length);
        if (name.startsWith(start) && !kept.includes(id) && (await check(id)) === "dead") remove(id);
      }
    },
  };
}
