import { randomUUID } from "node:crypto";
import { selectEach, type Tx } from "@linear-inbox/store";
import { putInWake } from "../deliveries/transitions.js";
import { hasOneSubject } from "../lane-key.js";
import { refreshLanes, refreshQueue } from "../lanes.js";
import { type Delivered, ITS_RECORD } from "./delivered.js";
import { countWakes, holdIssue } from "./loop-guard.js";
import type { Demand, Pending, ReadyLane } from "./queue.js";
import { saveWakes } from "./save.js";
import { attemptOf, saveAttempts } from "./settle.js";
import { type StoredWake, toWake, WAKE_COLUMNS, type Wake } from "./wake.js";

// What a ready lane's next wake is: a retry, or its oldest pending records.

export interface Claimant extends Demand {
  /** A wake takes no further record once their JSON is this long. */
  maxLength: number;
  /** A session has its wake from the moment of the claim. */
  state: "offered" | "delivered";
  /** Whether its receiver takes a message that a delivered wake is stopped. */
  tells: boolean;
}

export interface Plan<C extends Claimant> {
  lane: ReadyLane<C>;
  wake: Pick<Wake, "id" | "seqs" | "attempt" | "maxAttempts" | "turn" | "resumesLeft" | "cut">;
  /** Its records, where they are now. */
  rows: readonly Delivered[];
}

const selectRetries = selectEach<StoredWake & (Delivered | { seq: null })>()(
  { consumer: "text", lane: "text" },
  `select ${WAKE_COLUMNS} from wakes
   where consumer = @consumer and lane = @lane and state = 'uncertain' and attempt < max_attempts
   order by case when lane = 'consumer' then settled_at else 0 end, n limit 1`,
  "select seq, source, issue_id from deliveries where wake = @1.id",
  ITS_RECORD,
);

/** Work that is taken up again goes with what has come since, on the same subject. Returns those records. */
async function addNewer<C extends Claimant>(
  tx: Tx,
  { lane, pending, demand }: ReadyLane<C>,
  { id }: Wake,
  own: readonly Delivered[],
): Promise<Delivered[]> {
  const { maxPerIssue } = demand.rules;
  const belongs = ({ source, issue_id }: Pending): boolean =>
    hasOneSubject(lane) ||
    (issue_id !== null && own.some((row) => row.source === source && row.issue_id === issue_id));
  const allowed = pending.filter((row) => belongs(row) && (maxPerIssue === 0 || row.taken < maxPerIssue));
  const rows = fitting(allowed, demand.maxLength).map((row) => ({ ...row, wake: id }));
  await putInWake(tx, rows);
  if (maxPerIssue > 0) await countWakes(tx, rows);
  return rows;
}

export async function nextRetries<C extends Claimant>(
  tx: Tx,
  lanes: readonly ReadyLane<C>[],
): Promise<Plan<C>[]> {
  const found = await selectRetries(tx, lanes);
  const wakes = [...new Map(found.map((row) => [row.id, row])).values()].map(toWake);
  await saveAttempts(
    tx,
    wakes.map((wake) => attemptOf(wake, tx.now)),
  );
  const plans: Plan<C>[] = [];
  for (const lane of lanes) {
    const last = wakes.find((wake) => wake.consumer === lane.consumer && wake.lane === lane.lane);
    const rows = found
      .flatMap((row) => (row.id === last?.id && row.seq !== null ? row : []))
      .sort((a, b) => a.seq - b.seq);
    if (!last) await refreshLanes(tx, [lane]);
    else if (rows.length > 0) {
      const { resumes } = lane.demand.rules;
      const resumesLeft = resumes === undefined ? null : (last.resumesLeft ?? resumes);
      const newer = last.cut ? await addNewer(tx, lane, last, rows) : [];
      const wake = {
        ...last,
        resumesLeft,
        seqs: [...last.seqs, ...newer.map(({ seq }) => seq)],
        attempt: last.attempt + 1,
        turn: last.turn ?? lane.turn,
      };
      plans.push({ lane, rows: [...rows, ...newer], wake });
    } else
      await saveWakes(tx, [
        { before: last, after: { ...last, maxAttempts: last.attempt, error: "its records were purged" } },
      ]);
  }
  return plans;
}

/** The first records that fit, and always one. */
function fitting(pending: readonly Pending[], maxLength: number): Pending[] {
  let length = 0;
  return pending.filter((row, at) => {
    length += row.length;
    return at === 0 || length <= maxLength;
  });
}

/** The first records that are about one thing, since an answer about one must not be posted on another. */
function aboutOneThing(lane: string, pending: readonly Pending[]): readonly Pending[] {
  if (hasOneSubject(lane)) return pending;
  const [first] = pending;
  const other = pending.findIndex(
    (row) =>
      row !== first &&
      (row.issue_id === null || row.issue_id !== first?.issue_id || row.source !== first.source),
  );
  return other === -1 ? pending : pending.slice(0, other);
}

/** Sixteen random hex digits. UUIDs are drawn from a buffer, which makes them the cheapest source. */
function newWakeId(): string {
  const uuid = randomUUID();
  return `wake_${uuid.slice(0, 4)}${uuid.slice(-12)}`;
}

/** Puts each lane's oldest records in a new wake. A lane gets none this time if the loop guard holds some. */
export async function nextRecords<C extends Claimant>(
  tx: Tx,
  lanes: readonly ReadyLane<C>[],
): Promise<Plan<C>[]> {
  const plans: Plan<C>[] = [];
  const taken: (Pending & { wake: string; isCounted: boolean })[] = [];
  // An issue that comes through two sources has two lanes, and both may be in this claim.
  const takenNow = new Map<string, Set<string>>();
  const issueOf = (row: Pending): string => `${row.consumer} ${row.issue_id}`;
  const stale = new Set<string>();
  for (const ready of lanes) {
    const { demand, consumer, lane, turn, pending } = ready;
    const { maxPerIssue, maxAttempts } = demand.rules;
    const isSpent = (row: Pending): boolean =>
      row.taken + (takenNow.get(issueOf(row))?.size ?? 0) >= maxPerIssue;
    const spent = new Set(pending.flatMap((row) => (maxPerIssue > 0 && isSpent(row) && row.issue_id) || []));
    for (const issueId of spent) await holdIssue(tx, { consumer, lane, issueId, maxPerIssue });
    if (pending.length === 0) stale.add(consumer);
    if (pending.length === 0 || spent.size > 0) continue;

    const id = newWakeId();
    // A session answers each record by itself.
    const replies = demand.state === "offered" && demand.rules.feedback.includes("reply");
    const fit = fitting(replies ? aboutOneThing(lane, pending) : pending, demand.maxLength);
    const seqs = fit.map(({ seq }) => seq);
    taken.push(...fit.map((row) => ({ ...row, wake: id, isCounted: maxPerIssue > 0 })));
    for (const issue of fit.map(issueOf))
      takenNow.set(issue, (takenNow.get(issue) ?? new Set<string>()).add(id));
    plans.push({
      lane: ready,
      rows: fit,
      wake: {
        id,
        seqs,
        attempt: 1,
        maxAttempts,
        turn: turn + 1,
        resumesLeft: demand.rules.resumes ?? null,
        cut: null,
      },
    });
  }
  await putInWake(tx, taken);
  await countWakes(
    tx,
    taken.filter(({ isCounted }) => isCounted),
  );
  for (const consumer of stale) await refreshQueue(tx, consumer);
  return plans;
}
