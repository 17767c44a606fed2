import { isoTime, type Match } from "@linear-inbox/core";
import {
  attemptsOf,
  type ConsumerFacts,
  REQUEST_EVENTS,
  type Standing,
  standingOf,
  subscriptionsOf,
  writesOf,
} from "@linear-inbox/queue";
import { type Tx, WEBHOOK_ORIGIN } from "@linear-inbox/store";
import { OUTCOMES } from "../wordings.js";
import { consumerStory, type Story } from "./consumer-story.js";
import { dropAdvice, FINAL_DROPS } from "./drop-advice.js";
import type { Evidence, RecordEvidence } from "./evidence.js";
import type { TraceStep, Verdict } from "./report.js";

/** The story of one event. Without a verdict, it only adds steps to another's. */
export interface EventStory {
  /** When the event took place. Empty for what is never the newest event. */
  at: string;
  steps: TraceStep[];
  /** Several if several consumers have not finished with it. */
  verdicts: Verdict[];
  writeFailed?: boolean | undefined;
  /** A comment, a mention or an assignment, which is what people ask after. */
  isRequest?: boolean;
  /** Why the request was dropped, or why each consumer with a wake did not take it. */
  missed?: Verdict[];
  /** The same for those that slept only because the issue is that of another consumer with a wake. */
  leftToOthers?: Verdict[];
}

type Miss = "missed" | "left-to-others" | undefined;

/** The lists of a `match` by which teams divide the work. */
const DIVIDING: readonly (keyof Match)[] = ["sources", "teams", "projects", "labels"];

/** `hasTaker` says whether the record is for any consumer with a wake. */
function missOf(standing: Standing, hasTaker: boolean): Miss {
  switch (standing.state) {
    case "passed-over": {
      const { why } = standing;
      const isDivided = why.by === "routes" || (why.by === "match" && DIVIDING.includes(why.list));
      return isDivided && hasTaker ? "left-to-others" : "missed";
    }
    case "withdrawn":
      // A stopped wake had taken its records, and a comment that says stop has had its effect.
      return standing.stoppedIn || standing.why === "stop-comment" ? undefined : "missed";
    default:
      return standing.state === "skipped" ? "missed" : undefined;
  }
}

export const timeOf = ({ at }: EventStory): number => Date.parse(at) || 0;

/** What still needs someone, the most urgent first. */
export const UNFINISHED = OUTCOMES.flatMap((row) => (row.isOpen ? row.outcome : []));

function created(at: string, source: string, what: string, url: string | undefined): TraceStep {
  return { at, kind: "created", text: `created in ${source}: ${what}`, url };
}

export async function recordStory(
  tx: Tx,
  consumers: readonly ConsumerFacts[],
  { record, earlier, ...arrival }: RecordEvidence,
): Promise<EventStory> {
  const { seq, key, route, routedFrom } = record;
  const steps: TraceStep[] = [created(record.createdAt, record.source, record.summary, record.url)];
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

  const stories: (Story & { rank: number; urgency: number; owns: boolean; miss: Miss })[] = [];
  const subscriptions = await subscriptionsOf(tx);
  const { router } = subscriptions;
  const owner = router?.ownerOf(record);
  const isRequest = REQUEST_EVENTS.includes(record.event);
  const wakes = (name: string): boolean => subscriptions.byConsumer.get(name)?.wake !== undefined;
  const hasTaker = consumers.some(
    ({ status: { name } }) => wakes(name) && !subscriptions.passOver(name, record),
  );
  for (const consumer of consumers) {
    const { status, isUnused } = consumer;
    const standing = await standingOf(tx, consumer, record);
    if (isUnused && !standing.isChosen) continue;
    const writes = await writesOf(tx, status.name, [seq]);
    const attempt = standing.wake && (await attemptsOf(tx, standing.wake)).at(-1);
    const story = consumerStory(
      record,
      status,
      standing,
      { writes, attempt },
      router?.routeOf(record) === status.name,
    );
    stories.push({
      ...story,
      owns: status.name === owner,
      miss: isRequest && wakes(status.name) ? missOf(standing, hasTaker) : undefined,
      // The question is about the agents.
      rank: standing.isChosen ? 0 : 1,
      urgency: OUTCOMES.findIndex(({ outcome }) => outcome === story.verdict.outcome),
    });
  }
  steps.push(...stories.flatMap((story) => story.steps));
  const [first, ...others] = stories.sort(
    (a, b) =>
      a.rank - b.rank ||
      a.urgency - b.urgency ||
      Number(b.writeFailed) - Number(a.writeFailed) ||
      Number(b.owns) - Number(a.owns),
  );
  const unfinished = others.filter(
    ({ rank, urgency }) => rank === first?.rank && urgency < UNFINISHED.length,
  );
  // A notice about an issue is not what the user is asking after.
  const at = record.event === "notice" ? "" : record.createdAt;
  const { id, name, kind } = record.actor;
  const told = ({ verdict, miss }: (typeof stories)[number]): Verdict => ({
    ...verdict,
    seq,
    ...((miss || verdict.outcome === "held") && { actor: { id, name, kind }, url: record.url }),
  });
  const missing = (miss: Miss): Verdict[] => stories.filter((story) => story.miss === miss).map(told);
  return {
    at,
    isRequest,
    verdicts: (first ? [first, ...unfinished] : []).map(told),
    missed: missing("missed"),
    leftToOthers: missing("left-to-others"),
    writeFailed: first?.writeFailed,
    steps: steps.map((step) => ({ ...step, key, seq, source: record.source })),
  };
}

type Decision = Evidence["decisions"][number];

/** `drops` are all the times that this event was dropped, as by a webhook, a poll and each import. */
function decisionStory(decision: Decision, drops: readonly Decision[], now: number): EventStory {
  const { at, action, rule, detail, origin, key, createdAt, source, actor, url, wasStored } = decision;
  const story = (steps: TraceStep[], verdict?: Verdict, when = createdAt ?? at): EventStory => ({
    at: when,
    steps: steps.map((step) => ({ ...step, key })),
    verdicts: verdict && !wasStored ? [verdict] : [],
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
  const what = actor ? `${key.split(":")[0]} by ${actor.name}` : key;
  const steps =
    createdAt && !wasStored && decision === drops[0]
      ? [created(createdAt, source, what, url), dropped]
      : [dropped];
  // The latest poll knows the rules best, and shows that the event can be fetched again.
  if (decision !== (drops.findLast((drop) => drop.origin !== WEBHOOK_ORIGIN) ?? drops.at(-1)))
    return story(steps);
  const told = story(steps, { outcome: "dropped", reason, fix: dropAdvice(decision, now), actor, url });
  const isRequest = wasRequest(decision);
  // What the key's own user wrote may be the agent's answer.
  return { ...told, isRequest, missed: isRequest && rule !== "own_action" ? told.verdicts : [] };
}

/** Only a filter notes the event of what it drops. */
function wasRequest({ event, key, rule }: Decision): boolean {
  if (event) return REQUEST_EVENTS.includes(event);
  return rule === "said_stop" || (key.startsWith("comment:") && rule !== "own_reply");
}

function retiredStory({ key, reason, at }: Evidence["retired"][number]): EventStory {
  const text = {
    stored_before: "removed by retention or a purge",
    own_reply: "sent by this inbox as a reply",
    twin: "merged with its twin, which has another key",
  }[reason];
  const fix =
    reason === "stored_before" ? "Raise sync.message_ttl_days to keep records longer." : FINAL_DROPS[reason];
  return {
    at: "",
    steps: [{ at: isoTime(at), kind: reason === "twin" ? "merged" : "removed", text, key }],
    verdicts: [{ outcome: reason === "stored_before" ? "removed" : "dropped", reason: text, fix }],
  };
}

export async function storiesOf(
  tx: Tx,
  consumers: readonly ConsumerFacts[],
  { records, decisions, retired }: Evidence,
): Promise<EventStory[]> {
  const stories = retired.map(retiredStory);
  for (const decision of decisions) {
    const drops = decisions.filter(({ key, action }) => key === decision.key && action === "dropped");
    stories.push(decisionStory(decision, drops, tx.now));
  }
  for (const record of records) stories.push(await recordStory(tx, consumers, record));
  return stories;
}
