import { type InboxRecord, operatorOnly, pasteable } from "@linear-inbox/core";
import type { ConsumerFacts, PassOver, QueuedLane, QueueReason } from "@linear-inbox/queue";
import { attachAdvice } from "./consumer-advice.js";

// The words for the queue's reasons, as `status`, `doctor`, `trace`, MCP and the page all show them.

type Consumer = ConsumerFacts["status"];

/** `behind` is the wake that the lane waits for. */
interface Wait {
  /** Goes on from "waits". */
  phrase: string;
  why(consumer: Consumer, behind?: string): string;
  fix?(consumer: Consumer, behind?: string): string | undefined;
}

const isUntold = ({ running }: Consumer, wake: string | undefined): boolean =>
  running.some(({ id, awaits }) => id === wake && awaits === "stop-message");

/** Why a lane waits. */
export const WAITS: Record<QueueReason, Wait> = {
  "following-off": {
    phrase: "while following is off",
    why: ({ name }) => `following is off for ${name}`,
    fix: ({ name }) => `Set consumers.${name}.wake.following to true.`,
  },
  "open-wake": {
    phrase: "behind the lane's own wake",
    why: ({ name }, behind) => `${name} has not finished ${behind}`,
    fix: ({ running }, behind) =>
      running.some(({ id, awaits }) => id === behind && awaits === "end")
        ? "Wait for its receiver to end."
        : operatorOnly(`Once the work on it is done, run ${pasteable(`linear-inbox wakes ack ${behind}`)}.`),
  },
  stopping: {
    phrase: "behind a stopped wake",
    why: (consumer, behind) =>
      isUntold(consumer, behind)
        ? `${consumer.name} has not been told that ${behind} is stopped`
        : `${behind} is stopped, and the receiver of ${consumer.name} has not ended yet`,
    fix: (consumer, behind) =>
      isUntold(consumer, behind)
        ? operatorOnly(`If that work has ended, run ${pasteable(`linear-inbox wakes ack ${behind}`)}.`)
        : "A command is killed within seconds. A function must heed its signal.",
  },
  blocked: {
    phrase: "for a blocker",
    why: ({ name }) => `${name} starts an assignment only when its issue has no open blocker`,
    fix: () => "Close the blocker, or mention the agent on the issue.",
  },
  paused: {
    phrase: "during the pause",
    why: ({ name, pause }) =>
      `${name} is paused, after its command failed (${pause?.cause}); the next try is from ${pause?.nextTryAt}`,
    fix: ({ name }) =>
      operatorOnly(
        `Mend the command, then run ${pasteable(`linear-inbox wakes retry --all --consumer ${name}`)}.`,
      ),
  },
  backoff: {
    phrase: "until the receiver is available",
    why: ({ name, unavailable }) =>
      `the receiver of ${name} is unavailable${unavailable?.error ? ` (${unavailable.error})` : ""}`,
    fix: () => "Start or mend the receiver. The records are offered again by themselves.",
  },
  concurrency: {
    phrase: "for a free place",
    why: ({ name, running, concurrency }) =>
      `${name} has no free place, with ${running.length} of ${concurrency} wakes open in other lanes`,
    fix: ({ name }) => `For more at once, raise consumers.${name}.wake.concurrency.`,
  },
  "no-receiver": {
    phrase: "for a receiver",
    why: ({ name, receiver }) =>
      receiver ? `no receiver attached to ${name}` : `${name} has not acknowledged it`,
    fix: attachAdvice,
  },
  retry: { phrase: "for a retry", why: ({ name }) => `${name} has an earlier wake of this lane to retry` },
  coalescing: {
    phrase: "for more records to coalesce",
    why: ({ name }) => `${name} gets it once the coalescing window ends`,
  },
  ready: { phrase: "to go next", why: ({ name }) => `${name} is attached and gets it next` },
};

/** What a consumer made of a record, the most urgent first, and the step that a trace shows it as. */
export const OUTCOMES = [
  { outcome: "uncertain", isOpen: true, step: undefined },
  { outcome: "held", isOpen: true, step: "waiting" },
  { outcome: "waiting", isOpen: true, step: "waiting" },
  { outcome: "in-progress", isOpen: true, step: undefined },
  { outcome: "stopped", isOpen: false, step: "stopped" },
  { outcome: "withdrawn", isOpen: false, step: "withdrawn" },
  { outcome: "consumed", isOpen: false, step: "acknowledged" },
  { outcome: "not-addressed", isOpen: false, step: "passed-over" },
  { outcome: "passed-over", isOpen: false, step: "passed-over" },
] as const;

export type OutcomeRow = (typeof OUTCOMES)[number];

/** The rule that passed a record over, and the config key that changes it. */
export function passOverWords(
  why: PassOver,
  consumer: string,
  { source }: InboxRecord,
): [rule: string, key?: string] {
  switch (why.by) {
    case "match":
      return [`match.${why.list}: ${why.values.join(", ")}`, `consumers.${consumer}.match`];
    case "routes":
      return [`routes: it belongs to ${why.owner}`, "routes"];
    case "guest":
      return [
        "allow_actors: it is from a guest, whom that list does not name",
        `sync.${source}.allow_actors`,
      ];
    case "not-addressed":
      return ["when: it asks nothing of the agent", `consumers.${consumer}.wake.when`];
    case "loop-guard":
      return [`the loop guard: it is about ${why.owner}`];
  }
}

/** Goes on from a wait's phrase. */
export function blockersOf({ blockers }: Pick<QueuedLane, "blockers">): string {
  return blockers ? ` (blocked by ${blockers.join(", ")})` : "";
}
