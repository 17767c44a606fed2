import {
  type InboxRecord,
  type LaneRules,
  type RecordEvent,
  SECOND,
  type StopKind,
} from "@linear-inbox/core";
import type { SimulatorOptions } from "@linear-inbox/simulator";
import type { Dice } from "./dice.js";
import type { Stored } from "./ledger.js";

export const LEAD = "lead";
export const STAND_IN = "coder";
export const HOME_TEAM = "ENG";
export const TIMEOUT_MS = 40 * SECOND;

export interface ConsumerPlan {
  name: string;
  /** A handler is called, a session comes for its wakes, and a reader reads and acknowledges. */
  kind: "handler" | "session" | "reader";
  events: RecordEvent[];
  markRead: boolean;
  following: boolean;
  attempts: number;
  when: "addressed" | "always";
  /** With it, `attempts` bounds crashes. Without it, more than one means `retry`. */
  resumes: boolean;
  interrupts: boolean;
  /** It applies if `per` is `issue`. */
  waitsForBlockers: boolean;
  /** Whether its answers and failures are posted. */
  replies: boolean;
  /** Whether its `match` leaves out the team that issues move to. */
  hasOneTeam: boolean;
  maxRecords: number;
  maxPerIssue: number;
  per: LaneRules["per"];
  /** It applies unless `per` is `consumer`. */
  concurrency: number;
  order: LaneRules["order"];
  stopOn: StopKind[];
  onStop: boolean;
}

/** The config of a history. Reloads change it, and a process keeps the one that it last loaded. */
export interface Plan {
  linear: SimulatorOptions;
  sources: string[];
  batchSize: number;
  schedule: string;
  consumers: ConsumerPlan[];
  routed: boolean;
  /** Whether the routes give the lead the one project that there is. */
  leadsBilling: boolean;
  machines: string[];
  messageTtlDays: number;
}

export function drawEvents(dice: Dice): RecordEvent[] {
  return dice.pick<RecordEvent[]>([[], [], [], ["assigned", "mentioned"], ["commented", "assigned"]]);
}

function drawConsumer(dice: Dice, name: string, kind: ConsumerPlan["kind"]): ConsumerPlan {
  const per = kind === "reader" ? "consumer" : dice.weighted({ consumer: 3, issue: 5, source: 1 });
  const stops = kind !== "reader" && dice.chance(per === "issue" ? 0.9 : 0.5);
  const resumes = kind === "handler" && dice.chance(0.45);
  return {
    name,
    kind,
    events: drawEvents(dice),
    markRead: dice.chance(0.25),
    following: true,
    attempts: dice.pick(resumes ? [1, 2, 3, 3] : [1, 3]),
    when: kind !== "reader" && dice.chance(0.4) ? "addressed" : "always",
    resumes,
    waitsForBlockers: kind !== "reader" && dice.chance(0.5),
    replies: kind === "handler" && dice.chance(0.25),
    hasOneTeam: kind !== "reader" && dice.chance(0.25),
    interrupts: resumes && dice.chance(0.6),
    maxRecords: dice.pick([1, 2, 40, 40]),
    maxPerIssue: dice.pick([1, 1, 2, 20, 20, 20]),
    per,
    concurrency: dice.pick([1, 2, 3]),
    order: dice.weighted({ oldest: 3, priority: 1 }),
    stopOn: (["unassigned", "closed", "comment"] as const).filter(() => stops && dice.chance(0.9)),
    onStop: dice.chance(0.7),
  };
}

export function drawPlan(dice: Dice): Plan {
  const routed = dice.chance(0.45);
  const anyKind = () => dice.weighted({ handler: 3, session: 1, reader: 2 });
  const consumers = [
    { ...drawConsumer(dice, "inbox", "reader"), events: [], markRead: false },
    drawConsumer(dice, STAND_IN, routed ? anyKind() : "handler"),
  ];
  if (routed || dice.chance(0.5)) consumers.push(drawConsumer(dice, routed ? LEAD : "triage", anyKind()));
  return {
    linear: {
      clockOffsetMs: dice.pick([0, 0, 600_000, -600_000]),
      tieOrder: dice.pick(["insertion", "reverse", "shuffled"] as const),
      pageCursors: dice.pick(["stable", "expiring"] as const),
      shortPages: dice.chance(0.3),
      errorPaths: dice.chance(0.5),
    },
    sources: ["linear"],
    batchSize: dice.pick([1, 3, 50]),
    schedule: dice.pick(["5s", "adaptive"]),
    consumers,
    routed,
    leadsBilling: true,
    machines: dice.chance(0.35) ? ["here", "there"] : ["here"],
    messageTtlDays: dice.pick([0, 0.01, 1, 7]),
  };
}

/** The contract's rule, written apart from the product's. */
export function isFor(
  { routed }: Pick<Plan, "routed">,
  { name, events, when, hasOneTeam }: ConsumerPlan,
  record: Stored,
): boolean {
  if (when === "addressed" && !record.isRequest) return false;
  if (record.data?.notice === "loop") return record.data.consumer === name;
  const hasRoute = routed && (name === LEAD || name === STAND_IN);
  if (hasRoute && record.route !== name) return false;
  if (record.event === "notice") return true;
  if (hasOneTeam && record.scope?.team?.key !== HOME_TEAM) return false;
  return events.length === 0 || events.includes(record.event);
}

/** The same for lanes. It starts with the `per` under which it was made. */
export function laneOf(per: ConsumerPlan["per"], { source, scope }: InboxRecord): string {
  if (per === "consumer") return per;
  return per === "source" ? `${per} ${source}` : `${per} ${source} ${scope?.issue?.id}`;
}
