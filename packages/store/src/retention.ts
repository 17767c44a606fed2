import { DAY, HOUR } from "@linear-inbox/core";
import { selectEach } from "./batch.js";
import { REMOVAL_STEP, removeRecords } from "./log/remove.js";
import { pruneRuns } from "./sources/run-log.js";
import type { Store, Tx } from "./store.js";

export interface Retention {
  recordTtlMs: number;
  consumerTtlMs: number;
  /** The consumers in this process's config. */
  configured: readonly string[];
}

const KEY_TTL_MS = 90 * DAY;
/** A write that keeps failing holds its record this long. */
const WRITE_TTL_MS = 30 * DAY;
const KEPT_WAKES = 50_000;
/** How long a wake counts for the loop guard. */
export const GUARD_MS = HOUR;

async function activeConsumers(tx: Tx, { consumerTtlMs, configured }: Retention): Promise<string[]> {
  const all = await tx.db.selectFrom("consumers").select(["name", "seen_at", "configured_at"]).execute();
  const holders = await tx.db.selectFrom("holders").select(["consumers", "beat_at"]).execute();
  const since = tx.now - consumerTtlMs;
  const attached = holders.flatMap((row): string[] => (row.beat_at > since ? JSON.parse(row.consumers) : []));
  const active = all.filter(
    ({ name, seen_at, configured_at }) =>
      configured.includes(name) || attached.includes(name) || Math.max(seen_at, configured_at) > since,
  );
  // With everyone away, nobody has acknowledged anything.
  return (active.length > 0 ? active : all).map(({ name }) => name);
}

interface Place {
  stored_at: number;
  seq: number;
}

const oldRecords = selectEach<Place & { source: string }>()(
  { stored_at: "int", seq: "int", cutoff: "int" },
  `select seq, source, stored_at from records where (stored_at, seq) > (@stored_at, @seq) and stored_at <= @cutoff
   order by stored_at, seq limit ${REMOVAL_STEP}`,
);

/** What keeps a record. A null consumer keeps it whoever is active. */
const keepers = selectEach<{ seq: number; consumer: string | null }>()(
  { seq: "int", written_after: "int" },
  `select seq, case when state != 'in-wake' then consumer end as consumer from deliveries
   where seq = @seq and state not in ('done', 'withdrawn')
   union all
   select seq, null from outbox where seq = @seq and (state || '') = 'due' and created_at > @written_after`,
);

/** Those of these old records that every active consumer has acknowledged. */
async function finished(
  tx: Tx,
  retention: Retention,
  old: readonly { seq: number; source: string }[],
): Promise<number[]> {
  const active = old.length > 0 ? await activeConsumers(tx, retention) : [];
  if (active.length === 0) return [];
  const floors = await tx.db
    .selectFrom("cursors")
    .select((eb) => ["source", eb.fn.min("seq").as("seq")])
    .where("consumer", "in", active)
    .groupBy("source")
    .execute();
  const floorOf = new Map(floors.map(({ source, seq }) => [source, seq]));
  const passed = old.filter(({ source, seq }) => seq <= (floorOf.get(source) ?? 0));
  const rows = await keepers(
    tx,
    passed.map(({ seq }) => ({ seq, written_after: tx.now - WRITE_TTL_MS })),
  );
  const kept = new Set(
    rows.flatMap(({ seq, consumer }) => (!consumer || active.includes(consumer) ? seq : [])),
  );
  return passed.flatMap(({ seq }) => (kept.has(seq) ? [] : seq));
}

async function pruneLogs(tx: Tx): Promise<void> {
  const { db, now } = tx;
  await db
    .deleteFrom("retired_keys")
    .where("retired_at", "<", now - KEY_TTL_MS)
    .execute();
  await pruneRuns(tx);
  await db
    .deleteFrom("issue_wakes")
    .where("offered_at", "<=", now - GUARD_MS)
    .execute();
  // A wake that is not settled is never dropped.
  const newestTooOld = db.selectFrom("wakes").select((eb) => eb(eb.fn.max("n"), "-", KEPT_WAKES).as("n"));
  await db
    .deleteFrom("wakes")
    .where("n", "<=", newestTooOld)
    .where("state", "=", "consumed")
    .where("holder", "is", null)
    .execute();
}

/**
 * Removes old records that every active consumer has acknowledged, and trims the logs. Returns how many.
 * It walks the old records once, a step to a transaction.
 */
export async function applyRetention(store: Store, retention: Retention): Promise<number> {
  let from: Place = { stored_at: Number.MIN_SAFE_INTEGER, seq: 0 };
  for (let total = 0; ; ) {
    const { removed, next } = await store.write(async (tx) => {
      const old = await oldRecords(tx, [{ ...from, cutoff: tx.now - retention.recordTtlMs }]);
      const seqs = await finished(tx, retention, old);
      await removeRecords(tx, seqs);
      const next = old[REMOVAL_STEP - 1];
      if (!next) await pruneLogs(tx);
      return { removed: seqs.length, next };
    });
    total += removed;
    if (!next) return total;
    from = next;
  }
}
