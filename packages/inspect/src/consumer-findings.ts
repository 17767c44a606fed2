import { operatorOnly, pasteable } from "@linear-inbox/core";
import {
  type ConsumerFacts,
  type ConsumerStatus,
  consumerFacts,
  type HeldIssue,
  type RunningWake,
  type SilentWake,
} from "@linear-inbox/queue";
import type { Tx } from "@linear-inbox/store";
import { attachAdvice, releaseAdvice, settleAdvice } from "./consumer-advice.js";
import { flat } from "./flat.js";
import type { Setup } from "./inspected.js";
import { WAITS } from "./wordings.js";
import { writeProblems } from "./write-problems.js";

type Facts = ConsumerFacts["status"];

type Finding = ConsumerStatus["findings"][number];

type Problem = [problem: string, fix: string | undefined, about?: Finding["about"]];

const MAX_NAMED = 5;

/** Wakes that nobody has acknowledged, with no process attached that would go on once they are. */
function unacknowledged(facts: Facts, waiting: string): Problem[] {
  const { queued, running, concurrency } = facts;
  const own = queued.first.filter(({ reason }) => reason === "open-wake").slice(0, MAX_NAMED);
  const problems = own.map(({ lane, issue, behind }): Problem => {
    const what = lane === "consumer" ? waiting : `${issue ?? lane} has work`;
    return [`${what}, behind ${behind}, which is not acknowledged`, WAITS["open-wake"].fix?.(facts, behind)];
  });
  const lanes = queued.reasons.concurrency;
  if (!lanes) return problems;
  const full = `${lanes} queued for a free place, with ${running.length} of ${concurrency} wakes open; the oldest is ${running[0]?.id}`;
  return [...problems, [full, WAITS["open-wake"].fix?.(facts, running[0]?.id)]];
}

function whyWaiting(facts: Facts, isUnused: boolean): Problem[] {
  const { unread, unreadCapped, held, attached, following, unavailable, pause, running, queued } = facts;
  const waiting = `${unread - held}${unreadCapped ? "+" : ""} unread`;
  if (unread <= held) return [];
  if (!following)
    return [[`${waiting}, and following is off`, WAITS["following-off"].fix?.(facts), "following"]];
  if (unavailable) {
    const why = unavailable.error ? ` (${flat(unavailable.error)})` : "";
    return [
      [
        `${waiting}; its receiver has been unavailable since ${unavailable.since}${why}`,
        WAITS.backoff.fix?.(facts),
      ],
    ];
  }
  if (attached || pause) return [];
  const lacksReceiver = running.length === 0 || queued.reasons["no-receiver"];
  const unattended = lacksReceiver && noReceiver(facts, waiting, isUnused);
  return [...unacknowledged(facts, waiting), ...(unattended ? [unattended] : [])];
}

function paused(facts: Facts, { since, cause, nextTryAt }: NonNullable<Facts["pause"]>): Problem {
  return [
    `paused since ${since}, after its command failed (${flat(cause)}); the next try is from ${nextTryAt}`,
    WAITS.paused.fix?.(facts),
    "pause",
  ];
}

function uncertainWakes(facts: Facts, undecided: string | undefined): Problem {
  const { name, uncertain, attached, receiver } = facts;
  const problem = `${uncertain} uncertain wake${uncertain === 1 ? "" : "s"}`;
  if (!undecided) {
    const due = "A retry is due, and needs no decision.";
    // No `about` where it also tells of a missing receiver, which the count does not.
    return !attached && receiver ? [problem, `${due} ${attachAdvice(facts)}`] : [problem, due, "uncertain"];
  }
  const steps = [
    `See what happened with ${pasteable(`linear-inbox wakes show ${undecided}`)}.`,
    settleAdvice(undecided),
    uncertain > 1 &&
      `${pasteable(`linear-inbox wakes --state uncertain --consumer ${name}`)} lists them all.`,
  ];
  return [problem, operatorOnly(steps.filter(Boolean).join(" ")), "uncertain"];
}

function heldIssue(facts: Facts, held: HeldIssue): Problem {
  return [`${held.records} held by the loop guard, on ${held.issue}`, releaseAdvice(facts, held), "held"];
}

function stillStopping(facts: Facts, { id, awaits }: RunningWake): Problem {
  const why = awaits === "end" ? "its receiver has not ended" : "whoever has it has not been told";
  return [`${id} is stopped, but ${why}, so its lane waits`, WAITS.stopping.fix?.(facts, id)];
}

function noReceiver(facts: Facts, waiting: string, isUnused: boolean): Problem | undefined {
  if (facts.receiver) return [`${waiting}, and no receiver attached`, attachAdvice(facts)];
  if (isUnused) return undefined;
  return [`${waiting}, and no one to take them`, attachAdvice(facts)];
}

function silentHolder({ id, process, isAlive, until }: SilentWake): Problem {
  const problem = `${id} is held by process ${process}, which is ${isAlive ? "frozen" : "silent"}; what follows it in its lane waits, at most until ${until}`;
  if (isAlive) return [problem, "Resume that process, or end it."];
  return [problem, operatorOnly(`Make sure that the process has ended. ${settleAdvice(id)}`)];
}

function findingsOf({ status: facts, isUnused, silent, undecided, unmended }: ConsumerFacts): Finding[] {
  const { name, uncertain, heldIssues, missed, marksDue, pause, running } = facts;
  const problems: (Problem | false | undefined)[] = [
    ...silent.map(silentHolder),
    pause && paused(facts, pause),
    ...running
      .filter(({ state }) => state === "stopped")
      .slice(0, MAX_NAMED)
      .map((wake) => stillStopping(facts, wake)),
    ...(silent.length === 0 ? whyWaiting(facts, isUnused) : []),
    uncertain > 0 && uncertainWakes(facts, undecided),
    ...heldIssues.map((held) => heldIssue(facts, held)),
    missed > 0 && [
      `${missed} removed before it acknowledged them`,
      `If that was no purge, name it under \`consumers\` in the config, and retention always waits for it. ${pasteable(`linear-inbox ack 0 --consumer ${name}`)} clears this warning, and acknowledges no record.`,
    ],
    marksDue > 0 && [
      `${marksDue} consumed but not yet marked read`,
      `The next poll marks them. ${pasteable("linear-inbox sync")} does it now, and logs any failure.`,
    ],
    ...writeProblems(unmended),
  ];
  return problems.flatMap((found) => {
    if (!found) return [];
    const [problem, fix, about] = found;
    return { level: "warn", message: `Consumer ${name}: ${problem}`, problem, fix, ...(about && { about }) };
  });
}

/** `queuedLanes` is how many lanes of each queue to list. */
export async function describeConsumers(
  tx: Tx,
  { consumers }: Pick<Setup, "consumers">,
  queuedLanes?: number,
): Promise<ConsumerStatus[]> {
  const all = await consumerFacts(tx, consumers, queuedLanes);
  return all.map((facts) => ({ ...facts.status, findings: findingsOf(facts) }));
}
