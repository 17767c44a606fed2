import type { ConsumerStatus, Finding } from "@linear-inbox/core";

type Facts = Omit<ConsumerStatus, "findings">;

const ATTACH_FIX = {
  function: "Call inbox.start() or inbox.sync() in the program that has the function.",
  command: "Keep `linear-inbox run` going, or call `linear-inbox sync` from cron.",
  http: "Keep `linear-inbox run` going, or call `linear-inbox sync` from cron.",
  mcp: "Start the agent's session with the server that `linear-inbox mcp-config` prints.",
};

function whyWaiting(facts: Facts, othersRead: boolean): [problem: string, fix: string] | undefined {
  const { name, unread, unreadCapped, held, receiver, attached, following, unavailable, openWake } = facts;
  const waiting = `${unread - held}${unreadCapped ? "+" : ""} unread`;
  if (unread <= held) return undefined;
  if (!following)
    return [`${waiting}, and following is off`, `Set consumers.${name}.wake.following to true.`];
  if (unavailable) {
    const why = unavailable.error ? ` (${unavailable.error})` : "";
    return [
      `${waiting}; its receiver has been unavailable since ${unavailable.since}${why}`,
      "Start or mend the receiver. The records are offered again by themselves.",
    ];
  }
  if (attached) return undefined;
  if (openWake) {
    return [
      `${waiting}, behind ${openWake}, which is not acknowledged`,
      `linear-inbox wakes ack ${openWake}`,
    ];
  }
  if (receiver) return [`${waiting}, and no receiver attached`, ATTACH_FIX[receiver]];
  // `inbox` exists whether or not anyone wants it.
  if (name === "inbox" && othersRead && !facts.lastConsumedAt && !facts.configured) return undefined;
  return [
    `${waiting}, and no one to take them`,
    `Read them with \`linear-inbox read --consumer ${name}\`, or give the consumer a wake in the config.`,
  ];
}

/** A wake whose holder has stopped its heartbeat. */
interface Silent {
  id: string;
  process: string;
  isAlive: boolean;
  until: string;
}

function silentHolder({ id, process, isAlive, until }: Silent): [problem: string, fix: string] {
  const problem = `${id} is held by process ${process}, which is ${isAlive ? "frozen" : "silent"}; what follows it waits, at most until ${until}`;
  if (isAlive) return [problem, "Resume that process, or end it."];
  return [
    problem,
    `If that process has ended: \`linear-inbox wakes ack ${id}\` if the work was done, or \`linear-inbox wakes retry ${id}\`.`,
  ];
}

/** Being configured is not being attached, and being attached is not having consumed. */
export function findingsOf(
  facts: Facts,
  { othersRead, silent }: { othersRead: boolean; silent: readonly Silent[] },
): Finding[] {
  const { name, uncertain, held, missed, marksDue } = facts;
  const problems = [
    ...silent.map(silentHolder),
    silent.length === 0 && whyWaiting(facts, othersRead),
    uncertain > 0 && [
      `${uncertain} uncertain wake${uncertain === 1 ? "" : "s"}`,
      "See `linear-inbox wakes --state uncertain`, then `wakes ack ID` if the work was done, or `wakes retry ID`.",
    ],
    held > 0 && [
      `${held} held by the loop guard`,
      "Wait for the hour's count, or run `linear-inbox wakes release ISSUE`.",
    ],
    missed > 0 && [
      `${missed} removed before it acknowledged them`,
      "If that was no purge, name it under `consumers` in the config, and retention always waits for it.",
    ],
    marksDue > 0 && [
      `${marksDue} consumed but not yet marked read`,
      "The next sync tries, and logs any failure.",
    ],
  ];
  return problems.flatMap((problem) =>
    problem ? { level: "warn", message: `Consumer ${name}: ${problem[0]}`, fix: problem[1] } : [],
  );
}
