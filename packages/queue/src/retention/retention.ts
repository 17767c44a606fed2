import { DAY, HOUR } from "@linear-inbox/core";
import type { Store, Tx } from "@linear-inbox/store";
import { deleteEach, pruneRuns, selectEach } from "@linear-inbox/store";
import { WRITE_TTL_MS } from "../outbox/add.js";
import { REMOVAL_STEP, removeRecords } from "./remove-records.js";

export interface Retention {
  recordTtlMs: number;
  consumerTtlMs: number;
  /** The consumers in this process's config. */
  configured: readonly string[];
}

const KEY_TTL_MS = 90 * DAY;
/** Old records looked at in one read. */
const SCAN_STEP = 10 * REMOVAL_STEP;
const KEPT_WAKES = 50_000;
const ATTEMPT_TTL_MS = 30 * DAY;
const CLOSED_LANE_TTL_MS = 90 * DAY;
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

interface OldRecord {
  seq: number;
  source: string;
  stored_at: number;
}

const oldRecords = selectEach<OldRecord>()(
  { stored_at: "int", seq: "int", cutoff: "int" },
  `select seq, source, stored_at from records where (stored_at, seq) > (@stored_at, @seq) and stored_at <= @cutoff
   order by stored_at, seq limit ${SCAN_STEP}`,
);

/** What keeps a record. A null consumer keeps it whoever is active. */
const keepers = selectEach<{ seq: number; consumer: string | null }>()(
  { seq: "int", written_after: "int" },
  `select seq, case when state != 'in-wake' then consumer end as consumer from deliveries
   where seq = @seq and state not in ('done', 'withdrawn')
   union all
   select seq, null from outbox where seq = @seq and created_at > @written_after
     and ((state || '') = 'due' or (state || '') = 'refused' and kind in ('reply', 'failure'))`,
);

/** Those of these old records that every active consumer has acknowledged. */
async function finished(tx: Tx, retention: Retention, old: readonly OldRecord[]): Promise<OldRecord[]> {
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
  return passed.filter(({ seq }) => !kept.has(seq));
}

const deleteKeys = deleteEach(
  "retired_keys",
  { key: "text", source: "text" },
  "key = @key and source = @source",
);

/** Tells whether there may be more. */
async function forgetOldKeys(tx: Tx): Promise<boolean> {
  const old = await tx.db
    .selectFrom("retired_keys")
    .select(["key", "source"])
    .where("retired_at", "<", tx.now - KEY_TTL_MS)
    .limit(REMOVAL_STEP)
    .execute();
  await deleteKeys(tx, old);
  return old.length === REMOVAL_STEP;
}

async function pruneLogs(tx: Tx): Promise<void> {
  const { db, now } = tx;
  await pruneRuns(tx);
  await db
    .deleteFrom("issue_wakes")
    .where("offered_at", "<=", now - GUARD_MS)
    .execute();
  // A wake that is not settled is never dropped.
  const newestTooOld = db.selectFrom("wakes").select((eb) => eb(eb.fn.max("n"), "-", KEPT_WAKES).as("n"));
  const settled = ["consumed", "stopped"] as const;
  await db
    .deleteFrom("wakes")
    .where("n", "<=", newestTooOld)
    .where("state", "in", settled)
    .where("holder", "is", null)
    .where("tell_at", "is", null)
    .execute();
  await db
    .deleteFrom("attempts")
    .where("ended_at", "<", now - ATTEMPT_TTL_MS)
    .execute();
  await db
    .deleteFrom("stops")
    .where("stored_at", "<", now - KEY_TTL_MS)
    .execute();
  // A lane keeps an issue's conversation, so it goes only long after that issue was closed.
  await db
    .deleteFrom("lanes")
    .where("closed_at", "<", now - CLOSED_LANE_TTL_MS)
    .where("used_at", "<", now - CLOSED_LANE_TTL_MS)
    .where(({ not, exists, selectFrom }) =>
      not(
        exists(
          selectFrom("deliveries")
            .select("seq")
            .whereRef("deliveries.consumer", "=", "lanes.consumer")
            .where("state", "in", ["pending", "held", "in-wake"])
            .whereRef("lane", "=", "lanes.key"),
        ),
      ),
    )
    .where("open_wake", "is", null)
    .execute();
}

/** Walks the old records once, without the write lock, and gives those that may go, a step at a time. */
async function* removable(store: Store, retention: Retention): AsyncGenerator<OldRecord[]> {
  let from: Omit<OldRecord, "source"> | undefined = { stored_at: Number.MIN_SAFE_INTEGER, seq: 0 };
  while (from) {
    const place: Omit<OldRecord, "source"> = from;
    const { found, next } = await store.read(async (tx) => {
      const old = await oldRecords(tx, [{ ...place, cutoff: tx.now - retention.recordTtlMs }]);
      return { found: await finished(tx, retention, old), next: old[SCAN_STEP - 1] };
    });
    while (found.length > 0) yield found.splice(0, REMOVAL_STEP);
    from = next;
  }
}

/** Removes old records that every active consumer has acknowledged, and trims the logs. Returns how many. */
export async function applyRetention(store: Store, retention: Retention): Promise<number> {
  let total = 0;
  for await (const step of removable(store, retention)) {
    total += await store.write(async (tx) => {
      // Since the read, a consumer may have gone back to one of them.
      const seqs = (await finished(tx, retention, step)).map(({ seq }) => seq);
      return removeRecords(tx, seqs);
    });
    if (step.length === REMOVAL_STEP) await store.letOthersWrite();
  }
  while (await store.write(forgetOldKeys)) await store.letOthersWrite();
  await store.write(pruneLogs);
  return total;
}
