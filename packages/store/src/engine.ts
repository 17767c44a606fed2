import type { InboxError } from "@linear-inbox/core";
import type { Kysely } from "kysely";
import type { RunBatch } from "./batch.js";
import type { Tables } from "./tables.js";

export type Db = Kysely<Tables>;

export interface Meta {
  version: number;
  last_seq: number;
  changes: number;
  subscriptions_id: string;
  now: number;
}

export const SELECT_META = "select version, last_seq, changes, subscriptions_id, now_ms() as now from meta";

/** An engine that saves a round trip by it runs `SELECT_META` as it begins, when `withMeta` allows. */
export type Work<T> = (db: Db, meta?: Meta) => Promise<T>;

export interface WriteOptions {
  /** Starts statements that need nothing of the transaction but its lock. On Postgres they go out with `begin`. */
  first?: ((tx: { runBatch: RunBatch }) => void) | undefined;
  /** Its caller does the work again when a commit is in doubt, so the last changes may go out with the commit. */
  mayRepeat?: boolean | undefined;
}

/** What is wrong with a database that can be read. */
export interface Condition {
  problem?: InboxError;
  readOnly?: true;
}

/** What a database must offer. Both engines define the SQL function `now_ms()`. */
export interface Engine {
  /** Where the data is, with no password. */
  readonly label: string;
  /** Column types for migrations: a 64-bit integer, and a primary key that counts up and is never reused. */
  readonly types: { int: string; serial: string };
  /** For migrations: statements that keep a table's rows of a few kilobytes as they are, which is faster to read. */
  keepRowsPlain(table: string): string[];
  batchRunner(db: Db): RunBatch;
  /** The start of the path of each holder's lock file. */
  lockPrefix(): string;
  /** Runs `work`, which sees only committed data. */
  read<T>(work: (db: Db) => Promise<T>): Promise<T>;
  /** Runs `work` in a transaction. Only one is open across all processes, so `seq` follows commit order. */
  write<T>(work: Work<T>, options?: WriteOptions & { withMeta?: boolean }): Promise<T>;
  /** For between the transactions of a long job. A process that waits for the write lock gets it first. */
  letOthersWrite(): Promise<void>;
  /** Whether the inbox's tables exist. Throws if the place holds something else. */
  isSetUp(db: Db): Promise<boolean>;
  /** Called in the transaction that makes the tables. */
  claim(db: Db): Promise<void>;
  /** Called once the database is known to be ours, before the first write. */
  prepare(): Promise<void>;
  /** Called last in a transaction. It stores the count of changes, which other processes' watchers then get. */
  announce(db: Db, changes: number): Promise<void>;
  /** Calls `listener` soon after another process has announced something. It may call more often. */
  watch(listener: (changes?: number) => void): () => void;
  condition(): Promise<Condition>;
  /** For a shutdown: a silent server is soon given up on, until the function that this returns is called. */
  limitWaits(): () => void;
  /** Reads everything, and throws if some of it is damaged. */
  verify(): Promise<void>;
  /** Makes a serial column go on after the values that were copied into it. */
  countOn(db: Db, table: string, column: string): Promise<void>;
  /** Writes a snapshot to a new file. */
  backUp(path: string): Promise<void>;
  close(): Promise<void>;
}
