import { type InboxRecord, isoTime, notice } from "@linear-inbox/core";
import { insertEach, loadRecords, type Store, selectEach, type Tx } from "@linear-inbox/store";
import { holdDeliveries, releaseDeliveries } from "../deliveries/transitions.js";
import { storeAndDistribute } from "../distribute.js";
import { refreshLanes } from "../lanes.js";
import { GUARD_MS } from "../retention/retention.js";

// Two agents can answer each other for ever, so an issue wakes a consumer only so often in an hour.
// Issue ids here are in their column form.

const insertCounts = insertEach(
  "issue_wakes",
  { consumer: "text", issue_id: "text", wake: "text", offered_at: "int" },
  "on conflict do nothing",
);

export async function countWakes(
  tx: Tx,
  deliveries: readonly { consumer: string; issue_id: string | null; wake: string }[],
): Promise<void> {
  await insertCounts(
    tx,
    deliveries.flatMap((row) => (row.issue_id ? { ...row, offered_at: tx.now } : [])),
  );
}

interface Hold {
  consumer: string;
  lane: string;
  issueId: string;
  maxPerIssue: number;
}

async function storeNotice(tx: Tx, { consumer, maxPerIssue }: Hold, first: InboxRecord): Promise<void> {
  const issue = first.scope?.issue?.identifier;
  const summary = `[${issue}] Records are held: ${consumer} was woken ${maxPerIssue} times in an hour for this issue`;
  const draft = notice({
    key: `loop:${consumer}:${first.seq}:${tx.now}`,
    summary,
    content: `${summary}. Two agents may be answering each other. Do not answer this notice. The records flow again as the hour's count allows, or after: linear-inbox wakes release ${issue} --consumer ${consumer}`,
    createdAt: isoTime(tx.now),
    scope: first.scope,
    data: { notice: "loop", consumer, issue },
  });
  await storeAndDistribute(tx, {
    source: { name: first.source },
    drafts: [draft],
    origin: "loop guard",
    onlyFor: consumer,
  });
}

/** Holds an issue's pending records. The consumer is told, unless the issue is held or was in the last hour. */
export async function holdIssue(tx: Tx, hold: Hold): Promise<void> {
  const { db, now } = tx;
  const { consumer, lane, issueId: issue_id } = hold;
  const key = { consumer, issue_id };
  const stillHeld = await db
    .selectFrom("deliveries")
    .select("seq")
    .where((eb) => eb.and({ ...key, state: "held" }))
    .limit(1)
    .executeTakeFirst();
  const last = await db
    .selectFrom("loop_notices")
    .select("held_at")
    .where((eb) => eb.and(key))
    .executeTakeFirst();
  const held = await holdDeliveries(tx, { ...key, lane });
  await db
    .insertInto("loop_notices")
    .values({ ...key, held_at: now })
    .onConflict((conflict) => conflict.columns(["consumer", "issue_id"]).doUpdateSet({ held_at: now }))
    .execute();
  await refreshLanes(tx, [hold]);
  tx.changed = true;
  if (stillHeld || (last && last.held_at > now - GUARD_MS)) return;
  const seqs = [held.reduce((least, { seq }) => Math.min(least, seq), tx.lastSeq)];
  for (const first of (await loadRecords(tx, seqs))(seqs)) await storeNotice(tx, hold, first);
}

/** Returns how many records flow again. */
export async function unhold(tx: Tx, consumer: string, issueId: string): Promise<number> {
  const lanes = await releaseDeliveries(tx, { consumer, issue_id: issueId });
  await refreshLanes(tx, lanes);
  if (lanes.length > 0) tx.changed = true;
  return lanes.length;
}

const selectHeld = selectEach<{ consumer: string; issue_id: string; spent_at: number | null }>()(
  { consumer: "text", max: "int", skip: "int" },
  `select consumer, issue_id, (select offered_at from issue_wakes
       where @max > 0 and consumer = held.consumer and issue_id = held.issue_id
       order by offered_at desc limit 1 offset @skip) as spent_at
   from (select distinct consumer, issue_id from deliveries where consumer = @consumer and state = 'held') as held`,
);

/** When each held issue of these consumers may flow again. */
export async function holdEnds(
  tx: Tx,
  limits: readonly { consumer: string; maxPerIssue: number }[],
): Promise<{ consumer: string; issueId: string; until: number }[]> {
  const rows = await selectHeld(
    tx,
    limits.map(({ consumer, maxPerIssue: max }) => ({ consumer, max, skip: Math.max(0, max - 1) })),
  );
  return rows.map(({ consumer, issue_id, spent_at }) => ({
    consumer,
    issueId: issue_id,
    until: spent_at === null ? tx.now : spent_at + GUARD_MS,
  }));
}

/** Frees the issues whose hour's count allows it. Returns how long until the next does. */
export function endHolds(
  store: Store,
  limits: readonly { consumer: string; maxPerIssue: number }[],
): Promise<number> {
  return store.write(async (tx) => {
    let waitMs = Number.POSITIVE_INFINITY;
    for (const { consumer, issueId, until } of await holdEnds(tx, limits)) {
      const leftMs = until - tx.now;
      if (leftMs > 0) waitMs = Math.min(waitMs, leftMs);
      else await unhold(tx, consumer, issueId);
    }
    return waitMs;
  });
}
