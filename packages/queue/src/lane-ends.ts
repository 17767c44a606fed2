import { DAY, type LaneEnd, MINUTE } from "@linear-inbox/core";
import { deleteEach, deleteSome, selectEach, type Tx, updateEach } from "@linear-inbox/store";
import { sql } from "kysely";
import { ENDING_MS, isAhead } from "./lanes.js";
import { subscriptionsOf } from "./subscriptions/subscriptions.js";

// A lane ends when its issue is closed, or when it has long been idle. A consumer that listens is told.

/** A lane keeps an issue's conversation, so it goes only when it has been idle for this long. */
const IDLE_MS = 90 * DAY;
const TELL_AGAIN_MS = 15 * MINUTE;

const ONE = { consumer: "text", lane: "text" } as const;
const THE_LANE = "consumer = @consumer and key = @lane";
const HAS_NO_WORK = `open_wake is null and not exists (select 1 from deliveries
  where deliveries.consumer = lanes.consumer and state in ('pending', 'held', 'in-wake') and lane = lanes.key)`;

export const noteClosed = updateEach(
  "lanes",
  { ...ONE, now: "int" },
  { set: "end_due_at = @now", where: THE_LANE },
);

/** Removes at most `limit` idle lanes. One whose consumer listens stays until that has been told. */
export async function endIdleLanes(tx: Tx, limit: number): Promise<number> {
  const { byConsumer } = await subscriptionsOf(tx);
  const listeners = [...byConsumer].flatMap(([name, { wake }]) => (wake?.hearsLaneEnds ? name : []));
  const isIdle = sql<boolean>`used_at < ${tx.now - IDLE_MS} and ${sql.raw(HAS_NO_WORK)}`;
  if (listeners.length === 0) return deleteSome(tx, "lanes", ["consumer", "key"], limit, () => isIdle);
  await tx.db
    .updateTable("lanes")
    .set({ end_due_at: tx.now })
    .where("consumer", "in", listeners)
    .where("session", "is not", null)
    .where("end_due_at", "is", null)
    .where(isIdle)
    .execute();
  return deleteSome(tx, "lanes", ["consumer", "key"], limit, (eb) =>
    eb.and([isIdle, eb("consumer", "not in", listeners).or("session", "is", null)]),
  );
}

/** A lane whose end is to be told. `dir` is the name of its folder. */
export interface EndedLane extends Pick<LaneEnd, "consumer" | "reason"> {
  lane: string;
  issue: string | null;
  dir: string | null;
}

// A lane that never had a wake has no session, and nothing was kept for it.
const selectEnded = selectEach<EndedLane>()(
  { consumer: "text", now: "int" },
  `select consumer, key as lane, issue, dir, case when used_at < @now - ${IDLE_MS} then 'idle' else 'closed' end as reason
   from lanes where consumer = @consumer and end_due_at is not null and not ${isAhead("end_due_at", `${TELL_AGAIN_MS}`)}
     and (ending_until is null or not ${isAhead("ending_until", `${ENDING_MS}`)})
     and session is not null and retry_at is null and ${HAS_NO_WORK}
   order by end_due_at limit 1`,
);

export async function nextEndedLane(tx: Tx, consumer: string): Promise<EndedLane | undefined> {
  return (await selectEnded(tx, [{ consumer, now: tx.now }]))[0];
}

const holdLanes = updateEach(
  "lanes",
  { ...ONE, until: "int" },
  { set: "ending_until = @until", where: THE_LANE },
);

/** Takes the next one for this process, and keeps wakes out of it until `settleEndedLane`. */
export async function takeEndedLane(tx: Tx, consumer: string): Promise<EndedLane | undefined> {
  const ended = await nextEndedLane(tx, consumer);
  if (ended) await holdLanes(tx, [{ ...ended, until: tx.now + ENDING_MS }]);
  return ended;
}

const releaseLanes = updateEach(
  "lanes",
  { ...ONE, again_at: "int" },
  {
    set: "ending_until = null, end_due_at = case when end_due_at is not null then @again_at end",
    where: THE_LANE,
  },
);

const deleteLanes = deleteEach("lanes", ONE, `${THE_LANE} and end_due_at is not null and ${HAS_NO_WORK}`);

/** Word that did not arrive is given again after a while, unless the lane has started again. */
export async function settleEndedLane(tx: Tx, ended: EndedLane, isTold: boolean): Promise<void> {
  if (isTold && ended.reason === "idle") await deleteLanes(tx, [ended]);
  await releaseLanes(tx, [{ ...ended, again_at: isTold ? null : tx.now + TELL_AGAIN_MS }]);
  tx.changed = true;
}
