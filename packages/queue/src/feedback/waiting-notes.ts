import { MINUTE } from "@linear-inbox/core";
import { fromJson, loadRecords, type Store, selectEach, type Tx } from "@linear-inbox/store";
import { loadHolders } from "../holders.js";
import { IN_QUEUE, IS_BLOCKED } from "../lanes.js";
import { queueWrites } from "../outbox/add.js";
import { STALLED_AFTER_MS } from "../reports/wake-entry.js";
import { type SharedWakeRules, subscriptionsOf } from "../subscriptions/subscriptions.js";
import type { Pause } from "../wakes/pause.js";
import { isRequest, onePerThread } from "./requests.js";
import { writeAbout } from "./write.js";

// Whoever asked is told when the request is stuck, and not merely behind other work.

const NOTES = {
  stalled: "The agent cannot start work at the moment. This request is kept, and is taken up once it can.",
  held: "The agent has been started too often for this issue in the last hour. This request is kept, and is taken up later.",
};
/** A note can make another agent comment again, so the notes on one held issue must end. */
const MAX_NOTES_WHILE_HELD = 3;
/** Issues whose records are read at once. */
const STEP = 100;

interface Waiting {
  seq: number;
  source: string;
  issue_id: string | null;
  since: number;
  /** 1 if it has its note. */
  noted: number;
}

const WAITING = `select seq, source, issue_id, since, (select count(*) from outbox
    where outbox.seq = deliveries.seq and outbox.consumer = @consumer and outbox.key like 'waiting/%') as noted`;
const selectHeld = selectEach<Waiting>()(
  { consumer: "text" },
  `${WAITING} from deliveries where consumer = @consumer and state = 'held'`,
);
const selectStalled = selectEach<Waiting>()(
  { consumer: "text", refusals: "int" },
  `${WAITING} from deliveries where consumer = @consumer and state = 'pending'
     and lane not in (select key from lanes where consumer = @consumer and ${IS_BLOCKED})
     and (@refusals = 0 or (select refusals from lanes where lanes.consumer = @consumer and key = deliveries.lane) > 0)
   union all ${WAITING} from deliveries where @refusals = 0 and wake in
     (select id from wakes where consumer = @consumer and state = 'uncertain' and attempt < max_attempts)`,
);
const selectState = selectEach<{
  seen_at: number;
  unavailable_since: number | null;
  pause: string | null;
  oldest_open: number | null;
  refused_lane: string | null;
}>()(
  { consumer: "text" },
  `select seen_at, unavailable_since, pause,
     (select min(offered_at) from wakes where id in
       (select open_wake from lanes where consumer = @consumer and open_wake is not null)) as oldest_open,
     (select key from lanes where consumer = @consumer and ${IN_QUEUE} and refusals > 0 limit 1) as refused_lane
   from consumers where name = @consumer`,
);

/** The deliveries that the receiver cannot take, each with the time since which that is so. */
async function stalledOf(
  tx: Tx,
  consumer: string,
  { receiver, following }: SharedWakeRules,
): Promise<Waiting[]> {
  const [state] = await selectState(tx, [{ consumer }]);
  if (!state) return [];
  // A receiver that is back says so only with its first receipt, but a long wake shows it too.
  const isAtWork = state.oldest_open !== null && state.oldest_open <= tx.now - STALLED_AFTER_MS;
  const isAbsent = receiver === "mcp" && !(await loadHolders(tx)).isAttached(consumer);
  const since = Math.min(
    following ? Infinity : 0,
    fromJson<Pause>(state.pause)?.since ?? Infinity,
    (isAtWork ? null : state.unavailable_since) ?? Infinity,
    isAbsent ? state.seen_at : Infinity,
  );
  if (since === Infinity)
    return state.refused_lane === null ? [] : selectStalled(tx, [{ consumer, refusals: 1 }]);
  const rows = await selectStalled(tx, [{ consumer, refusals: 0 }]);
  return rows.map((row) => ({ ...row, since: Math.max(row.since, since) }));
}

/** The oldest waiting request of each thread gets the note, so a thread gets one however long it waits. */
async function queueNotes(tx: Tx, consumer: string, why: keyof typeof NOTES, rows: Waiting[]): Promise<void> {
  const byIssue = new Map<string, Waiting[]>();
  for (const row of rows.sort((a, b) => a.seq - b.seq)) {
    const key = `${row.source} ${row.issue_id}`;
    byIssue.set(key, [...(byIssue.get(key) ?? []), row]);
  }
  const issues = [...byIssue.values()].filter((own) => own.some(({ noted }) => !noted));
  while (issues.length > 0) {
    const step = issues.splice(0, STEP);
    const recordsAt = await loadRecords(
      tx,
      step.flat().map(({ seq }) => seq),
    );
    const askers = step.flatMap((own) =>
      onePerThread(recordsAt(own.map(({ seq }) => seq)).filter(isRequest))
        .slice(0, why === "held" ? MAX_NOTES_WHILE_HELD : undefined)
        .filter((record) => own.some(({ seq, noted }) => seq === record.seq && !noted)),
    );
    await queueWrites(
      tx,
      askers.map((record) => ({
        ...writeAbout(consumer, record),
        kind: "failure",
        key: `waiting/${consumer}/${record.seq}`,
        text: NOTES[why],
      })),
    );
  }
}

/** Queues the notes that are due. Returns how long until another may be, if nothing else happens. */
export async function noteWaiting(store: Store): Promise<number> {
  const { byConsumer } = await store.read(subscriptionsOf);
  const consumers = [...byConsumer].flatMap(([name, { wake }]) =>
    wake?.feedback.includes("failure") ? { name, wake } : [],
  );
  if (consumers.length === 0) return Infinity;
  return store.write(async (tx) => {
    let waitMs = Infinity;
    for (const { name, wake } of consumers) {
      await queueNotes(tx, name, "held", await selectHeld(tx, [{ consumer: name }]));
      const stalled = await stalledOf(tx, name, wake);
      const leftOf = ({ since }: Waiting): number => since + STALLED_AFTER_MS - tx.now;
      await queueNotes(
        tx,
        name,
        "stalled",
        stalled.filter((row) => leftOf(row) <= 0),
      );
      for (const row of stalled) if (leftOf(row) > 0) waitMs = Math.min(waitMs, leftOf(row));
      // Nothing announces that a session has died.
      if (wake.receiver === "mcp") waitMs = Math.min(waitMs, MINUTE);
    }
    return waitMs;
  });
}
