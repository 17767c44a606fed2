import { fromJson, insertEach, selectEach, type Tx, updateEach } from "@linear-inbox/store";
import { perOf } from "../lane-key.js";
import { REFUSAL_WAIT } from "../lanes.js";
import { isOpenState } from "../reports/wake-entry.js";
import { settleNotCalled } from "./not-called.js";
import { afterFailure, afterStatedWait, NO_STREAK, type Streak } from "./pause.js";
import { type Answer, afterAnswer } from "./receipt.js";
import { saveWakes, type WakeChange } from "./save.js";
import type { Wake } from "./wake.js";

type Answered = WakeChange & { answer: Answer };

const CONSUMER = { name: "text", now: "int" } as const;

const noteTaken = updateEach(
  "consumers",
  { ...CONSUMER, works: "int" },
  {
    set: `seen_at = @now, unavailable_since = null, refusals = 0, retry_at = null,
      failures = case when @works = 0 then failures else 0 end, pause = case when @works = 0 then pause end`,
    where: "name = @name",
  },
);

const noteRefused = updateEach(
  "consumers",
  { ...CONSUMER, count: "int" },
  {
    set: `unavailable_since = coalesce(unavailable_since, @now), refusals = refusals + @count, retry_at = @now + ${REFUSAL_WAIT}`,
    where: "name = @name",
  },
);

const selectStreak = selectEach<{ failures: number; failing_on: string | null; pause: string | null }>()(
  { name: "text" },
  "select failures, failing_on, pause from consumers where name = @name",
);

const saveStreak = updateEach(
  "consumers",
  { name: "text", failures: "int", onlyOn: "text", pause: "text" },
  { set: "failures = @failures, failing_on = @onlyOn, pause = @pause", where: "name = @name" },
);

/** Whether the answer shows that the receiver is not broken. One that was cut off or refused shows nothing. */
const works = ({ answer }: Answered): boolean =>
  !answer.wasCut && answer.pauseAfter === undefined && answer.receipt.state !== "unavailable";

function statedWaitOf({ answer: { receipt } }: Answered): number {
  return (receipt.state === "unavailable" && receipt.retryAfterMs) || 0;
}

function aboutOf({ id, lane, issue }: Wake): string {
  return perOf(lane) === "issue" ? lane : (issue ?? id);
}

async function countFailures(tx: Tx, name: string, answers: readonly Answered[]): Promise<void> {
  const [{ failures = 0, failing_on = null, pause = null } = {}] = await selectStreak(tx, [{ name }]);
  let streak: Streak = { failures, onlyOn: failing_on, pause: fromJson(pause) };
  for (const one of answers) {
    const {
      after,
      answer: { pauseAfter },
    } = one;
    const cause = after.error ?? "";
    if (works(one)) streak = NO_STREAK;
    else if (pauseAfter)
      streak = afterFailure(streak, { ...after, about: aboutOf(after), cause, pauseAfter }, tx.now);
    else if (statedWaitOf(one) > 0) streak = afterStatedWait(streak, statedWaitOf(one), cause, tx.now);
  }
  await saveStreak(tx, [{ ...streak, name, pause: streak.pause ? JSON.stringify(streak.pause) : null }]);
}

/** Keeps, for each consumer, how its receiver has lately answered. */
async function noteAnswers(tx: Tx, answered: readonly Answered[]): Promise<void> {
  const { now } = tx;
  const taken = [];
  const refused = [];
  for (const name of new Set(answered.map(({ after }) => after.consumer))) {
    const own = answered.filter(({ after }) => after.consumer === name);
    const fails = own.some((one) => one.answer.pauseAfter || statedWaitOf(one) > 0);
    if (fails) await countFailures(tx, name, own);
    if (own.every(({ answer }) => answer.receipt.state === "unavailable"))
      refused.push({ name, now, count: own.length });
    else taken.push({ name, now, works: !fails && own.some(works) ? 1 : 0 });
  }
  await noteTaken(tx, taken);
  await noteRefused(tx, refused);
}

export const saveAttempts = insertEach(
  "attempts",
  {
    wake: "text",
    attempt: "int",
    offered_at: "int",
    ended_at: "int",
    state: "text",
    error: "text",
    output: "text",
  },
  // An attempt that has ended stays as it ended.
  `on conflict (wake, attempt) do update set output = coalesce(excluded.output, attempts.output),
     state = case when attempts.state = 'delivered' then excluded.state else attempts.state end,
     ended_at = case when attempts.state = 'delivered' then excluded.ended_at else attempts.ended_at end,
     error = case when attempts.state = 'delivered' then excluded.error else attempts.error end`,
);

/** For wakes whose own receiver says late that the work is done. One whose attempt stays uncertain was settled by hand. */
export const finishAttempts = updateEach(
  "attempts",
  { id: "text", attempt: "int", settledAt: "int" },
  { set: "state = 'consumed', ended_at = @settledAt", where: "wake = @id and attempt = @attempt" },
);

/** A wake's row has its latest attempt. This is for that attempt's output, and for when another takes its place. */
export function attemptOf(
  wake: Wake,
  now: number,
  output?: object,
): Parameters<typeof saveAttempts>[1][number] {
  const { id, attempt, offeredAt, settledAt, state, error } = wake;
  const json = (value: unknown): string | null => (value === undefined ? null : JSON.stringify(value));
  return {
    wake: id,
    attempt,
    offered_at: offeredAt,
    ended_at: settledAt ?? now,
    state,
    error: json(error),
    output: json(output),
  };
}

/**
 * Stores what receivers answered, at most one answer for each wake, and returns those wakes as they now
 * stand. `found` is how they stood. An answer that is stored already changes nothing, so it can be sent again when a commit is in doubt.
 */
export async function settle(tx: Tx, answers: readonly Answer[], found: readonly Wake[]): Promise<Wake[]> {
  const wakes = new Map(found.map((wake) => [wake.id, wake]));
  const changes = answers.flatMap((answer): Answered | [] => {
    const before = wakes.get(answer.id);
    return before
      ? {
          before,
          after: afterAnswer(before, answer, tx.now),
          answer,
          refused: answer.receipt.state === "unavailable" && !answer.receipt.notCalled,
          said: answer.receipt,
        }
      : [];
  });
  const own = changes.filter(
    ({ before, answer }) => before.holder === answer.holder && before.attempt === answer.attempt,
  );
  await saveAttempts(
    tx,
    own.flatMap(({ after, answer }) =>
      answer.receipt.output ? attemptOf(after, tx.now, answer.receipt.output) : [],
    ),
  );
  await finishAttempts(
    tx,
    changes.flatMap(({ before, after }) =>
      before.state === "uncertain" && after.state === "consumed" ? after : [],
    ),
  );
  await saveWakes(tx, changes);
  for (const { before, after, answer } of own)
    if (answer.receipt.notCalled && isOpenState(before.state))
      await settleNotCalled(tx, after, answer.receipt.notCalled);
  await noteAnswers(
    tx,
    changes.filter(
      ({ before, after, said }) => before !== after && after.state !== "stopped" && !said?.notCalled,
    ),
  );
  return changes.map(({ after }) => after);
}
