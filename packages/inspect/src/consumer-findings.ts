import { type ConsumerStatus, type HeldIssue, type RunningWake, settleAdvice } from "@linear-inbox/core";
import { attachAdvice, releaseAdvice } from "./consumer-advice.js";

type Facts = Omit<ConsumerStatus, "findings">;

type Finding = ConsumerStatus["findings"][number];

type Problem = [problem: string, fix: string, about?: Finding["about"]];

const MAX_NAMED = 5;

function ackWhenDone(id: string | undefined): string {
  return `Once the work on it is done, run \`linear-inbox wakes ack ${id}\`.`;
}

/** Wakes that nobody has acknowledged, with no process attached that would go on once they are. */
function unacknowledged({ queued, running, concurrency }: Facts, waiting: string): Problem[] {
  const own = queued.first.filter(({ reason }) => reason === "open-wake").slice(0, MAX_NAMED);
  const problems = own.map(({ lane, issue, behind }): Problem => {
    const what = lane === "consumer" ? waiting : `${issue ?? lane} has work`;
    return [`${what}, behind ${behind}, which is not acknowledged`, ackWhenDone(behind)];
  });
  const lanes = queued.reasons.concurrency;
  if (!lanes) return problems;
  const full = `${lanes} queued for a free place, with ${running.length} of ${concurrency} wakes open; the oldest is ${running[0]?.id}`;
  return [...problems, [full, ackWhenDone(running[0]?.id)]];
}

function whyWaiting(facts: Facts, othersRead: boolean): Problem[] {
  const { name, unread, unreadCapped, held, attached, following, unavailable, pause, running, queued } =
    facts;
  const waiting = `${unread - held}${unreadCapped ? "+" : ""} unread`;
  if (unread <= held) return [];
  if (!following)
    return [
      [`${waiting}, and following is off`, `Set consumers.${name}.wake.following to true.`, "following"],
    ];
  if (unavailable) {
    const why = unavailable.error ? ` (${unavailable.error})` : "";
    return [
      [
        `${waiting}; its receiver has been unavailable since ${unavailable.since}${why}`,
        "Start or mend the receiver. The records are offered again by themselves.",
      ],
    ];
  }
  if (attached || pause) return [];
  const lacksReceiver = running.length === 0 || queued.reasons["no-receiver"];
  const unattended = lacksReceiver && noReceiver(facts, waiting, othersRead);
  return [...unacknowledged(facts, waiting), ...(unattended ? [unattended] : [])];
}

function paused(name: string, { since, cause, nextTryAt }: NonNullable<Facts["pause"]>): Problem {
  return [
    `paused since ${since}, after its command failed (${cause.replace(/\s+/g, " ")}); the next try is from ${nextTryAt}`,
    `Mend the command, then run \`linear-inbox wakes retry --all --consumer ${name}\`.`,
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
    `See what happened with \`linear-inbox wakes show ${undecided}\`.`,
    settleAdvice(undecided),
    uncertain > 1 && `\`linear-inbox wakes --state uncertain --consumer ${name}\` lists them all.`,
  ];
  return [problem, steps.filter(Boolean).join(" "), "uncertain"];
}

function heldIssue(facts: Facts, held: HeldIssue): Problem {
  return [`${held.records} held by the loop guard, on ${held.issue}`, releaseAdvice(facts, held), "held"];
}

function stillStopping({ id, awaits }: RunningWake): Problem {
  if (awaits === "end") {
    return [
      `${id} is stopped, but its receiver has not ended, so its lane waits`,
      "A command is killed within seconds. A function must heed its signal.",
    ];
  }
  return [
    `${id} is stopped, but whoever has it has not been told, so its lane waits`,
    `If that work has ended: \`linear-inbox wakes ack ${id}\`.`,
  ];
}

function noReceiver(facts: Facts, waiting: string, othersRead: boolean): Problem | undefined {
  const { name, receiver } = facts;
  if (receiver) return [`${waiting}, and no receiver attached`, attachAdvice(facts)];
  // `inbox` exists whether or not anyone wants it.
  if (name === "inbox" && othersRead && !facts.lastConsumedAt && !facts.configured) return undefined;
  return [`${waiting}, and no one to take them`, attachAdvice(facts)];
}

/** A wake whose holder has stopped its heartbeat. */
interface Silent {
  id: string;
  process: string;
  isAlive: boolean;
  until: string;
}

function silentHolder({ id, process, isAlive, until }: Silent): Problem {
  const problem = `${id} is held by process ${process}, which is ${isAlive ? "frozen" : "silent"}; what follows it in its lane waits, at most until ${until}`;
  if (isAlive) return [problem, "Resume that process, or end it."];
  return [problem, `Make sure that the process has ended. ${settleAdvice(id)}`];
}

/** Being configured is not being attached, and being attached is not having consumed. */
export function findingsOf(
  facts: Facts,
  {
    othersRead,
    silent,
    undecided,
  }: { othersRead: boolean; silent: readonly Silent[]; undecided: string | undefined },
): Finding[] {
  const { name, uncertain, heldIssues, missed, marksDue, pause, running } = facts;
  const problems: (Problem | false | undefined)[] = [
    ...silent.map(silentHolder),
    pause && paused(name, pause),
    ...running
      .filter(({ state }) => state === "stopped")
      .slice(0, MAX_NAMED)
      .map(stillStopping),
    ...(silent.length === 0 ? whyWaiting(facts, othersRead) : []),
    uncertain > 0 && uncertainWakes(facts, undecided),
    ...heldIssues.map((held) => heldIssue(facts, held)),
    missed > 0 && [
      `${missed} removed before it acknowledged them`,
      `If that was no purge, name it under \`consumers\` in the config, and retention always waits for it. \`linear-inbox ack 0 --consumer ${name}\` clears this warning, and acknowledges no record.`,
    ],
    marksDue > 0 && [
      `${marksDue} consumed but not yet marked read`,
      "The next poll marks them. `linear-inbox sync` does it now, and logs any failure.",
    ],
  ];
  return problems.flatMap((problem) => {
    if (!problem) return [];
    const [message, fix, about] = problem;
    return { level: "warn", message: `Consumer ${name}: ${message}`, fix, ...(about && { about }) };
  });
}
