import { type InboxRecord, operatorOnly, pasteable, WRITE_NAMES } from "@linear-inbox/core";
import {
  type ConsumerFacts,
  type Standing,
  type WakeAttempt,
  type WakeEntry,
  type WakeWrite,
  WITHDRAWAL_TEXTS,
} from "@linear-inbox/queue";
import { attachAdvice, releaseAdvice, settleAdvice } from "../consumer-advice.js";
import { blockersOf, OUTCOMES, passOverWords, WAITS } from "../wordings.js";
import type { TraceStep, Verdict } from "./report.js";

type Consumer = ConsumerFacts["status"];

export interface Story {
  steps: TraceStep[];
  verdict: Verdict;
  /** The work is done, and yet someone waits for word of it. */
  writeFailed: boolean;
}

/** On a wake that is open or uncertain. */
export function wakeVerdict(
  { id, consumer, state, error, retrying }: WakeEntry,
  status: Consumer | undefined,
): Verdict {
  if (state === "uncertain") {
    const attach = status?.receiver && !status.attached ? ` ${attachAdvice(status)}` : "";
    const fix = retrying ? `It will be offered again.${attach}` : operatorOnly(settleAdvice(id));
    return {
      outcome: "uncertain",
      reason: `uncertain: ${consumer} was offered ${id}, and then: ${error}`,
      fix,
      wake: id,
    };
  }
  const fix =
    state === "delivered"
      ? operatorOnly(`Once the work is done, run ${pasteable(`linear-inbox wakes ack ${id}`)}.`)
      : undefined;
  return { outcome: "in-progress", reason: `${state}: ${consumer} is at work on ${id}`, fix, wake: id };
}

function verdictOf(
  record: InboxRecord,
  consumer: Consumer,
  standing: Standing,
  isRoutedNow: boolean,
): Verdict {
  const { name } = consumer;
  const offer = `${pasteable(`linear-inbox consumers offer ${name} ${record.seq}`)} gives it this record alone.`;
  switch (standing.state) {
    case "consumed":
    case "acknowledged":
      return { outcome: "consumed", reason: `${standing.state} by ${name}` };
    case "in-wake":
      return wakeVerdict(standing.wake, consumer);
    case "withdrawn": {
      const why = WITHDRAWAL_TEXTS[standing.why];
      const fix = "It is not offered again. A new comment on the issue wakes the agent as usual.";
      return standing.stoppedIn
        ? { outcome: "stopped", reason: `stopped for ${name} in ${standing.stoppedIn}: ${why}`, fix }
        : { outcome: "withdrawn", reason: `withdrawn from ${name}: ${why}`, fix };
    }
    case "held": {
      const issue = record.scope?.issue;
      const fix = issue && releaseAdvice(consumer, { issue: issue.identifier, issueId: issue.id });
      return { outcome: "held", reason: `held by the loop guard of ${name}`, fix };
    }
    case "waiting": {
      const { reason, behind } = standing.lane;
      const { why, fix } = WAITS[reason];
      return {
        outcome: "waiting",
        reason: `waiting: ${why(consumer, behind)}${blockersOf(standing.lane)}`,
        fix: fix?.(consumer, behind),
      };
    }
    case "passed-over": {
      const [rule, key] = passOverWords(standing.why, name, record);
      if (standing.why.by === "not-addressed") {
        const fix = `Mention the agent. To wake it for everything, set ${key} to always. Then ${offer}`;
        return { outcome: "not-addressed", reason: `not addressed to ${name}`, fix };
      }
      const isMended = standing.why.by === "routes" && isRoutedNow;
      // Who is a guest was decided when the record was stored, so no later setting lets this one through.
      const then = standing.why.by === "guest" ? "Then ask again in a new comment." : `Then ${offer}`;
      const fix = isMended ? offer : key && `To have such records, change ${key}. ${then}`;
      return { outcome: "passed-over", reason: `passed over for ${name} by ${rule}`, fix };
    }
    case "skipped":
      return {
        outcome: "passed-over",
        reason: `passed over for ${name}: it was added or moved after this record, or its rules have changed`,
        fix: standing.isChosen
          ? offer
          : `To have it and all that follows, run ${pasteable(`linear-inbox consumers seek ${name} ${record.seq - 1}`)}.`,
      };
  }
}

function writeStep({ kind, state, doneAt: at, error: fault }: WakeWrite): TraceStep {
  const name = `the ${WRITE_NAMES[kind]}`;
  if (state === "sent")
    return kind === "read"
      ? { at, kind: "marked-read", text: "marked read" }
      : { at, kind: "written", text: `${name} was sent` };
  const why = fault ? ` (${fault.message})${fault.fix ? `. Fix: ${fault.fix}` : ""}` : "";
  if (state === "refused") return { at, kind: "refused", text: `${name} was refused${why}` };
  return {
    kind: "waiting",
    text: `${kind === "read" ? "still to be marked read" : `${name} is still to be sent`}${why}`,
  };
}

export function attemptSteps(
  { id: wake, consumer }: WakeEntry,
  { attempt, state, offeredAt, endedAt, error }: WakeAttempt,
): TraceStep[] {
  const text = `offered to ${consumer} in ${wake}${attempt > 1 ? `, attempt ${attempt}` : ""}`;
  const offer: TraceStep = { at: offeredAt, kind: "offered", text, consumer, wake };
  if (state === "offered" || state === "stopped") return [offer];
  const receipt = `receipt from ${consumer}: ${state}${error ? ` (${error})` : ""}`;
  return [offer, { ...offer, at: endedAt, kind: "receipt", text: receipt }];
}

/** What one consumer made of one record. `isRoutedNow` says that today's routes would give it to this consumer. */
export function consumerStory(
  record: InboxRecord,
  consumer: Consumer,
  standing: Standing,
  { writes, attempt }: { writes: readonly WakeWrite[]; attempt: WakeAttempt | undefined },
  isRoutedNow: boolean,
): Story {
  const { wake, doneAt } = standing;
  const verdict = verdictOf(record, consumer, standing, isRoutedNow);
  const steps = wake && attempt ? attemptSteps(wake, attempt) : [];
  const kind = OUTCOMES.find(({ outcome }) => outcome === verdict.outcome)?.step;
  const text = kind === "acknowledged" ? `acknowledged by ${consumer.name}` : verdict.reason;
  if (kind) steps.push({ at: doneAt, kind, text });
  steps.push(...writes.map(writeStep));
  const fault = writes.findLast(({ state, error }) => state !== "sent" && error)?.error;
  const writeFailed = fault !== undefined && verdict.outcome === "consumed";
  if (writeFailed)
    Object.assign(verdict, {
      reason: `${verdict.reason}, but a write failed: ${fault.message}`,
      fix: fault.fix,
    });
  return { verdict, writeFailed, steps: steps.map((step) => ({ ...step, consumer: consumer.name })) };
}
