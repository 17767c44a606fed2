import {
  type Answer,
  type Claimed,
  claim,
  dueInterruptions,
  findWakes,
  type Interruptible,
  type MessageResult,
  openWakes,
  type Store,
  settle,
  settleMessages,
  type Tx,
  type Wake,
} from "@linear-inbox/queue";
import type { Request } from "./client.js";
import type { Heartbeat } from "./heartbeat.js";

/** What the dispatcher brings to one transaction. */
export interface StepInput {
  heartbeat: Heartbeat;
  /** The consumers for whom it has a receiver. */
  consumers: readonly string[];
  mustBeat: boolean;
  /** The count of changes after its last step. Undefined if that step failed, and may or may not have committed. */
  seen: number | undefined;
  /** Whether something in this process calls for a claim, even if the database has not changed. */
  isDue: boolean;
  answers: readonly Answer[];
  told: readonly MessageResult[];
  /** The wakes for which it has a receiver at work. */
  held: readonly string[];
  interruptible: readonly Interruptible[];
  requests: readonly Request[];
}

export interface StepResult {
  changes: number;
  hasBeaten: boolean;
  /** Absent if there was no reason to look. */
  work?: {
    settled: Wake[];
    /** The held wakes as they stand. */
    held: Wake[];
    /** After a failed step, every wake that the database gives to this process. */
    own: Wake[];
    interruptions: { ids: string[]; waitMs: number };
    claimed: Claimed<Request>;
  };
}

async function stepIn(tx: Tx, input: StepInput, found: readonly Wake[]): Promise<StepResult> {
  const { heartbeat, consumers, mustBeat, seen, isDue, answers, told, held, requests } = input;
  const othersActed = tx.changes !== seen;
  let work: StepResult["work"];
  if (othersActed || isDue || answers.length + told.length > 0) {
    await settleMessages(tx, told, heartbeat.id);
    const settled = await settle(tx, answers, found);
    const own =
      seen === undefined ? (await openWakes(tx)).filter(({ holder }) => holder === heartbeat.id) : [];
    // Its query goes out with the claim's first ones.
    const interruptions = dueInterruptions(
      tx,
      input.interruptible.filter(({ id }) => !answers.some((answer) => answer.id === id)),
    );
    interruptions.catch(() => {});
    work = {
      settled,
      held: found.map((wake) => settled.find(({ id }) => id === wake.id) ?? wake),
      own,
      claimed: await claim(tx, requests, heartbeat.id),
      interruptions: await interruptions,
    };
  }
  // A rival may remove the row of a silent holder that has no wake, so the first wake writes it again.
  const takesFirst =
    Boolean(work?.claimed.offers.length || work?.claimed.messages.length) &&
    (othersActed || held.length === 0);
  const hasBeaten = mustBeat || takesFirst;
  if (hasBeaten) await heartbeat.write(tx, consumers);
  return { changes: tx.changes + (tx.changed ? 1 : 0), hasBeaten, work };
}

/**
 * Settles and claims all that is ready, in one transaction of three round trips: the held wakes come with the lock, the
 * ready lanes with the receipts, and the claims go with the commit. Idle, it is only the heartbeat.
 */
export function step(
  store: Store,
  input: StepInput,
  beforeCommit: (result: StepResult) => void,
): Promise<StepResult> {
  let found: Promise<Wake[]> = Promise.resolve([]);
  const first = (tx: Pick<Tx, "runBatch">): void => {
    found = findWakes(tx, [...input.held, ...input.answers.map(({ id }) => id)]);
    found.catch(() => {});
  };
  const work = async (tx: Tx): Promise<StepResult> => {
    const result = await stepIn(tx, input, await found);
    beforeCommit(result);
    return result;
  };
  return store.write(work, { first, mayRepeat: true });
}
