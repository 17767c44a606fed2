import type { WakeRules } from "@linear-inbox/core";
import { selectEach, type Tx } from "@linear-inbox/store";
import { IN_QUEUE, RETRY_PAUSE_MS } from "../lanes.js";
import { subscriptionsOf } from "../subscriptions/subscriptions.js";
import { MAX_REFUSAL_WAIT_MS } from "./settle.js";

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
}

export interface ReadyLane<D extends Demand = Demand> {
  demand: D;
  consumer: string;
  lane: string;
  /** Whether a retry goes first. */
  retries: boolean;
}

/** What is left of a wait of at most `ms`. One that ends further ahead was set before the clock jumped back. */
export function leftOf(until: number | null, ms: number, now: number): number {
  return until !== null && until > now && until <= now + ms ? until - now : 0;
}

const isAhead = (until: string, ms: string): string => `(${until} > @now and ${until} <= @now + ${ms})`;
const WINDOW_END = "waiting_since + @window";

const selectConsumers = selectEach<{ name: string; retry_at: number | null; open: number }>()(
  { consumer: "text" },
  `select name, retry_at, (select count(*) from lanes where consumer = @consumer and open_wake is not null) as open
   from consumers where name = @consumer`,
);

const RETRY_IS_DUE = `(retry_at is not null and not ${isAhead("retry_at", "@pause")})`;
const IS_FULL = `exists (select 1 from deliveries
  where consumer = lanes.consumer and lane = lanes.key and state = 'pending' limit 1 offset @max_records - 1)`;

const WAITS = { consumer: "text", now: "int", window: "int", pause: "int" } as const;

const selectReady = selectEach<{ consumer: string; lane: string; retries: number }>()(
  { ...WAITS, max_records: "int", slots: "int" },
  `select consumer, key as lane, case when ${RETRY_IS_DUE} then 1 else 0 end as retries from lanes
   where consumer = @consumer and ${IN_QUEUE}
     and (${RETRY_IS_DUE} or (waiting_since is not null and (not ${isAhead(WINDOW_END, "@window")} or ${IS_FULL})))
   order by rank, queue_seq, queue_wake limit @slots`,
);

const soonest = (until: string, ms: string): string =>
  `min(case when ${isAhead(until, ms)} then ${until} end)`;

const selectNext = selectEach<Record<"window_end" | "retry", number | null>>()(
  WAITS,
  `select ${soonest(WINDOW_END, "@window")} as window_end, ${soonest("retry_at", "@pause")} as retry
   from lanes where consumer = @consumer and ${IN_QUEUE}`,
);

export interface Ready<D extends Demand> {
  lanes: ReadyLane<D>[];
  /** Until another may be, if nothing else happens. */
  waitMs: number;
  /** Consumers that do not exist. */
  unknown: string[];
}

/** At most one demand for each consumer. It changes nothing. */
export async function readyLanes<D extends Demand>(tx: Tx, demands: readonly D[]): Promise<Ready<D>> {
  const { now } = tx;
  const { byConsumer } = await subscriptionsOf(tx);
  const states = new Map((await selectConsumers(tx, demands)).map((row) => [row.name, row]));
  const waits: number[] = [];
  const asking = demands.flatMap((demand) => {
    const { consumer, rules, skipsWindow, skipsBackoff } = demand;
    const state = states.get(consumer);
    if (!state || !rules.following || byConsumer.get(consumer)?.wake?.following === false) return [];
    const slots = Math.min(demand.slots, 1 - state.open);
    const backoffMs = skipsBackoff ? 0 : leftOf(state.retry_at, MAX_REFUSAL_WAIT_MS, now);
    if (backoffMs > 0) waits.push(backoffMs);
    if (backoffMs > 0 || slots <= 0) return [];
    const [window, pause] = skipsWindow ? [0, 0] : [rules.coalesceMs, RETRY_PAUSE_MS];
    return { demand, consumer, now, window, pause, slots, max_records: rules.maxRecords };
  });

  const rows = await selectReady(tx, asking);
  const lanes: ReadyLane<D>[] = [];
  const unfilled = asking.filter(({ demand, consumer, slots }) => {
    const own = rows.filter((row) => row.consumer === consumer);
    lanes.push(...own.map(({ lane, retries }) => ({ demand, consumer, lane, retries: retries === 1 })));
    return own.length < slots && !demand.skipsWindow;
  });
  for (const next of await selectNext(tx, unfilled))
    waits.push(...Object.values(next).flatMap((at) => (at === null ? [] : at - now)));
  const unknown = demands.flatMap(({ consumer }) => (states.has(consumer) ? [] : consumer));
  return { lanes, waitMs: Math.min(...waits), unknown };
}
