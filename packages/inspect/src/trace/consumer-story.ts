import {
  type ConsumerStatus,
  type Fault,
  type InboxRecord,
  isoTime,
  type QueuedLane,
  settleAdvice,
  type WakeAttempt,
  type WakeEntry,
  WRITE_NAMES,
} from "@linear-inbox/core";
import { fromJson } from "@linear-inbox/store";
import { attachAdvice, releaseAdvice } from "../consumer-advice.js";
import type { RecordEvidence } from "./evidence.js";
import type { TraceStep, Verdict } from "./report.js";
import { whyWaiting } from "./why-waiting.js";

/** What is known of one record and one consumer. */
interface Meeting {
  record: InboxRecord;
  consumer: ConsumerStatus;
  isSubscribed: boolean;
  /** Why its subscription does not take the record, if it does not. */
  passedOver: string | undefined;
  writes: RecordEvidence["writes"];
  delivery: RecordEvidence["deliveries"][number] | undefined;
  /** The wake that holds the record, or the last that was refused with it. */
  wake: WakeEntry | undefined;
  lane: QueuedLane;
}

export interface Story {
  steps: TraceStep[];
  verdict: Verdict;
  /** The work is done, and yet someone waits for word of it. */
  writeFailed: boolean;
}

const timeOf = (epochMs: number | null | undefined): string | undefined =>
  epochMs ? isoTime(epochMs) : undefined;

/** On a wake that is open or uncertain. */
export function wakeVerdict(
  { id, consumer, state, error, retrying }: WakeEntry,
  status: ConsumerStatus | undefined,
): Verdict {
  if (state === "uncertain") {
    const attach = status?.receiver && !status.attached ? ` ${attachAdvice(status)}` : "";
    const fix = retrying ? `It will be offered again.${attach}` : settleAdvice(id);
    return {
      outcome: "uncertain",
      reason: `uncertain: ${consumer} was offered ${id}, and then: ${error}`,
      fix,
      wake: id,
    };
  }
  const fix =
    state === "delivered" ? `Once the work is done, run \`linear-inbox wakes ack ${id}\`.` : undefined;
  return { outcome: "in-progress", reason: `${state}: ${consumer} is at work on ${id}`, fix, wake: id };
}

function verdictOf(meeting: Meeting): Verdict {
  const { record, consumer, isSubscribed, passedOver: why, delivery, wake } = meeting;
  const { name } = consumer;
  if (delivery?.state === "done") return { outcome: "consumed", reason: `consumed by ${name}` };
  if (delivery?.state === "withdrawn") {
    const fix = "It is not offered again. A new comment on the issue wakes the agent as usual.";
    return delivery.wake
      ? { outcome: "stopped", reason: `stopped for ${name} in ${delivery.wake}: ${delivery.reason}`, fix }
      : { outcome: "withdrawn", reason: `withdrawn from ${name}: ${delivery.reason}`, fix };
  }
  if (delivery?.state === "in-wake" && wake) return wakeVerdict(wake, consumer);
  if (delivery?.state === "held") {
    const issue = record.scope?.issue;
    const fix = issue && releaseAdvice(consumer, { issue: issue.identifier, issueId: issue.id });
    return { outcome: "held", reason: `held by the loop guard of ${name}`, fix };
  }
  if (delivery) return whyWaiting(consumer, meeting.lane);

  const again = `linear-inbox consumers seek ${name} ${record.seq - 1}`;
  if (why) {
    const key =
      (why.startsWith("match") && `consumers.${name}.match`) ||
      (why.startsWith("routes") && "routes") ||
      (why.startsWith("allow_actors") && `sync.${record.source}.allow_actors`);
    return {
      outcome: "passed-over",
      reason: `passed over for ${name} by ${why}`,
      fix: key ? `To have such records, change ${key}.` : undefined,
    };
  }
  if (record.seq > (consumer.cursors[record.source] ?? 0)) return whyWaiting(consumer, meeting.lane);
  if (!isSubscribed && consumer.lastConsumedAt)
    return { outcome: "consumed", reason: `acknowledged by ${name}` };
  const reason = `passed over for ${name}: it was added or moved after this record, or its rules have changed`;
  return { outcome: "passed-over", reason, fix: `To have it and all that follows, run \`${again}\`.` };
}

function writeStep({ kind, state, done_at, error }: Meeting["writes"][number]): TraceStep {
  const at = timeOf(done_at);
  const name = `the ${WRITE_NAMES[kind]}`;
  if (state === "sent")
    return kind === "read"
      ? { at, kind: "marked-read", text: "marked read" }
      : { at, kind: "written", text: `${name} was sent` };
  const fault = fromJson<Fault>(error);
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

/** What one consumer made of one record. */
export function consumerStory(meeting: Meeting): Story {
  const { delivery, wake, consumer, writes } = meeting;
  const verdict = verdictOf(meeting);
  const steps = wake ? attemptSteps(wake, { ...wake, endedAt: wake.settledAt }) : [];
  if (verdict.outcome === "consumed") {
    steps.push({
      at: timeOf(delivery?.done_at),
      kind: "acknowledged",
      text: `acknowledged by ${consumer.name}`,
    });
  } else if (verdict.outcome === "stopped" || verdict.outcome === "withdrawn")
    steps.push({ at: timeOf(delivery?.done_at), kind: verdict.outcome, text: verdict.reason });
  else if (verdict.outcome === "passed-over") steps.push({ kind: "passed-over", text: verdict.reason });
  else if (verdict.outcome === "waiting" || verdict.outcome === "held")
    steps.push({ kind: "waiting", text: verdict.reason });
  steps.push(...writes.map(writeStep));
  const fault = fromJson<Fault>(
    writes.findLast(({ state, error }) => state !== "sent" && error)?.error ?? null,
  );
  const writeFailed = fault !== undefined && verdict.outcome === "consumed";
  if (writeFailed)
    Object.assign(verdict, {
      reason: `${verdict.reason}, but a write failed: ${fault.message}`,
      fix: fault.fix,
    });
  return { verdict, writeFailed, steps: steps.map((step) => ({ ...step, consumer: consumer.name })) };
}
