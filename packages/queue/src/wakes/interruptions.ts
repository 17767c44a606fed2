import type { WakeRules } from "@linear-inbox/core";
import { selectEach, type Tx } from "@linear-inbox/store";
import { hasOneSubject } from "../lane-key.js";
import { WAKES_TAKEN } from "./queue.js";
import type { Wake } from "./wake.js";

/** A wake at work that a new request cuts in on. */
export interface Interruptible extends Pick<Wake, "id" | "consumer" | "lane"> {
  /** Records up to this one were there when it was claimed. */
  lastSeq: number;
  rules: Pick<WakeRules, "coalesceMs" | "maxPerIssue">;
}

// A request that the loop guard would hold could not go with the resumed wake, so it cuts nothing short.
const selectRequest = selectEach<{ id: string; since: number }>()(
  { id: "text", consumer: "text", lane: "text", last_seq: "int", one_subject: "int", max: "int", now: "int" },
  `select @id as id, since from deliveries
   where consumer = @consumer and lane = @lane and state = 'pending' and seq > @last_seq and is_request = 1
     and (@one_subject = 1 or issue_id in (select issue_id from deliveries as own where own.wake = @id and own.source = deliveries.source))
     and (@max = 0 or ${WAKES_TAKEN} < @max)
   order by seq limit 1`,
);

/** The wakes to cut short now, and how long until the next. Requests gather for the coalescing window first. */
export async function dueInterruptions(
  tx: Tx,
  wakes: readonly Interruptible[],
): Promise<{ ids: string[]; waitMs: number }> {
  const { now } = tx;
  const rows = await selectRequest(
    tx,
    wakes.map(({ id, consumer, lane, lastSeq, rules }) => ({
      ...{ id, consumer, lane, now },
      last_seq: lastSeq,
      one_subject: hasOneSubject(lane) ? 1 : 0,
      max: rules.maxPerIssue,
    })),
  );
  const waits = rows.map(({ id, since }) => {
    const windowMs = wakes.find((wake) => wake.id === id)?.rules.coalesceMs ?? 0;
    return { id, ms: since > now ? 0 : since + windowMs - now };
  });
  return {
    ids: waits.flatMap(({ id, ms }) => (ms <= 0 ? id : [])),
    waitMs: Math.min(...waits.flatMap(({ ms }) => (ms > 0 ? ms : []))),
  };
}
