import { deleteEach, type Tx, updateEach } from "@linear-inbox/store";
import { finishWakeDeliveries, takeOutOfWake } from "../deliveries/transitions.js";
import { queueComments } from "../feedback/comments.js";
import { queueResults } from "../feedback/results.js";
import { settleStarts } from "../feedback/starts.js";
import { RECOUNT, REFUSAL_WAIT, refreshLanes } from "../lanes.js";
import { queueReadMarks } from "../outbox/add.js";
import { reassignReturned } from "../subscriptions/reassign.js";
import { subscriptionsOf } from "../subscriptions/subscriptions.js";
import { holdsLane, type Said } from "./receipt.js";
import { deliveriesIn, type Wake } from "./wake.js";

export interface WakeChange {
  before: Wake;
  after: Wake;
  /** Its receiver was unavailable, so its lane waits a while. */
  refused?: boolean;
  said?: Said | undefined;
}

const updateWakes = updateEach(
  "wakes",
  {
    id: "text",
    state: "text",
    maxAttempts: "int",
    settledAt: "int",
    holder: "text",
    tellAt: "int",
    error: "text",
    resumesLeft: "int",
    cut: "text",
  },
  {
    set: `state = @state, max_attempts = @maxAttempts, settled_at = @settledAt, holder = @holder, tell_at = @tellAt,
      error = @error, resumes_left = @resumesLeft, cut = @cut`,
    where: "id = @id",
  },
);

const noteConsumed = updateEach(
  "consumers",
  { name: "text", now: "int" },
  { set: "consumed_at = @now, seen_at = @now, missed = 0", where: "name = @name" },
);

async function finishConsumed(tx: Tx, wakes: readonly Wake[]): Promise<void> {
  const { byConsumer } = await subscriptionsOf(tx);
  await finishWakeDeliveries(tx, wakes);
  await noteConsumed(
    tx,
    [...new Set(wakes.map(({ consumer }) => consumer))].map((name) => ({ name, now: tx.now })),
  );
  await queueReadMarks(
    tx,
    await deliveriesIn(
      tx,
      wakes.filter(({ consumer }) => byConsumer.get(consumer)?.markRead),
    ),
  );
}

const uncount = deleteEach(
  "issue_wakes",
  { id: "text", consumer: "text" },
  `consumer = @consumer and wake = @id and issue_id in (select issue_id from deliveries where wake = @id)`,
);

const dropRefusals = deleteEach(
  "wakes",
  { id: "text", consumer: "text" },
  "consumer = @consumer and state = 'unavailable' and id != @id",
);

const dropRefusedAttempts = deleteEach(
  "attempts",
  { id: "text", consumer: "text" },
  "wake in (select id from wakes where consumer = @consumer and state = 'unavailable' and id != @id)",
);

const dropWakes = deleteEach("wakes", { id: "text" }, "id = @id");

async function returnRefused(tx: Tx, changes: readonly WakeChange[]): Promise<void> {
  if (changes.length === 0) return;
  const wakes = changes.map(({ after }) => after);
  const returned = await deliveriesIn(tx, wakes);
  await uncount(tx, wakes);
  await takeOutOfWake(tx, returned);
  await reassignReturned(
    tx,
    await subscriptionsOf(tx),
    returned.map(({ seq }) => seq),
  );
  // A wake that no receiver saw leaves no trace. Of a consumer's refusals only the latest is kept, or a receiver that is down would fill the log.
  const unseen = changes.flatMap(({ after, said }) => (said?.notCalled ? after : []));
  await dropWakes(tx, unseen);
  const latest = [
    ...new Map(wakes.filter((wake) => !unseen.includes(wake)).map((wake) => [wake.consumer, wake])).values(),
  ];
  await dropRefusedAttempts(tx, latest);
  await dropRefusals(tx, latest);
}

/** What is left in the lane goes to the back of the queue, so that a long backlog starves no other lane. */
const freeLanes = updateEach(
  "lanes",
  {
    consumer: "text",
    lane: "text",
    n: "int",
    last_seq: "int",
    now: "int",
    turn: "int",
    state: "text",
    refused: "int",
  },
  {
    set: `open_wake = null, queue_seq = @last_seq, queue_wake = @n, used_at = @now, ${RECOUNT},
      turn = case when @state != 'unavailable' and @turn > turn then @turn else turn end,
      previous = case when @state != 'unavailable' then @state else previous end,
      refused_until = case when @refused = 1 then @now + ${REFUSAL_WAIT} end,
      refusals = case when @refused = 1 then refusals + 1 else 0 end`,
    where: "consumer = @consumer and key = @lane",
  },
);

const notePrevious = updateEach(
  "lanes",
  { consumer: "text", lane: "text", turn: "int", state: "text" },
  { set: "previous = @state", where: "consumer = @consumer and key = @lane and turn = @turn" },
);

/** Stores new states of wakes, each at most once, and does to their records and lanes what those states mean. */
export async function saveWakes(tx: Tx, all: readonly WakeChange[]): Promise<void> {
  const changes = all.filter(({ before, after }) => before !== after);
  if (changes.length === 0) return;
  const where = (test: (change: WakeChange) => boolean): Wake[] =>
    changes.filter(test).map(({ after }) => after);
  const became = (state: Wake["state"]): Wake[] =>
    where(({ before, after }) => after.state === state && before.state !== state);

  await updateWakes(
    tx,
    changes.map(({ after }) => ({
      ...after,
      error: after.error === undefined ? null : JSON.stringify(after.error),
    })),
  );
  await settleStarts(
    tx,
    where(({ before, after }) => before.state !== after.state),
  );
  await queueComments(tx, changes);
  await queueResults(tx, changes);
  await finishConsumed(tx, became("consumed"));
  await returnRefused(
    tx,
    changes.filter(({ before, after }) => after.state === "unavailable" && before.state !== after.state),
  );
  const ended = changes.filter(({ before, after }) => holdsLane(before) && !holdsLane(after));
  await freeLanes(
    tx,
    ended.map(({ after, refused }) => ({
      ...after,
      last_seq: tx.lastSeq,
      now: tx.now,
      refused: refused ? 1 : 0,
    })),
  );
  await notePrevious(
    tx,
    where(({ before, after }) => !holdsLane(before) && before.state !== after.state),
  );
  // Such a change gives a wake a retry, or takes one away.
  await refreshLanes(
    tx,
    where(({ before }) => !holdsLane(before)),
  );
  tx.changed = true;
}
