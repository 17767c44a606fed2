import { resolve } from "node:path";
import {
  checkName,
  checkOptions,
  FEEDBACK,
  type LaneRules,
  type Match,
  OptionError,
  type ReceiverKind,
  type Routes,
  STOP_KINDS,
  type WakeRules,
} from "@linear-inbox/core";
import type * as z from "zod";
import { locateRepositories } from "./repositories.js";
import type { consumerSchema, routesSchema } from "./schema/consumer.js";
import { type CheckedWake, eachSchema, type WakeOptions, wakeSchema } from "./schema/wake.js";
import type { Settings } from "./settings.js";

/** The checked options of a wake, with their defaults. Durations are milliseconds. */
export interface WakeSettings extends CheckedWake {
  rules: WakeRules;
}

export interface ConsumerSettings {
  match: Match;
  markRead: boolean;
  wake: WakeSettings | undefined;
  receiver: ReceiverKind | undefined;
  /** A variable under `wake` is unset, so the receiver cannot be called in this process. */
  incomplete: boolean;
}

/** In a config file, it is relative to that file. */
export const AGENT_WORKDIR = "./work";

function withAgentDefaults(consumer: string, wake: CheckedWake): CheckedWake {
  const { agent, per = "issue", workdir = AGENT_WORKDIR, feedback = FEEDBACK } = wake;
  if (agent) {
    const { onUncertain = "resume", context = per === "issue" } = wake;
    const { onMessage = onUncertain === "resume" ? "interrupt" : "queue" } = wake;
    const { blocked = per === "issue" && context ? "wait" : "start" } = wake;
    const located = wake.repository && { repository: locateRepositories(wake.repository) };
    return { ...wake, per, workdir, feedback, onUncertain, onMessage, blocked, ...located };
  }
  const stray = (["sandbox", "agentArgs", "repository"] as const).find((key) => wake[key] !== undefined);
  if (!stray) return wake;
  const fix = "Remove it, or use agent: claude or agent: codex as the receiver.";
  throw new OptionError(["consumers", consumer, "wake", stray], "applies only to agent", fix);
}

function lanesOf(
  consumer: string,
  { per = "consumer", concurrency, order = "oldest", stopOn }: CheckedWake,
): LaneRules {
  if (per === "consumer" && (concurrency ?? 1) > 1) {
    const fix = "Add per: issue or per: source. A lane has one wake at a time.";
    throw new OptionError(["consumers", consumer, "wake", "concurrency"], "needs more than one lane", fix);
  }
  const stops = stopOn ?? (per === "issue" ? STOP_KINDS : []);
  return {
    per,
    concurrency: concurrency ?? (per === "consumer" ? 1 : 3),
    order,
    stopOn: STOP_KINDS.filter((kind) => stops.includes(kind)),
  };
}

function refuseClashes(consumer: string, wake: CheckedWake): void {
  const refuse = (key: keyof CheckedWake, problem: string, fix: string): never => {
    throw new OptionError(["consumers", consumer, "wake", key], problem, fix);
  };
  if (wake.instructions && wake.instructionsFile !== undefined)
    refuse("instructionsFile", "instructions are given too", "Give only one of the two.");
  if (wake.onMessage === "interrupt" && wake.onUncertain !== "resume")
    refuse(
      "onMessage",
      "interrupt needs a receiver that can resume",
      "Add on_uncertain: resume, or use queue.",
    );
  if (wake.onUncertain === "resume" && (wake.http || wake.mcp))
    refuse(
      "onUncertain",
      "resume needs a receiver whose end the inbox can see",
      "With http or mcp, use hold or retry.",
    );
  if (wake.repository && (wake.per !== "issue" || wake.context === false))
    refuse(
      "repository",
      "needs a lane and a context for each issue",
      "Remove per and context, or remove repository.",
    );
  if (wake.blocked === "wait" && (wake.per !== "issue" || wake.context === false))
    refuse(
      "blocked",
      "wait needs a lane and a context for each issue",
      "Set per: issue and leave context on, or use start.",
    );
}

function rulesOf(consumer: string, wake: CheckedWake, inboxGraceMs: number): WakeRules {
  refuseClashes(consumer, wake);
  return {
    when: wake.when ?? (wake.feedback?.includes("reply") ? "addressed" : "always"),
    waitsForBlockers: wake.blocked === "wait",
    resumes: wake.onUncertain === "resume" ? wake.maxAttempts - 1 : undefined,
    interrupts: wake.onMessage === "interrupt",
    lanes: lanesOf(consumer, wake),
    context: wake.context ?? wake.per === "issue",
    feedback: FEEDBACK.filter((entry) => wake.feedback?.includes(entry)),
    workdir: wake.workdir === undefined ? undefined : resolve(wake.workdir),
    pauseAfter: wake.pauseAfter,
    following: wake.following,
    coalesceMs: wake.coalesce,
    maxRecords: wake.maxRecords,
    timeoutMs: wake.timeout,
    maxAttempts: wake.onUncertain === "retry" ? wake.maxAttempts : 1,
    maxPerIssue: wake.maxPerIssue,
    graceMs: wake.shutdownGrace ?? inboxGraceMs,
  };
}

/** The consumer's own rules, or the default ones, with `overrides` on top. */
export function wakeRules(settings: Settings, consumer: string, overrides: WakeOptions = {}): WakeRules {
  const { rules: _, ...own } = settings.consumers.get(consumer)?.wake ?? {};
  const given = Object.entries(overrides).filter(([, value]) => value !== undefined);
  const wake = checkOptions(wakeSchema, { ...own, ...Object.fromEntries(given) });
  return rulesOf(consumer, wake, settings.shutdownGraceMs);
}

export function checkEachOptions(options: z.input<typeof eachSchema>): void {
  checkOptions(eachSchema, options);
}

function receiverOf(consumer: string, wake: CheckedWake): ReceiverKind {
  const given: [ReceiverKind, unknown][] = [
    ["function", wake.handler],
    ["command", wake.agent],
    ["command", wake.exec],
    ["http", wake.http],
    ["mcp", wake.mcp],
  ];
  const [first, second] = given.filter(([, value]) => value);
  if (first && !second) return first[0];
  throw new OptionError(
    ["consumers", consumer, "wake"],
    `has ${first ? "more than one" : "no"} receiver`,
    "Give one of agent, exec, http and mcp, or in code a handler.",
  );
}

/** Each replaces one of the same name. `incomplete` has the receiver of each wake that lacks a variable. */
export function addConsumers(
  settings: Settings,
  consumers: Record<string, z.output<typeof consumerSchema>>,
  incomplete = new Map<string, ReceiverKind>(),
): void {
  for (const [name, { match, markRead, wake: given }] of Object.entries(consumers)) {
    const wake = given && withAgentDefaults(name, given);
    settings.consumers.set(checkName(name, "consumer", ["consumers", name]), {
      match,
      markRead,
      wake: wake && { ...wake, rules: rulesOf(name, wake, settings.shutdownGraceMs) },
      receiver: incomplete.get(name) ?? (wake && receiverOf(name, wake)),
      incomplete: incomplete.has(name),
    });
  }
}

/** Also for each wake that has no grace of its own. */
export function setShutdownGrace(settings: Settings, ms: number): void {
  settings.shutdownGraceMs = ms;
  for (const [name, { wake }] of settings.consumers) if (wake) wake.rules = rulesOf(name, wake, ms);
}

export function routesOf(routes: z.output<typeof routesSchema>, { consumers }: Settings): Routes {
  const known = (key: string, name: string): string => {
    if (name === "inbox" || consumers.has(name)) return name;
    const fix = "Name a consumer that stands under consumers.";
    throw new OptionError(["routes", key], `"${name}" is not a configured consumer`, fix);
  };
  const table = (key: "projects" | "labels" | "teams"): Routes["projects"] =>
    Object.entries(routes[key]).map(([glob, lead]) => [glob, known(key, lead)]);
  return {
    default: known("default", routes.default),
    projects: table("projects"),
    labels: table("labels"),
    teams: table("teams"),
    fallbackAfterMs: routes.fallbackAfter,
  };
}
