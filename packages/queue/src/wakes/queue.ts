import type { LaneRules, WakeRules } from "@linear-inbox/core";
import { fromJson, selectEach, type Tx } from "@linear-inbox/store";
import { MAX_MISSES } from "../holders.js";
import { perOf } from "../lane-key.js";
import { IN_QUEUE, MAX_REFUSAL_WAIT_MS, RETRY_PAUSE_MS } from "../lanes.js";
import { subscriptionsOf } from "../subscriptions/subscriptions.js";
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
}

export type ReadyLane<D extends Demand = Demand> = LaneState & { demand: D };

/** A wait that ends further ahead than any is set was set before the clock jumped back. */
const isAhead = (until: string, ms: string): string => `(${until} > @now and ${until} <= @now + ${ms})`;
const WINDOW_END = "waiting_since + @window";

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

const RETRY_IS_DUE = `(retry_at is not null and not ${isAhead("retry_at", "@pause")})`;
const IS_FULL = `exists (select 1 from deliveries
  where consumer = lanes.consumer and lane = lanes.key and state = 'pending' limit 1 offset @max_records - 1)`;
// In a consumer's only lane, one record that keeps failing must hold up no other.
const RECORDS_ARE_DUE = `(waiting_since is not null and (retry_at is null or key = 'consumer')
  and (not ${isAhead(WINDOW_END, "@window")} or ${IS_FULL}))`;

const WAITS = { consumer: "text", now: "int", window: "int", pause: "int", backoff: "int" } as const;

const selectReady = selectEach<LaneState>()(
  { ...WAITS, max_records: "int", limit: "int" },
  `select consumer, key as lane, issue, turn, session, dir, previous, case when ${RETRY_IS_DUE} then 1 else 0 end as retries
   from lanes where consumer = @consumer and ${IN_QUEUE} and (${RETRY_IS_DUE} or ${RECORDS_ARE_DUE})
     and (refused_until is null or not ${isAhead("refused_until", "@backoff")})
   order by rank, queue_seq, queue_wake limit @limit`,
);

const soonest = (until: string, ms: string): string =>
  `min(case when ${isAhead(until, ms)} then ${until} end)`;

const selectNext = selectEach<Record<"window_end" | "retry" | "backoff_end", number | null>>()(
  WAITS,
  `select ${soonest(WINDOW_END, "@window")} as window_end, ${soonest("retry_at", "@pause")} as retry,
     ${soonest("refused_until", "@backoff")} as backoff_end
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
function withoutClashes(rows: readonly LaneState[], per: LaneRules["per"], hasOpen: boolean): LaneState[] {
  const at = rows.findIndex(({ lane }) => perOf(lane) !== per);
  return at === -1 ? [...rows] : rows.slice(0, at === 0 && !hasOpen ? 1 : at);
}

export interface Ready<D extends Demand> {
  lanes: ReadyLane<D>[];
  /** Until another may be, if nothing else happens. */
  waitMs: number;
  /** Consumers that do not exist. */
  unknown: string[];
  /** Those with a stopped wake whose receiver has yet to be told. */
  untold: D[];
}

/** At most one demand for each consumer. It changes nothing. */
export async function readyLanes<D extends Demand>(tx: Tx, demands: readonly D[]): Promise<Ready<D>> {
  const { now } = tx;
  const subscriptions = await subscriptionsOf(tx);
  const states = new Map(
    (
      await selectConsumers(
        tx,
        demands.map(({ consumer }) => ({ consumer, now })),
      )
    ).map((row) => [row.name, row]),
  );
  const waits: number[] = [];
  const asking = [];
  for (const demand of demands) {
    const { consumer, rules, skipsWindow, skipsBackoff, refused } = demand;
    const state = states.get(consumer);
    if (!state || !rules.following || subscriptions.byConsumer.get(consumer)?.wake?.following === false)
      continue;
    const { slots, waitMs } = await capacity(tx, demand, subscriptions.lanesOf(consumer), state);
    waits.push(waitMs);
    if (slots <= 0) continue;
    const [window, pause] = skipsWindow ? [0, 0] : [rules.coalesceMs, RETRY_PAUSE_MS];
    const backoff = skipsBackoff ? 0 : MAX_REFUSAL_WAIT_MS;
    const limit = slots + refused.length;
    asking.push({
      demand,
      hasOpen: state.open_lane !== null,
      slots,
      consumer,
      now,
      window,
      pause,
      backoff,
      limit,
      max_records: rules.maxRecords,
    });
  }

  const rows = await selectReady(tx, asking);
  const lanes: ReadyLane<D>[] = [];
  const unfilled = asking.filter(({ demand, consumer, slots, hasOpen }) => {
    const own = rows
      .filter((row) => row.consumer === consumer && !demand.refused.includes(row.lane))
      .slice(0, slots);
    lanes.push(
      ...withoutClashes(own, subscriptions.lanesOf(consumer).per, hasOpen).map((row) => ({ ...row, demand })),
    );
    return own.length < slots && !demand.skipsWindow;
  });
  for (const next of await selectNext(tx, unfilled))
    waits.push(...Object.values(next).flatMap((at) => (at === null ? [] : at - now)));
  return {
    lanes,
    waitMs: Math.min(...waits),
    unknown: demands.flatMap(({ consumer }) => (states.has(consumer) ? [] : consumer)),
    untold: demands.filter(({ consumer }) => states.get(consumer)?.untold),
  };
}
