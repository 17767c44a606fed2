import { DAY } from "@linear-inbox/core";
import { REMOVAL_STEP, removeRecords } from "./log/remove.js";
import { pruneRuns } from "./sources/run-log.js";
import type { Store, Tx } from "./store.js";
import { pruneDeliveries } from "./wakes/removal.js";
import { pruneWakes } from "./wakes/wakes.js";

export interface Retention {
  recordTtlMs: number;
  consumerTtlMs: number;
  /** The consumers in this process's config. */
  configured: readonly string[];
}

const KEY_TTL_MS = 90 * DAY;
/** A read mark that keeps failing holds its record this long. */
const MARK_TTL_MS = 30 * DAY;

async function activeConsumers(tx: Tx, { consumerTtlMs, configured }: Retention): Promise<string[]> {
  const all = await tx.db.selectFrom("consumers").select(["name", "seen_at", "configured_at"]).execute();
  const active = all.filter(
    ({ name, seen_at, configured_at }) =>
      configured.includes(name) || Math.max(seen_at, configured_at) > tx.now - consumerTtlMs,
  );
  // With everyone away, nobody has acknowledged anything.
  return (active.length > 0 ? active : all).map(({ name }) => name);
}

async function expired(tx: Tx, retention: Retention): Promise<number[]> {
  const cutoff = tx.now - retention.recordTtlMs;
  const newest = await tx.db
    .selectFrom("records")
    .select("seq")
    .where("stored_at", "<=", cutoff)
    .orderBy("stored_at", "desc")
    .orderBy("seq", "desc")
    .limit(1)
    .executeTakeFirst();
  const active = newest ? await activeConsumers(tx, retention) : [];
  if (!newest || active.length === 0) return [];

  const floors = await tx.db
    .selectFrom("cursors")
    .select((eb) => ["source", eb.fn.min("seq").as("seq")])
    .where("consumer", "in", active)
    .groupBy("source")
    .execute();
  const seqs: number[] = [];
  for (const floor of floors) {
    const rows = await tx.db
      .selectFrom("records")
      .select("seq")
      .where("source", "=", floor.source)
      .where("seq", "<=", Math.min(floor.seq, newest.seq))
      .where("stored_at", "<=", cutoff)
      .where(({ not, exists, selectFrom }) =>
        not(
          exists(
            selectFrom("deliveries")
              .select("consumer")
              .whereRef("deliveries.seq", "=", "records.seq")
              .where((eb) =>
                eb.or([
                  eb("state", "=", "in-wake"),
                  eb("state", "!=", "done").and("consumer", "in", active),
                  eb("mark", "=", "wanted").and("done_at", ">", tx.now - MARK_TTL_MS),
                ]),
              ),
          ),
        ),
      )
      .orderBy("seq")
      .limit(REMOVAL_STEP - seqs.length)
      .execute();
    seqs.push(...rows.map(({ seq }) => seq));
  }
  return seqs;
}

/** Removes old records that every active consumer has acknowledged, and trims the logs. Returns how many. */
export async function applyRetention(store: Store, retention: Retention): Promise<number> {
  for (let total = 0; ; ) {
    const removed = await store.write(async (tx) => {
      const seqs = await expired(tx, retention);
      await removeRecords(tx, seqs);
      if (seqs.length === REMOVAL_STEP) return seqs.length;
      await tx.db
        .deleteFrom("retired_keys")
        .where("retired_at", "<", tx.now - KEY_TTL_MS)
        .execute();
      await pruneRuns(tx);
      await pruneWakes(tx);
      await pruneDeliveries(tx);
      return seqs.length;
    });
    total += removed;
    if (removed < REMOVAL_STEP) return total;
  }
}
