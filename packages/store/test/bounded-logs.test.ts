import { DAY } from "@linear-inbox/core";
import { applyRetention } from "@linear-inbox/queue";
import { sql } from "kysely";
import { describe, expect, test } from "vitest";
import { engines } from "../../../test/support/database.js";
import { newStore } from "../../queue/test/harness.js";
import { logDecisions } from "../src/index.js";

describe.each(engines)("on %s", (engine) => {
  /** Puts in `count` rows, with `n` counting from 1. */
  async function filled(table: string, count: number, values: string) {
    const { store } = await newStore(engine);
    const insert = `with recursive numbers (n) as (select 1 union all select n + 1 from numbers where n < ${count})
      insert into ${table} select ${values} from numbers`;
    await store.write((tx) => sql.raw(insert).execute(tx.db));
    return {
      store,
      retain: () => applyRetention(store, { recordTtlMs: DAY, consumerTtlMs: DAY, configured: [] }),
      one: async (query: string) => (await store.read((tx) => sql.raw(query).execute(tx.db))).rows[0],
    };
  }

  test("the run log keeps a source's newest 10,000 runs that were not idle", async () => {
    const { retain, one } = await filled("runs (source, outcome, started_at)", 10_020, "'a', 'failed', n");
    await retain();
    expect(await one("select count(*) as kept, min(id) as oldest from runs")).toEqual({
      kept: 10_000,
      oldest: 21,
    });
  });

  test.each([
    ["runs", "(source, outcome, started_at, idle)", "'a', 'ok', n, 1", 1000],
    ["retired_keys", "(source, key, reason, retired_at)", "'a', 'k' || n, 'twin', n", 0],
    ["issue_wakes", "(consumer, issue_id, wake, offered_at)", "'inbox', 'i', 'w', n", 0],
    ["attempts", "(wake, attempt, offered_at, ended_at, state)", "'w', n, n, n, 'consumed'", 0],
    ["lanes", "(consumer, key, used_at, end_due_at)", "'inbox', 'k' || n, n, n", 0],
    [
      "stops",
      "(consumer, source, key, issue_id, kind, created_at, seq, stored_at)",
      "'inbox', 'a', 'k' || n, 'i', 'closed', n, n, n",
      0,
    ],
  ])("old rows of %s go 100 to a transaction", async (table, columns, values, kept) => {
    const { store, one } = await filled(`${table} ${columns}`, kept + 250, values);
    const left = [];
    async function write(...args) {
      const result = await store.write(...args);
      left.push((await one(`select count(*) as n from ${table}`)).n - kept);
      return result;
    }
    await applyRetention({ ...store, write }, { recordTtlMs: DAY, consumerTtlMs: DAY, configured: [] });
    expect(left).toEqual([150, 50, 0]);
  });

  test("the decision log keeps its newest 50,000", async () => {
    const { store, one } = await filled(
      "decisions (source, key, decided_at, body)",
      50_000,
      "'a', 'k', n, '{}'",
    );
    const decision = { key: "k", action: "dropped", rule: "test", origin: "test" } as const;
    await store.write((tx) => logDecisions(tx, "a", [decision, decision]));
    const left = await one("select count(*) as kept, min(id) as oldest from decisions");
    expect(left).toEqual({ kept: 50_000, oldest: 3 });
  });

  test("the wake log keeps its newest 50,000, and any that is not settled", async () => {
    const { retain, one } = await filled(
      "wakes (id, consumer, state, attempt, max_attempts, seqs, offered_at, deadline)",
      50_020,
      "'w' || n, 'inbox', case n when 1 then 'uncertain' else 'consumed' end, 1, 1, '[]', n, n",
    );
    await retain();
    expect(await one("select count(*) as kept, min(n) as oldest from wakes")).toEqual({
      kept: 50_001,
      oldest: 1,
    });
  });
});
