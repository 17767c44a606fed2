import { randomBytes } from "node:crypto";
import type { InboxRecord } from "@linear-inbox/core";
import { GUARD_MS, insertEach, loadRecords, selectEach, type Tx, updateEach } from "@linear-inbox/store";
import { refreshQueue } from "../lanes.js";
import { countWakes, holdIssue, WAKES_TAKEN } from "./loop-guard.js";
import { type Demand, type ReadyLane, readyLanes } from "./queue.js";
import { deliveriesIn, saveWakes } from "./save.js";
import { type StoredWake, toWake, WAKE_COLUMNS, type Wake } from "./wake.js";

export interface Claimant extends Demand {
  /** A wake takes no further record once their JSON is this long. */
  maxLength: number;
  /** A session has its wake from the moment of the claim. */
  state: "offered" | "delivered";
}

/** A wake that is committed as offered. Whoever gets one must answer for it. */
export interface Offer<C extends Claimant = Claimant> {
  claimant: C;
  wake: Omit<Wake, "n">;
  records: InboxRecord[];
}

export interface Claimed<C extends Claimant> {
  offers: Offer<C>[];
  /** Until there may be another, if nothing else happens. It is 0 if the queue was only put right. */
  waitMs: number;
  unknown: string[];
}

type Planned<C extends Claimant> = Omit<Offer<C>, "records"> & { seqs: number[] };

function asOffered({ now }: Tx, { rules, state }: Claimant, holder: string) {
  return {
    state,
    holder,
    offeredAt: now,
    deadline: now + rules.timeoutMs,
    settledAt: null,
    error: undefined,
  };
}

const selectRetries = selectEach<StoredWake>()(
  { consumer: "text", lane: "text" },
  `select ${WAKE_COLUMNS} from wakes
   where consumer = @consumer and lane = @lane and state = 'uncertain' and attempt < max_attempts
   order by settled_at, n limit 1`,
);

const reopenWakes = updateEach(
  "wakes",
  { id: "text", state: "text", attempt: "int", offeredAt: "int", deadline: "int", holder: "text" },
  {
    set: `state = @state, attempt = @attempt, offered_at = @offeredAt, deadline = @deadline, holder = @holder,
      settled_at = null, error = null`,
    where: "id = @id",
  },
);

async function claimRetries<C extends Claimant>(
  tx: Tx,
  lanes: ReadyLane<C>[],
  holder: string,
): Promise<Planned<C>[]> {
  const wakes = (await selectRetries(tx, lanes)).map(toWake);
  const rows = await deliveriesIn(tx, wakes);
  const planned: Planned<C>[] = [];
  for (const last of wakes) {
    const claimant = lanes.find(({ consumer }) => consumer === last.consumer)?.demand;
    const seqs = rows.flatMap(({ wake, seq }) => (wake === last.id ? seq : [])).sort((a, b) => a - b);
    if (claimant && seqs.length > 0) {
      planned.push({
        claimant,
        seqs,
        wake: { ...last, ...asOffered(tx, claimant, holder), attempt: last.attempt + 1 },
      });
    } else {
      await saveWakes(tx, [
        { before: last, after: { ...last, maxAttempts: last.attempt, error: "its records were purged" } },
      ]);
    }
  }
  await reopenWakes(
    tx,
    planned.map(({ wake }) => wake),
  );
  return planned;
}

interface Pending {
  consumer: string;
  lane: string;
  seq: number;
  issue_id: string | null;
  /** Of the record as JSON, in bytes. */
  length: number;
  /** The consumer's wakes for that issue in the last hour. */
  taken: number;
}

const selectPending = selectEach<Pending>()(
  { consumer: "text", lane: "text", max_records: "int", since: "int" },
  `select consumer, lane, seq, issue_id, ${WAKES_TAKEN} as taken,
     (select octet_length(body) from records where records.seq = deliveries.seq) as length
   from deliveries where consumer = @consumer and lane = @lane and state = 'pending' order by seq limit @max_records`,
);

const insertWakes = insertEach("wakes", {
  id: "text",
  consumer: "text",
  lane: "text",
  state: "text",
  attempt: "int",
  max_attempts: "int",
  seqs: "text",
  offered_at: "int",
  deadline: "int",
  holder: "text",
});

const putInWake = updateEach(
  "deliveries",
  { consumer: "text", seq: "int", wake: "text" },
  { set: "state = 'in-wake', wake = @wake", where: "seq = @seq and consumer = @consumer" },
);

/** The first records that fit, and always one. */
function fitting(pending: readonly Pending[], maxLength: number): Pending[] {
  let length = 0;
  return pending.filter((row, at) => {
    length += row.length;
    return at === 0 || length <= maxLength;
  });
}

async function claimPending<C extends Claimant>(
  tx: Tx,
  lanes: ReadyLane<C>[],
  holder: string,
): Promise<Planned<C>[]> {
  const since = tx.now - GUARD_MS;
  const rows = await selectPending(
    tx,
    lanes.map((one) => ({ ...one, since, max_records: one.demand.rules.maxRecords })),
  );
  const planned: Planned<C>[] = [];
  const taken: (Pending & { wake: string; isCounted: boolean })[] = [];
  const stale = new Set<string>();
  for (const { demand: claimant, consumer, lane } of lanes) {
    const { maxPerIssue, maxAttempts } = claimant.rules;
    const pending = rows.filter((row) => row.consumer === consumer && row.lane === lane);
    const spent = new Set(
      pending.flatMap((row) => (maxPerIssue > 0 && row.taken >= maxPerIssue && row.issue_id) || []),
    );
    for (const issueId of spent) await holdIssue(tx, { consumer, lane, issueId, maxPerIssue });
    if (pending.length === 0) stale.add(consumer);
    if (pending.length === 0 || spent.size > 0) continue;

    const id = `wake_${randomBytes(8).toString("hex")}`;
    const fit = fitting(pending, claimant.maxLength);
    const seqs = fit.map(({ seq }) => seq);
    taken.push(...fit.map((row) => ({ ...row, wake: id, isCounted: maxPerIssue > 0 })));
    const wake = { id, consumer, lane, seqs, attempt: 1, maxAttempts, ...asOffered(tx, claimant, holder) };
    planned.push({ claimant, seqs, wake });
  }
  for (const consumer of stale) await refreshQueue(tx, consumer);
  await insertWakes(
    tx,
    planned.map(({ wake }) => ({
      ...wake,
      max_attempts: wake.maxAttempts,
      offered_at: wake.offeredAt,
      seqs: JSON.stringify(wake.seqs),
    })),
  );
  await putInWake(tx, taken);
  await countWakes(
    tx,
    taken.filter(({ isCounted }) => isCounted),
  );
  return planned;
}

const openLanes = updateEach(
  "lanes",
  { consumer: "text", lane: "text", id: "text" },
  { set: "open_wake = @id", where: "consumer = @consumer and key = @lane" },
);

/** Opens every wake that is due for these consumers. It is one transaction, so no two processes get the same. */
export async function claim<C extends Claimant>(
  tx: Tx,
  claimants: readonly C[],
  holder: string,
): Promise<Claimed<C>> {
  const { lanes, waitMs, unknown } = await readyLanes(tx, claimants);
  const planned = [
    ...(await claimRetries(
      tx,
      lanes.filter(({ retries }) => retries),
      holder,
    )),
    ...(await claimPending(
      tx,
      lanes.filter(({ retries }) => !retries),
      holder,
    )),
  ];
  await openLanes(
    tx,
    planned.map(({ wake }) => wake),
  );
  const recordsAt = await loadRecords(
    tx,
    planned.flatMap(({ seqs }) => seqs),
  );
  if (planned.length > 0) tx.changed = true;
  return {
    offers: planned.map(({ claimant, wake, seqs }) => ({ claimant, wake, records: recordsAt(seqs) })),
    waitMs: planned.length < lanes.length ? 0 : waitMs,
    unknown,
  };
}
