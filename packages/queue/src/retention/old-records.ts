import { type Store, selectEach, type Tx } from "@linear-inbox/store";
import { WRITE_TTL_MS } from "../outbox/add.js";
import { KEPT } from "../outbox/kinds.js";
import { REMOVAL_STEP } from "./step.js";

export interface Retention {
  recordTtlMs: number;
  consumerTtlMs: number;
  /** The consumers in this process's config. */
  configured: readonly string[];
}

/** Old records looked at in one read. */
const SCAN_STEP = 10 * REMOVAL_STEP;

async function activeConsumers(tx: Tx, { consumerTtlMs, configured }: Retention): Promise<string[]> {
  const [all, holders] = await Promise.all([
    tx.db.selectFrom("consumers").select(["name", "seen_at", "configured_at"]).execute(),
    tx.db.selectFrom("holders").select(["consumers", "beat_at"]).execute(),
  ]);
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
     and ((state || '') = 'due' or (state || '') = 'refused' and kind in ${KEPT})`,
);

/** Those of these old records that every active consumer has acknowledged. */
export async function finished(
  tx: Tx,
  retention: Retention,
  old: readonly OldRecord[],
): Promise<OldRecord[]> {
  if (old.length === 0) return [];
  const active = await activeConsumers(tx, retention);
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

/** Walks the old records once, without the write lock, and gives those that may go, a step at a time. */
export async function* removable(store: Store, retention: Retention): AsyncGenerator<OldRecord[]> {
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
