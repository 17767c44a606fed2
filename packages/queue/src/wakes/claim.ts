import { randomUUID } from "node:crypto";
import type { InboxRecord } from "@linear-inbox/core";
import { insertEach, type Tx, updateEach } from "@linear-inbox/store";
import { queueStarts } from "../feedback/starts.js";
import { folderName, issueLabel } from "../lane-key.js";
import { claimMessages } from "../stops/tell.js";
import { loadDelivered } from "./delivered.js";
import { type Claimant, nextRecords, nextRetries, type Plan } from "./next-wake.js";
import { type ReadyLane, readyLanes } from "./queue.js";
import type { Wake } from "./wake.js";

/** A wake that is committed as offered. Whoever gets one must answer for it. */
export interface Offer<C extends Claimant = Claimant> {
  claimant: C;
  wake: Omit<Wake, "n">;
  lane: Pick<ReadyLane, "dir" | "previous"> & { session: string };
  records: InboxRecord[];
  /** Whether an open blocker sends it back. */
  mayWait: boolean;
  /** The newest `seq` at the claim. A later request came while the receiver was at work. */
  lastSeq: number;
}

export interface Claimed<C extends Claimant> {
  offers: Offer<C>[];
  /** Stopped wakes whose receivers this process must now tell. */
  messages: { claimant: C; wake: Wake }[];
  /**
   * Until there may be another, if nothing else happens. It is 0 when this claim only repaired the queue. Its query goes
   * out with the commit, so wait for it after that.
   */
  waitMs: Promise<number>;
  unknown: string[];
}

function offerOf<C extends Claimant>(
  { now, lastSeq }: Tx,
  { lane, wake }: Plan<C>,
  records: InboxRecord[],
  holder: string,
): Offer<C> {
  const { demand: claimant, consumer, previous } = lane;
  const newest = records.findLast(({ scope }) => scope?.issue);
  const isOneIssue = records.every(({ scope }) => scope?.issue?.id === newest?.scope?.issue?.id);
  const issue = lane.issue ?? (newest && isOneIssue ? issueLabel(newest) : null);
  const dir =
    lane.dir ?? (claimant.rules.workdir === undefined ? null : folderName(consumer, lane.lane, lane.issue));
  const times = { offeredAt: now, deadline: now + claimant.rules.timeoutMs, settledAt: null, tellAt: null };
  return {
    claimant,
    records,
    lastSeq,
    mayWait: lane.may_wait === 1 && wake.attempt === 1 && records.some(({ event }) => event === "assigned"),
    lane: { session: lane.session ?? randomUUID(), dir, previous },
    wake: {
      ...wake,
      ...times,
      consumer,
      lane: lane.lane,
      issue,
      state: claimant.state,
      holder,
      error: undefined,
    },
  };
}

const upsertWakes = insertEach(
  "wakes",
  {
    id: "text",
    consumer: "text",
    lane: "text",
    issue: "text",
    turn: "int",
    state: "text",
    attempt: "int",
    max_attempts: "int",
    seqs: "text",
    offered_at: "int",
    deadline: "int",
    holder: "text",
    resumes_left: "int",
  },
  `on conflict (id) do update set state = excluded.state, attempt = excluded.attempt, offered_at = excluded.offered_at,
     deadline = excluded.deadline, holder = excluded.holder, issue = excluded.issue, seqs = excluded.seqs, resumes_left = excluded.resumes_left,
     settled_at = null, error = null`,
);

const openLanes = updateEach(
  "lanes",
  { consumer: "text", lane: "text", id: "text", session: "text", dir: "text" },
  {
    set: "open_wake = @id, session = @session, dir = @dir, blocked_by = null",
    where: "consumer = @consumer and key = @lane",
  },
);

/** Opens every wake that is due for these consumers. It is one transaction, so no two processes get the same. */
export async function claim<C extends Claimant>(
  tx: Tx,
  claimants: readonly C[],
  holder: string,
): Promise<Claimed<C>> {
  const { lanes, nextInMs, unknown, untold } = await readyLanes(tx, claimants);
  const plans = [
    ...(await nextRetries(
      tx,
      lanes.filter(({ retries }) => retries),
    )),
    ...(await nextRecords(
      tx,
      lanes.filter(({ retries }) => !retries),
    )),
  ].sort((a, b) => lanes.indexOf(a.lane) - lanes.indexOf(b.lane));
  const recordsOf = await loadDelivered(
    tx,
    plans.flatMap(({ rows }) => rows),
  );
  const offers = plans.map((plan) => offerOf(tx, plan, recordsOf(plan.rows), holder));
  await upsertWakes(
    tx,
    offers.map(({ wake }) => ({
      ...wake,
      max_attempts: wake.maxAttempts,
      resumes_left: wake.resumesLeft,
      offered_at: wake.offeredAt,
      seqs: JSON.stringify(wake.seqs),
    })),
  );
  await openLanes(
    tx,
    offers.map(({ wake, lane }) => ({ ...wake, ...lane })),
  );
  await queueStarts(tx, offers);
  if (offers.length > 0) tx.changed = true;

  const tellers = untold.filter(({ tells }) => tells);
  const told = await claimMessages(tx, tellers, holder);
  const messages = tellers.flatMap((claimant) =>
    told.wakes.flatMap((wake) => (wake.consumer === claimant.consumer ? { claimant, wake } : [])),
  );
  const waitMs =
    plans.length < lanes.length ? Promise.resolve(0) : nextInMs().then((ms) => Math.min(ms, told.waitMs));
  waitMs.catch(() => {});
  return { offers, messages, waitMs, unknown };
}
