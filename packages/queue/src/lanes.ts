import { type InboxRecord, type LaneRules, MINUTE, SECOND } from "@linear-inbox/core";
import { insertEach, type Tx, updateEach } from "@linear-inbox/store";
import { issueLabel, laneKeyOf } from "./lane-key.js";

// The queue of lanes. A lane that has work is always in it. One whose records have gone another way
// may be too, until a claim finds it empty.

export const RETRY_PAUSE_MS = SECOND;

/** How long a lane is kept free of wakes for word of its end. */
export const ENDING_MS = 2 * MINUTE;

export const MAX_REFUSAL_WAIT_MS = 30 * SECOND;

/** In SQL, the wait after one more refusal than the row's `refusals`. It doubles from a second. */
export const REFUSAL_WAIT = `case when refusals < 5 then ${SECOND} << cast(refusals as integer) else ${MAX_REFUSAL_WAIT_MS} end`;

interface Placement {
  lane: string;
  issue: string | null;
  rank: number;
}

const NO_PRIORITY = 10_000;

export function placementOf({ per, order }: LaneRules, record: InboxRecord): Placement {
  return {
    lane: laneKeyOf(per, record),
    issue: per === "issue" ? issueLabel(record) : null,
    rank: order === "priority" ? (record.scope?.priority ?? NO_PRIORITY) : 0,
  };
}

const newest = (column: string): string =>
  `${column} = case when excluded.newest_seq >= lanes.newest_seq then excluded.${column} else lanes.${column} end`;

const IS_QUEUED = "(lanes.waiting_since is not null or lanes.retry_at is not null)";

const upsertLanes = insertEach(
  "lanes",
  {
    consumer: "text",
    key: "text",
    waiting_since: "int",
    queue_seq: "int",
    used_at: "int",
    source: "text",
    issue: "text",
    rank: "int",
    newest_seq: "int",
  },
  `on conflict (consumer, key) do update set
     waiting_since = coalesce(lanes.waiting_since, excluded.waiting_since),
     queue_seq = case when ${IS_QUEUED} then lanes.queue_seq else excluded.queue_seq end,
     queue_wake = case when ${IS_QUEUED} then lanes.queue_wake else 0 end,
     ${newest("issue")}, ${newest("rank")}, ${newest("newest_seq")}, used_at = excluded.used_at, end_due_at = null`,
);

/** For records that have become pending, oldest first. A lane that is queued keeps its place. */
export async function enqueue(
  tx: Tx,
  rows: readonly (Placement & { consumer: string; source: string; seq: number; since: number })[],
): Promise<void> {
  const lanes = new Map<string, Parameters<typeof upsertLanes>[1][number]>();
  for (const { consumer, lane: key, source, issue, rank, seq, since } of rows) {
    const id = `${consumer} ${key}`;
    const first = lanes.get(id) ?? { consumer, key, waiting_since: since, queue_seq: seq, used_at: tx.now };
    lanes.set(id, { ...first, source: key === "consumer" ? null : source, issue, rank, newest_seq: seq });
  }
  await upsertLanes(tx, [...lanes.values()]);
}

/** In SQL, for a query on `lanes`. */
const hasPending = (event: InboxRecord["event"]): string => `exists (select 1 from deliveries
  where consumer = lanes.consumer and lane = lanes.key and state = 'pending' and (select event from records where seq = deliveries.seq) = '${event}')`;

/** A mention starts the work whatever blocks it. */
export const IS_MENTIONED = hasPending("mentioned");
export const IS_BLOCKED = `(blocked_by is not null and not ${IS_MENTIONED})`;

/** Sets what a lane waits with from its deliveries and wakes. */
export const RECOUNT = `
  waiting_since = (select since from deliveries
    where consumer = lanes.consumer and lane = lanes.key and state = 'pending' order by seq limit 1),
  retry_at = (select min(settled_at + case when cut is null then ${RETRY_PAUSE_MS} else 0 end) from wakes
    where consumer = lanes.consumer and lane = lanes.key and state = 'uncertain' and attempt < max_attempts),
  blocked_by = case when blocked_by is not null and ${hasPending("assigned")} then blocked_by end`;

const recountLanes = updateEach(
  "lanes",
  { consumer: "text", lane: "text" },
  { set: RECOUNT, where: "consumer = @consumer and key = @lane" },
);

export async function refreshLanes(
  tx: Tx,
  lanes: readonly { consumer: string; lane: string }[],
): Promise<void> {
  await recountLanes(tx, [...new Map(lanes.map((one) => [`${one.consumer} ${one.lane}`, one])).values()]);
}

/** The condition of the index `lanes_queued`. */
export const IN_QUEUE = "open_wake is null and (waiting_since is not null or retry_at is not null)";

const recountQueue = updateEach(
  "lanes",
  { consumer: "text" },
  { set: RECOUNT, where: `consumer = @consumer and ${IN_QUEUE}` },
);

export async function refreshQueue(tx: Tx, consumer: string): Promise<void> {
  await recountQueue(tx, [{ consumer }]);
}

/** In SQL. A wait that ends further ahead than any is set was set before the clock jumped back. */
export const isAhead = (until: string, ms: string): string =>
  `(${until} > @now and ${until} <= @now + ${ms})`;

/** What decides whether a queued lane is ready, for a query on `lanes` that has `@now`, `@pause`, `@window` and `@max_records`. */
export const READY = {
  retryIsDue: `(retry_at is not null and not ${isAhead("retry_at", "@pause")})`,
  windowIsOpen: isAhead("waiting_since + @window", "@window"),
  isFull: `exists (select 1 from deliveries
    where consumer = lanes.consumer and lane = lanes.key and state = 'pending' limit 1 offset @max_records - 1)`,
};
