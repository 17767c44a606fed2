import type { ConsumerStatus, QueuedLane, QueueReason } from "@linear-inbox/core";
import { attachAdvice } from "../consumer-advice.js";
import type { Verdict } from "./report.js";

/** The verdict on a record that waits in this lane. */
export function whyWaiting(consumer: ConsumerStatus, { reason, behind }: QueuedLane): Verdict {
  const { name, receiver, unavailable, pause, running, concurrency } = consumer;
  const ack = `run \`linear-inbox wakes ack ${behind}\`.`;
  const isUntold = running.some(({ id, awaits }) => id === behind && awaits === "stop-message");
  const answers: Record<QueueReason, [why: string, fix?: string]> = {
    "following-off": [`following is off for ${name}`, `Set consumers.${name}.wake.following to true.`],
    "open-wake": [`${name} has not finished ${behind}`, `If that work is done, ${ack}`],
    stopping: isUntold
      ? [`${name} has not been told that ${behind} is stopped`, `If that work has ended, ${ack}`]
      : [`${behind} is stopped, and the receiver of ${name} has not ended yet`],
    paused: [
      `${name} is paused, after its command failed (${pause?.cause}); the next try is from ${pause?.nextTryAt}`,
      `Mend the command, then run \`linear-inbox wakes retry --all --consumer ${name}\`.`,
    ],
    backoff: [
      `the receiver of ${name} is unavailable${unavailable?.error ? ` (${unavailable.error})` : ""}`,
      "Start or mend the receiver. The record is offered again by itself.",
    ],
    concurrency: [
      `${name} has no free place, with ${running.length} of ${concurrency} wakes open in other lanes`,
      `For more at once, raise consumers.${name}.wake.concurrency.`,
    ],
    "no-receiver": [
      receiver ? `no receiver attached to ${name}` : `${name} has not acknowledged it`,
      attachAdvice(consumer),
    ],
    retry: [`${name} has an earlier wake of this lane to retry`],
    coalescing: [`${name} gets it once the coalescing window ends`],
    ready: [`${name} is attached and gets it next`],
  };
  const [why, fix] = answers[reason];
  return { outcome: "waiting", reason: `waiting: ${why}`, fix };
}
