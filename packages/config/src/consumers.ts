import {
  type Duration,
  EVENTS,
  type HttpTarget,
  InboxError,
  type Match,
  parseDuration,
  type ReceiverKind,
  type Routes,
  type WakeHandler,
  type WakeRules,
} from "@linear-inbox/core";
import { checkHttpTarget } from "./http-target.js";
import type { Settings } from "./settings.js";
import { refuseUnknown } from "./unknown.js";

/** Give exactly one of `handler`, `exec`, `http` and `mcp`. */
export interface WakeOptions<Data = unknown> {
  handler?: WakeHandler<Data> | undefined;
  /** A program and its arguments. It gets the wake on standard input. */
  exec?: readonly string[] | undefined;
  http?: HttpTarget | undefined;
  /** The receiver is whichever session attaches: `linear-inbox mcp`, or `consumer.waitForWake`. */
  mcp?: boolean | undefined;
  /** What `exec` reads. Default `json`. */
  input?: "json" | "prompt" | undefined;
  /** Added to the environment of `exec`, which lacks the sources' keys. */
  env?: Record<string, string> | undefined;
  cwd?: string | undefined;
  /** With `false`, records wait and nothing is woken. */
  following?: boolean | undefined;
  /** Records that arrive this soon after the first go out with it. Default 1500ms. */
  coalesce?: Duration | undefined;
  /** Default 40, at most 1,000. */
  maxRecords?: number | undefined;
  /** Default 1h. */
  timeout?: Duration | undefined;
  /** `retry` is for a receiver that can take a repeat. Default `hold`. */
  onUncertain?: "hold" | "retry" | undefined;
  /** With `onUncertain: "retry"`. Default 3. */
  maxAttempts?: number | undefined;
  /** Wakes an hour for one issue, past which its records are held. Default 20; 0 for no limit. */
  maxPerIssue?: number | undefined;
  /** Default: the inbox's. */
  shutdownGrace?: Duration | undefined;
}

export interface ConsumerConfig<Data = unknown> {
  match?: Match | undefined;
  wake?: WakeHandler<Data> | WakeOptions<Data> | undefined;
  /** Mark the notifications behind a record read, once this consumer has consumed it. */
  markRead?: boolean | undefined;
}

export interface RouteOptions {
  default: string;
  /** From a project's id, or a glob of its name, to its lead. The first that matches wins. */
  projects?: Record<string, string> | undefined;
  /** How long a lead may be unavailable before its records move to the default. Default 10m. */
  fallbackAfter?: Duration | undefined;
}

export interface WakeSettings {
  handler?: WakeHandler | undefined;
  exec?: readonly string[] | undefined;
  http?: HttpTarget | undefined;
  input: "json" | "prompt";
  env?: Record<string, string> | undefined;
  cwd?: string | undefined;
  rules: WakeRules;
  /** What `rules` was made from, for `wakeRules` to put overrides on. */
  given: WakeOptions;
}

export interface ConsumerSettings {
  match: Match;
  markRead: boolean;
  wake: WakeSettings | undefined;
  receiver: ReceiverKind | undefined;
  /** A variable under `wake` is unset, so the receiver cannot be called in this process. */
  incomplete: boolean;
}

const MAX_WAIT_MS = 7 * 24 * 3_600_000;

function refuse(message: string, fix: string): never {
  throw new InboxError("config", message, { fix });
}

function whole(option: string, value: number, least: number, most: number): number {
  if (Number.isInteger(value) && value >= least && value <= most) return value;
  return refuse(`wake.${option}: is out of range`, `Give a whole number from ${least} to ${most}.`);
}

function span(option: string, value: Duration, leastMs: number): number {
  const ms = parseDuration(value, `wake.${option}`);
  if (ms >= leastMs && ms <= MAX_WAIT_MS) return ms;
  return refuse(`wake.${option}: is out of range`, `Give from ${leastMs}ms to 7d.`);
}

function rulesOf(options: WakeOptions, graceMs: number): WakeRules {
  const { onUncertain = "hold" } = options;
  if (onUncertain !== "hold" && onUncertain !== "retry")
    refuse("wake.onUncertain: is not known", "Give hold or retry.");
  const maxAttempts = whole("maxAttempts", options.maxAttempts ?? 3, 1, 100);
  return {
    following: options.following ?? true,
    coalesceMs: span("coalesce", options.coalesce ?? "1500ms", 0),
    maxRecords: whole("maxRecords", options.maxRecords ?? 40, 1, 1000),
    timeoutMs: span("timeout", options.timeout ?? "1h", 1),
    maxAttempts: onUncertain === "retry" ? maxAttempts : 1,
    maxPerIssue: whole("maxPerIssue", options.maxPerIssue ?? 20, 0, 1_000_000),
    graceMs: span("shutdownGrace", options.shutdownGrace ?? graceMs, 0),
  };
}

/** The consumer's own rules, or the default ones, with `overrides` on top. */
export function wakeRules(settings: Settings, consumer: string, overrides: WakeOptions = {}): WakeRules {
  const layers = [settings.consumers.get(consumer)?.wake?.given ?? {}, overrides];
  const given = layers.flatMap((layer) => Object.entries(layer)).filter(([, value]) => value !== undefined);
  return rulesOf(Object.fromEntries(given), settings.shutdownGraceMs);
}

function receiverOf(wake: WakeOptions): ReceiverKind {
  refuseUnknown<WakeOptions>("wake.", wake, {
    handler: 0,
    exec: 0,
    http: 0,
    mcp: 0,
    input: 0,
    env: 0,
    cwd: 0,
    following: 0,
    coalesce: 0,
    maxRecords: 0,
    timeout: 0,
    onUncertain: 0,
    maxAttempts: 0,
    maxPerIssue: 0,
    shutdownGrace: 0,
  });
  if (wake.http) checkHttpTarget(wake.http);
  if (wake.exec && !(Array.isArray(wake.exec) && wake.exec[0])) {
    refuse("wake.exec: names no program", "Give a list: the program, then its arguments.");
  }
  const given: [ReceiverKind, unknown][] = [
    ["function", wake.handler],
    ["command", wake.exec],
    ["http", wake.http],
    ["mcp", wake.mcp],
  ];
  const [first, second] = given.filter(([, value]) => value);
  if (first && !second) return first[0];
  return refuse(
    `wake: has ${first ? "more than one" : "no"} receiver`,
    "Give one of exec, http and mcp, or in code a handler.",
  );
}

/** Checks a consumer's options. Each error begins with the option that is wrong. */
export function consumerSettings(config: ConsumerConfig): ConsumerSettings {
  const { match = {}, markRead = false } = config;
  refuseUnknown<ConsumerConfig>("", config, { match: 0, wake: 0, markRead: 0 });
  refuseUnknown<Match>("match.", match, { events: 0, actors: 0, teams: 0, projects: 0, sources: 0 });
  for (const event of match.events ?? []) {
    if (!EVENTS.includes(event))
      refuse(`match.events: "${event}" is not an event`, `Use ${EVENTS.join(", ")}.`);
  }
  const wake = typeof config.wake === "function" ? { handler: config.wake } : config.wake;
  if (!wake) return { match, markRead, wake: undefined, receiver: undefined, incomplete: false };
  const receiver = receiverOf(wake);
  const { handler, exec, http, input = "json", env, cwd } = wake;
  const checked = { handler, exec, http, input, env, cwd, rules: rulesOf(wake, 0), given: wake };
  return { match, markRead, wake: checked, receiver, incomplete: false };
}

export function routesOf(options: RouteOptions, consumers: ReadonlyMap<string, unknown>): Routes {
  refuseUnknown<RouteOptions>("routes.", options, { default: 0, projects: 0, fallbackAfter: 0 });
  const known = (option: string, given: string | undefined): string => {
    const name = given?.trim().toLowerCase() || undefined;
    if (name !== undefined && (name === "inbox" || consumers.has(name))) return name;
    const problem = name === undefined ? "is missing" : `"${name}" is not a configured consumer`;
    return refuse(`routes.${option}: ${problem}`, "Name a consumer that stands under consumers.");
  };
  const leads = new Map(
    Object.entries(options.projects ?? {}).map(([glob, lead]) => [glob, known("projects", lead)]),
  );
  const afterMs = parseDuration(options.fallbackAfter ?? "10m", "routes.fallbackAfter");
  return { default: known("default", options.default), projects: [...leads], fallbackAfterMs: afterMs };
}
