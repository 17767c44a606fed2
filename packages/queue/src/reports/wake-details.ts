import { isoTime } from "@linear-inbox/core";
import { fromJson, fromTime, pageAt, type Tx } from "@linear-inbox/store";
import { loadHolders } from "../holders.js";
import { alsoEnded } from "../stops/also-ended.js";
import { WITHDRAWAL_TEXTS } from "../stops/withdrawal.js";
import { requireWake } from "../wakes/by-hand.js";
import { asOf, entryOf } from "../wakes/receipt.js";
import { withIssues } from "./named-issues.js";
import type { WakeAttempt, WakeDetails, WakeWrite } from "./types.js";
import { isOpenState, type WakeEntry } from "./wake-entry.js";

const MAX_ATTEMPTS = 100;

/** What a consumer has written, or is to write, about these records, oldest first. */
export async function writesOf(
  { db }: Tx,
  consumer: string,
  seqs: number[],
  wake?: WakeEntry,
): Promise<WakeWrite[]> {
  if (seqs.length === 0) return [];
  const rows = await db.selectFrom("outbox").selectAll().where("seq", "in", seqs).orderBy("id").execute();
  return (
    rows
      .filter((row) => row.consumer === consumer)
      // A reaction and a read mark are a record's, and name no wake. Only a consumed wake leads to a read mark.
      .filter(
        (row) =>
          !wake || ((row.wake ?? wake.id) === wake.id && (row.kind !== "read" || wake.state === "consumed")),
      )
      .map((row) => ({
        kind: row.kind,
        seq: row.seq,
        state: row.state,
        queuedAt: isoTime(row.created_at),
        doneAt: fromTime(row.done_at),
        text: fromJson(row.payload),
        error: fromJson(row.error),
      }))
  );
}

/** Oldest first. One that ended uncertain stays so, however its wake was then settled. */
export async function attemptsOf(tx: Tx, wake: WakeEntry): Promise<WakeAttempt[]> {
  const rows = await tx.db
    .selectFrom("attempts")
    .selectAll()
    .where("wake", "=", wake.id)
    .orderBy("attempt", "desc")
    .limit(MAX_ATTEMPTS)
    .execute();
  const stored = rows.reverse().map(
    (row): WakeAttempt => ({
      attempt: row.attempt,
      state: row.state,
      offeredAt: isoTime(row.offered_at),
      endedAt: isoTime(row.ended_at),
      error: fromJson(row.error),
      output: fromJson(row.output),
    }),
  );
  // The wake's own row has the latest attempt, all but its output, unless the wake was settled after that had ended.
  const { attempt, state, offeredAt, settledAt: endedAt } = wake;
  const latest = stored.find((one) => one.attempt === attempt);
  const error = wake.error ?? latest?.error;
  const earlier = stored.filter((one) => one.attempt < attempt);
  const ended = state !== "uncertain" && latest?.state === "uncertain" ? latest : undefined;
  return [...earlier, ended ?? { attempt, state, offeredAt, endedAt, error, output: latest?.output }];
}

export async function describeWake(tx: Tx, id: string): Promise<WakeDetails> {
  const entry = entryOf(asOf(await requireWake(tx, id), await loadHolders(tx), tx.now));
  const [wake = entry] = await withIssues<WakeEntry>(tx, [entry]);
  const attempts = await attemptsOf(tx, wake);
  const { state } = wake;
  const wasUncertain = attempts.at(-1)?.state === "uncertain";
  const isByHand = wasUncertain && (state === "consumed" || wake.error === WITHDRAWAL_TEXTS.hand);
  const others = isOpenState(state) ? await alsoEnded(tx, wake) : [];

  // A record that was replaced has a new seq, which only its delivery knows.
  const held = await tx.db.selectFrom("deliveries").select("seq").where("wake", "=", wake.id).execute();
  const seqs = [...new Set([...wake.seqs, ...held.map(({ seq }) => seq)])].sort((a, b) => a - b);
  const writes = await writesOf(tx, wake.consumer, seqs, wake);
  const unsentReply = writes.find((write) => write.kind === "reply" && write.state !== "sent")?.text;
  return {
    ...(unsentReply && { unsentReply }),
    wake,
    records: await pageAt(tx, seqs),
    attempts,
    ...(isByHand && { settledByHand: true }),
    ...(others.length > 0 && { stopEnds: await pageAt(tx, others) }),
    writes,
  };
}
