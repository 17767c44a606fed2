import { SECOND } from "@linear-inbox/core";
import { PostgresAdapter, PostgresIntrospector, PostgresQueryCompiler } from "kysely";
import pg from "pg";
import type { RunBatch } from "../batch.js";
import { type Execute, kyselyOn, MAX_PREPARED_STATEMENTS } from "../dialect.js";
import type { Db } from "../engine.js";
import type { Address } from "./address.js";
import { sqlOf } from "./batch.js";
import { endsSession, explain } from "./errors.js";

export function clientSettings({ connectionString }: Address): pg.ClientConfig {
  // Our own overrides, so that a host's use of `pg` is not changed. Every bigint here fits a number.
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, Number);
  return {
    connectionString,
    types,
    fallback_application_name: "linear-inbox",
    pipeline: true,
    keepAlive: true,
    keepAliveInitialDelayMillis: 30 * SECOND,
    connectionTimeoutMillis: 10 * SECOND,
    query_timeout: 60 * SECOND,
  };
}

/** A pooled client, set up for the inbox. */
export class Connection {
  readonly db: Db;
  /** Set by any failure, after which its state is unknown and it is closed. */
  broken = false;
  /** Set once the session has ended, which rolls back whatever it had not committed. */
  lost = false;
  readonly #client: pg.PoolClient;
  readonly #label: string;
  readonly #names = new Map<string, string>();

  #last = "";

  /** Changes that were sent and not waited for. It rejects if one of them has failed. */
  #sent: Promise<unknown> = Promise.resolve();

  constructor(client: pg.PoolClient, { label }: Address) {
    this.#client = client;
    this.#label = label;
    client.on("error", () => {
      this.broken = true;
      this.lost = true;
    });
    const execute: Execute = async ({ sql: text, parameters }) => {
      const { rows, rowCount } = await this.query({
        name: this.#nameOf(text),
        text,
        values: [...parameters],
      });
      return { rows, numAffectedRows: BigInt(rowCount ?? 0) };
    };
    this.db = kyselyOn(execute, {
      createAdapter: () => new PostgresAdapter(),
      createQueryCompiler: () => new PostgresQueryCompiler(),
      createIntrospector: (db) => new PostgresIntrospector(db),
    });
  }

  async query(query: string | pg.QueryConfig): Promise<pg.QueryResult> {
    // An earlier failure is the cause, and this one's only that the transaction has ended.
    const [, result] = await Promise.all([this.#sent, this.#send(query)]);
    return result;
  }

  /** The server makes a change while this process works out the next. */
  readonly runBatch: RunBatch = async (batch, rows) => {
    const text = sqlOf(batch);
    const query = {
      name: this.#nameOf(text),
      text,
      values: [JSON.stringify(rows, Object.keys(batch.fields))],
    };
    if (batch.kind === "select") return (await this.query(query)).rows;
    this.#sent = Promise.all([this.#sent, this.#send(query)]).then(() => {});
    this.#sent.catch(() => {});
    return [];
  };

  /** Resolves once every change that was sent has been made. */
  flush(): Promise<unknown> {
    return this.#sent;
  }

  #send(query: string | pg.QueryConfig): Promise<pg.QueryResult> {
    return this.#client.query(query).catch((error: unknown) => {
      this.broken = true;
      this.lost ||= endsSession(error);
      throw explain(error, this.#label);
    });
  }

  /** Statements to send with the commit, which saves a round trip. */
  runLast(statements: string): void {
    this.#last = statements;
  }

  end(how: "commit" | "rollback"): Promise<unknown> {
    const before = how === "commit" ? this.#last : "";
    this.#last = "";
    return this.query(before + how);
  }

  #nameOf(text: string): string | undefined {
    if (!this.#names.has(text) && this.#names.size < MAX_PREPARED_STATEMENTS)
      this.#names.set(text, `s${this.#names.size}`);
    return this.#names.get(text);
  }
}

/**
 * A frozen process must not keep the write lock, so the server ends its transaction. Plans are cached
 * while the tables are small, so they are told to use the indexes from the start.
 */
export function sessionSettings({ schema }: Address): string {
  return `set search_path = "${schema}"; set idle_in_transaction_session_timeout = '10s'; set lock_timeout = '30s';
    set default_transaction_isolation = 'read committed'; set enable_seqscan = off; set enable_bitmapscan = off; set jit = off`;
}
