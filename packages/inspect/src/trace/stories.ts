import { type DecisionEntry, isoTime } from "@linear-inbox/core";
import { subscriptionsOf } from "@linear-inbox/delivery";
import type { Tx } from "@linear-inbox/store";
import type { ConsumerState } from "../consumer-status.js";
import type { Evidence, RecordEvidence } from "../evidence.js";
import { describeLane } from "../queue-status.js";
import { entriesOf, listWakes } from "../wake-log.js";
import { consumerStory, type Story } from "./consumer-story.js";
import type { TraceStep, Verdict } from "./report.js";

/** The story of one event. Without a verdict, it only adds steps to another's. */
export interface EventStory {
  /** When the event took place. */
  at: string;
  steps: TraceStep[];
  verdict: Verdict | undefined;
}

/** What needs the user comes first. */
const URGENCY: Verdict["outcome"][] = [
  "uncertain",
  "held",
  "waiting",
  "in-progress",
  "stopped",
  "withdrawn",
  "consumed",
  "passed-over",
];

const AGAIN = "Then `linear-inbox sync --since 3d` stores what was dropped.";
const DROP_FIXES: Record<string, string> = {
  own_action:
    "The key's owner did this, and one's own actions wake nobody. Give the agent a service account.",
  own_reply: "This is the inbox's own reply, which never comes back as a record.",
  not_closed:
    "The issue was not closed when it was polled. For every change of state, add issueStatusChanged to types.",
  include_bots: `Set include_bots to true. ${AGAIN}`,
  deny_actors: `Take that entry out of deny_actors. ${AGAIN}`,
  deny_teams: `Take that entry out of deny_teams. ${AGAIN}`,
  allow_actors: `Add the actor's id or e-mail address to allow_actors. ${AGAIN}`,
  allow_teams: `Add the team to allow_teams. ${AGAIN}`,
};

function created(at: string, source: string, what: string): TraceStep {
  return { at, kind: "created", text: `created in ${source}: ${what}` };
}

export async function recordStory(
  tx: Tx,
  consumers: readonly ConsumerState[],
  { record, deliveries, writes, earlier, ...arrival }: RecordEvidence,
): Promise<EventStory> {
  const { seq, key, route, routedFrom } = record;
  const steps: TraceStep[] = [created(record.createdAt, record.source, record.summary)];
  for (const { seq, storedAt, origin } of [...earlier, arrival]) {
    const replaces = seq === record.seq && record.supersedes ? `, in place of #${record.supersedes}` : "";
    steps.push({
      at: isoTime(storedAt),
      kind: "stored",
      text: `fetched by ${origin}, stored as #${seq}${replaces}`,
    });
  }
  if (route) {
    const text = routedFrom
      ? `routed to ${routedFrom}, which stayed away, and so to ${route}`
      : `routed to ${route}`;
    steps.push({ kind: "routed", text });
  }

  const stories: (Story & { rank: number; owns: boolean })[] = [];
  const subscriptions = await subscriptionsOf(tx);
  const owner = subscriptions.router?.ownerOf(record);
  for (const { status: consumer, queue } of consumers) {
    const delivery = deliveries.find((row) => row.consumer === consumer.name);
    const { name } = consumer;
    const refused = await listWakes(tx, { consumer: name, state: "unavailable", limit: 1 });
    const [wake] = delivery?.wake
      ? await entriesOf(tx, [delivery.wake])
      : refused.filter(({ seqs }) => seqs.includes(seq));
    const isSubscribed = subscriptions.byConsumer.has(name);
    const story = consumerStory({
      record,
      consumer,
      isSubscribed,
      delivery,
      wake,
      lane: await describeLane(tx, queue, delivery?.lane ?? "consumer"),
      passedOver: subscriptions.passOver(name, record),
      writes: writes.filter((write) => write.consumer === name),
    });
    // The question is about the agents, and `inbox` exists whether or not anyone reads it.
    const standing =
      isSubscribed || delivery ? 0 : consumer.name !== "inbox" || consumer.lastConsumedAt ? 1 : 2;
    stories.push({
      ...story,
      owns: consumer.name === owner,
      rank: standing * URGENCY.length + URGENCY.indexOf(story.verdict.outcome),
    });
  }
  steps.push(...stories.flatMap((story) => story.steps));
  const verdict = stories.sort((a, b) => a.rank - b.rank || Number(b.owns) - Number(a.owns))[0]?.verdict;
  // A notice about an issue is not what the user is asking after.
  const at = record.event === "notice" ? "" : record.createdAt;
  return { at, verdict, steps: steps.map((step) => ({ ...step, key, seq })) };
}

export function decisionStory(decision: DecisionEntry, isStored: boolean): EventStory {
  const { at, action, rule, detail, origin, key, createdAt, source } = decision;
  const story = (steps: TraceStep[], verdict?: Verdict, when = createdAt ?? at): EventStory => ({
    at: when,
    steps: steps.map((step) => ({ ...step, key })),
    verdict: isStored ? undefined : verdict,
  });
  if (action === "received") {
    const text = `webhook delivery (${detail}): ${rule}`;
    const fix = "A delivery only prompts a poll. What wakes an agent is a notification for its user.";
    // Most deliveries are passive, so one is the verdict only when there is nothing else.
    return story([{ at, kind: "received", text }], { outcome: "passive", reason: text, fix }, "");
  }
  if (action === "merged" || rule === "twin") {
    const twin = rule === "twin" ? `its twin${detail ? `, ${detail}` : ""}` : `its twin (${detail})`;
    return story([{ at, kind: "merged", text: `fetched by ${origin}, merged with ${twin}` }]);
  }
  if (rule === "stored_before")
    return story([{ at, kind: "dropped", text: `fetched again by ${origin}, not stored twice` }]);
  const reason = `dropped by ${rule}${detail ? `: ${detail}` : ""}`;
  const dropped: TraceStep = { at, kind: "dropped", text: `fetched by ${origin}, ${reason}` };
  const steps = createdAt && !isStored ? [created(createdAt, source, key), dropped] : [dropped];
  return story(steps, { outcome: "dropped", reason, fix: DROP_FIXES[rule] });
}

export function retiredStory({ key, reason, at }: Evidence["retired"][number]): EventStory {
  const text = {
    stored_before: "removed by retention or a purge",
    own_reply: "sent by this inbox as a reply",
    twin: "merged with its twin, which has another key",
  }[reason];
  const fix =
    reason === "stored_before" ? "Raise sync.message_ttl_days to keep records longer." : DROP_FIXES[reason];
  return {
    at: "",
    steps: [{ at: isoTime(at), kind: reason === "twin" ? "merged" : "removed", text, key }],
    verdict: { outcome: reason === "stored_before" ? "removed" : "dropped", reason: text, fix },
  };
}
