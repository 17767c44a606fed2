import type { WakeRules } from "@linear-inbox/core";
import { fromJson, fromTime, selectEach, type Tx } from "@linear-inbox/store";
import { IN_QUEUE, IS_BLOCKED, READY } from "../lanes.js";
import { lanesWithIssues } from "./named-issues.js";
import { type OwnWait, queueReason, type SharedWaits } from "./queue-reason.js";
import type { QueuedLane, QueueStatus } from "./types.js";

export interface Queue extends SharedWaits {
  name: string;
  /** Unknown if this process's config does not have the consumer's wake. */
  rules: WakeRules | undefined;
}

interface LaneRow {
  lane: string;
  issue: string | null;
  waiting_since: number | null;
  own: OwnWait;
  blocked_by?: string | null;
}

const MAX_COUNTED = 1000;

export const EMPTY_QUEUE: QueueStatus = { lanes: 0, capped: false, reasons: {}, first: [] };

const OF_LANE = "consumer = lanes.consumer and lane = lanes.key";
// A lane's times may stay set after its work has gone.
const HAS_WORK = `((select 1 from deliveries where ${OF_LANE} and state = 'pending' limit 1) is not null
  or (select 1 from wakes where ${OF_LANE} and state = 'uncertain' and attempt < max_attempts limit 1) is not null)`;
const OWN = `case when ${IS_BLOCKED} then 'blocked' when refusals > 0 then 'backoff' when retry_at is not null then 'retry'
  when ${READY.windowIsOpen} and not ${READY.isFull} then 'coalescing'
  else 'ready' end as own`;
// While a wake is open, its lane still has the time of that wake's records.
const SINCE = `case when open_wake is null then waiting_since
  else (select since from deliveries where ${OF_LANE} and state = 'pending' order by seq limit 1) end as waiting_since`;
const LANES = `select key as lane, issue, blocked_by, ${SINCE}, ${OWN} from lanes where consumer = @consumer`;
const QUEUED = `${LANES} and ${IN_QUEUE} and ${HAS_WORK} order by rank, queue_seq, queue_wake`;

const FIELDS = { consumer: "text", now: "int", window: "int", max_records: "int" } as const;
const selectOpen = selectEach<LaneRow>()(FIELDS, `${LANES} and open_wake is not null and ${HAS_WORK}`);
const selectFirst = selectEach<LaneRow>()({ ...FIELDS, listed: "int" }, `${QUEUED} limit @listed`);
const selectCounts = selectEach<{ own: OwnWait; count: number }>()(
  FIELDS,
  `select own, count(*) as count from (${QUEUED} limit ${MAX_COUNTED}) as queued group by own`,
);
const selectOne = selectEach<LaneRow>()({ ...FIELDS, lane: "text" }, `${LANES} and key = @lane`);

function fieldsOf({ now }: Tx, { name, rules }: Queue) {
  return {
    consumer: name,
    now,
    window: rules?.coalesceMs ?? 0,
    max_records: rules?.maxRecords ?? 1,
  };
}

function entryOf(queue: Queue, { lane, issue, waiting_since, own, blocked_by = null }: LaneRow): QueuedLane {
  const behind = queue.running.find((wake) => wake.lane === lane)?.id;
  return {
    lane,
    issue: issue ?? undefined,
    reason: queueReason(queue, own, lane),
    behind,
    ...(own === "blocked" && { blockers: fromJson(blocked_by) }),
    since: fromTime(waiting_since),
  };
}

/** It reads only lanes that are open or queued, so those that are done cost nothing. */
export async function describeQueue(tx: Tx, queue: Queue, listed = 10): Promise<QueueStatus> {
  const fields = [{ ...fieldsOf(tx, queue), listed }];
  const open = (await selectOpen(tx, fields)).map((row) => entryOf(queue, row));
  const first = await selectFirst(tx, fields);
  const counts = first.length > 0 ? await selectCounts(tx, fields) : [];
  const reasons: QueueStatus["reasons"] = {};
  let lanes = 0;
  for (const { reason, count } of [
    ...open.map(({ reason }) => ({ reason, count: 1 })),
    ...counts.map(({ own, count }) => ({ reason: queueReason(queue, own), count })),
  ]) {
    reasons[reason] = (reasons[reason] ?? 0) + count;
    lanes += count;
  }
  const capped = lanes - open.length === MAX_COUNTED;
  return {
    lanes,
    capped,
    reasons,
    first: await lanesWithIssues(tx, queue.name, [...open, ...first.map((row) => entryOf(queue, row))]),
  };
}

/** Why a record in this lane waits. */
export async function describeLane(tx: Tx, queue: Queue, lane: string): Promise<QueuedLane> {
  const [row] = await selectOne(tx, [{ ...fieldsOf(tx, queue), lane }]);
  return entryOf(queue, row ?? { lane, issue: null, waiting_since: null, own: "ready" });
}
