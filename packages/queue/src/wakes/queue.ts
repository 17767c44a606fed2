import type { LaneRules, WakeRules } from "@linear-inbox/core";
import { fromJson, selectEach, type Tx } from "@linear-inbox/store";
import { MAX_MISSES } from "../holders.js";
import { perOf } from "../lane-key.js";
import {
  ENDING_MS,
  IN_QUEUE,
  IS_BLOCKED,
  IS_MENTIONED,
  isAhead,
  MAX_REFUSAL_WAIT_MS,
  READY,
  RETRY_PAUSE_MS,
} from "../lanes.js";
import { GUARD_MS } from "../retention/retention.js";
import { subscriptionsOf } from "../subscriptions/subscriptions.js";
import { type Delivered, ITS_RECORD } from "./delivered.js";
import { allowance } from "./pause.js";
import type { Wake } from "./wake.js";

// Which lanes may have a wake now, and when the next may.

/** A consumer for whom this process can start wakes. */
export interface Demand {
  consumer: string;
  rules: WakeRules;
  /** The most that it takes now. */
  slots: number;
  /** The coalescing window and the pause before a retry are not waited for. */
  skipsWindow: boolean;
  /** Nor is the backoff after `unavailable`. */
  skipsBackoff: boolean;
  /** Lanes that it has refused, and is not asked about again. */
  refused: readonly string[];
}

interface LaneState {
  consumer: string;
  lane: string;
  issue: string | null;
  turn: number;
  session: string | null;
  dir: string | null;
  previous: Wake["state"] | null;
  /** 1 if a retry goes first. */
  retries: number;
  /** 1 if its assignment is to wait for any blocker. */
  may_wait: number;
}

/** A pending delivery, with its record. */
export interface Pending extends Delivered {
  consumer: string;
  lane: string;
  /** The consumer's wakes for that issue in the last hour. */
  taken: number;
}

export type ReadyLane<D extends Demand = Demand> = LaneState & { demand: D; pending: Pending[] };

interface ConsumerState {
  name: string;
  /** The end of its backoff, if that is ahead. */
  retry_at: number | null;
  refusals: number;
  failures: number;
  failing_on: string | null;
  pause: string | null;
  /** Its open wakes, without those of a holder that has fallen silent. */
  open: number;
  /** The key of one lane with an open wake. */
  open_lane: string | null;
  untold: number;
}

const OPEN = "from lanes where consumer = @consumer and open_wake is not null";

// A silent holder keeps its own lanes waiting, and takes no place from the others.
const COUNTED = `${OPEN} and not exists (select 1 from wakes where wakes.id = lanes.open_wake
  and (select misses from holders where holders.id = wakes.holder) >= ${MAX_MISSES})`;
const selectConsumers = selectEach<ConsumerState>()(
  { consumer: "text", now: "int" },
  `select name, case when ${isAhead("retry_at", `${MAX_REFUSAL_WAIT_MS}`)} then retry_at end as retry_at, refusals,
     failures, failing_on, pause, (select count(*) ${COUNTED}) as open, (select key ${OPEN} limit 1) as open_lane,
     (select count(*) from wakes where consumer = @consumer and tell_at is not null) as untold
   from consumers where name = @consumer`,
);

const selectOpenSince = selectEach<{ offered_at: number }>()(
  { consumer: "text" },
  `select offered_at from wakes where id in (select open_wake ${COUNTED})`,
);

// In a consumer's only lane, one record that keeps failing must hold up no other.
const RECORDS_ARE_DUE = `(waiting_since is not null and (retry_at is null or key = 'consumer')
  and (not ${READY.windowIsOpen} or ${READY.isFull}))`;

const WAITS = { consumer: "text", now: "int", window: "int", pause: "int", backoff: "int" } as const;

/** For a query on `deliveries`. */
export const WAKES_TAKEN = `(select count(*) from issue_wakes
  where consumer = deliveries.consumer and issue_id = deliveries.issue_id and offered_at > @now - ${GUARD_MS})`;

const FREE_PLACES = `(select case when open >= @concurrency then 0 when @concurrency - open < @slots then @concurrency - open
  else @slots end from (select count(*) as open ${COUNTED}) as counted)`;

type ReadyRow = LaneState & (Omit<Pending, "consumer" | "lane"> | { seq: null });

// The lanes, their oldest pending deliveries and those records, in one statement.
const selectReady = selectEach<ReadyRow>()(
  { ...WAITS, max_records: "int", concurrency: "int", slots: "int", refused: "int", waits: "int" },
  `select consumer, key as lane, issue, turn, session, dir, previous, case when ${READY.retryIsDue} then 1 else 0 end as retries,
     case when @waits = 1 and not ${IS_MENTIONED} then 1 else 0 end as may_wait
   from lanes where consumer = @consumer and ${IN_QUEUE} and (${READY.retryIsDue} or ${RECORDS_ARE_DUE})
     and (refused_until is null or not ${isAhead("refused_until", "@backoff")})
     and (ending_until is null or not ${isAhead("ending_until", `${ENDING_MS}`)}) and (@waits = 0 or not ${IS_BLOCKED})
   order by rank, queue_seq, queue_wake limit ${FREE_PLACES} + @refused`,
  `select seq, source, issue_id, ${WAKES_TAKEN} as taken
   from deliveries where consumer = @consumer and lane = @1.lane and state = 'pending' order by seq limit @max_records`,
  ITS_RECORD,
);

function lanesIn(rows: readonly ReadyRow[]): (LaneState & { pending: Pending[] })[] {
  const lanes = new Map<string, LaneState & { pending: Pending[] }>();
  for (const row of rows) {
    const key = `${row.consumer} ${row.lane}`;
    const lane = lanes.get(key) ?? { ...row, pending: [] };
    lanes.set(key, lane);
    if (row.seq !== null) lane.pending.push(row);
  }
  return [...lanes.values()];
}

const soonest = (until: string, ms: string): string =>
  `min(case when ${isAhead(until, ms)} then ${until} end)`;

const selectNext = selectEach<Record<"window_end" | "retry" | "backoff_end" | "ending_end", number | null>>()(
  WAITS,
  `select ${soonest("waiting_since + @window", "@window")} as window_end, ${soonest("retry_at", "@pause")} as retry,
     ${soonest("refused_until", "@backoff")} as backoff_end, ${soonest("ending_until", `${ENDING_MS}`)} as ending_end
   from lanes where consumer = @consumer and ${IN_QUEUE}`,
);

const NEVER = Number.POSITIVE_INFINITY;

/** How many wakes the consumer may start now, and how long until that may be more. */
async function capacity(
  tx: Tx,
  demand: Demand,
  lanes: LaneRules,
  state: ConsumerState,
): Promise<{ slots: number; waitMs: number }> {
  const { rules, skipsBackoff, refused } = demand;
  // A lane made under another `per` may hold any issue.
  if (state.open_lane !== null && perOf(state.open_lane) !== lanes.per) return { slots: 0, waitMs: NEVER };
  // One lane's refusal may be its own trouble. More than a full round of them is the receiver's.
  if (refused.length > lanes.concurrency) return { slots: 0, waitMs: NEVER };
  const isAway = lanes.per === "consumer" || state.refusals > lanes.concurrency;
  if (isAway && !skipsBackoff && state.retry_at !== null)
    return { slots: 0, waitMs: state.retry_at - tx.now };

  const open = state.failures > 0 || state.pause ? await selectOpenSince(tx, [demand]) : [];
  const limits = { pauseAfter: rules.pauseAfter, openSince: open.map(({ offered_at }) => offered_at) };
  const { slots, waitMs } = allowance(
    { failures: state.failures, onlyOn: state.failing_on, pause: fromJson(state.pause) },
    limits,
    tx.now,
  );
  return { slots: Math.min(slots, demand.slots, lanes.concurrency - state.open), waitMs };
}

/** A lane left from another `per` goes alone, and those behind it wait for that. */
function withoutClashes<Lane extends LaneState>(
  rows: readonly Lane[],
  per: LaneRules["per"],
  hasOpen: boolean,
): Lane[] {
  const at = rows.findIndex(({ lane }) => perOf(lane) !== per);
  return at === -1 ? [...rows] : rows.slice(0, at === 0 && !hasOpen ? 1 : at);
}

export interface Ready<D extends Demand> {
  lanes: ReadyLane<D>[];
  /** Asks how long it is until another may be, if nothing else happens. */
  nextInMs(): Promise<number>;
  /** Consumers that do not exist. */
  unknown: string[];
  /** Those with a stopped wake whose receiver has yet to be told. */
  untold: D[];
}

/** At most one demand for each consumer. It changes nothing. */
export async function readyLanes<D extends Demand>(tx: Tx, demands: readonly D[]): Promise<Ready<D>> {
  const { now } = tx;
  const subscriptions = await subscriptionsOf(tx);
  const asking = demands.flatMap((demand) => {
    const { consumer, rules, skipsWindow, skipsBackoff, refused } = demand;
    if (!rules.following || subscriptions.byConsumer.get(consumer)?.wake?.following === false) return [];
    const { concurrency } = subscriptions.lanesOf(consumer);
    return {
      demand,
      consumer,
      now,
      concurrency,
      slots: Math.min(demand.slots, concurrency),
      refused: refused.length,
      waits: rules.waitsForBlockers ? 1 : 0,
      window: skipsWindow ? 0 : rules.coalesceMs,
      pause: skipsWindow ? 0 : RETRY_PAUSE_MS,
      backoff: skipsBackoff ? 0 : MAX_REFUSAL_WAIT_MS,
      max_records: rules.maxRecords,
    };
  });
  const [consumers, rows] = await Promise.all([
    selectConsumers(
      tx,
      demands.map(({ consumer }) => ({ consumer, now })),
    ),
    selectReady(tx, asking),
  ]);
  const states = new Map(consumers.map((row) => [row.name, row]));
  const found = lanesIn(rows);
  const lanes: ReadyLane<D>[] = [];
  const waits: number[] = [];
  const unfilled: typeof asking = [];
  for (const asked of asking) {
    const { demand, consumer } = asked;
    const state = states.get(consumer);
    if (!state) continue;
    const rules = subscriptions.lanesOf(consumer);
    const { slots, waitMs } = await capacity(tx, demand, rules, state);
    waits.push(waitMs);
    if (slots <= 0) continue;
    const own = found
      .filter((row) => row.consumer === consumer && !demand.refused.includes(row.lane))
      .slice(0, slots);
    for (const row of withoutClashes(own, rules.per, state.open_lane !== null))
      lanes.push({ ...row, demand });
    if (own.length < slots && !demand.skipsWindow) unfilled.push(asked);
  }
  return {
    lanes,
    async nextInMs() {
      const times = (await selectNext(tx, unfilled)).flatMap((next) => Object.values(next));
      return Math.min(...waits, ...times.flatMap((at) => (at === null ? [] : at - now)));
    },
    unknown: demands.flatMap(({ consumer }) => (states.has(consumer) ? [] : consumer)),
    untold: demands.filter(({ consumer }) => states.get(consumer)?.untold),
  };
}
