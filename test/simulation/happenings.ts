import type { FaultKind } from "@linear-inbox/simulator";

export const API_FAULTS = [
  ...["quota-spent", "throttled", "wrong-key", "bearer-key", "entity-missing", "bad-argument"],
  ...["too-complex", "partial", "outage", "cut-off", "drop", "lost-response", "hang"],
] as const satisfies FaultKind[];

export const TEMPERS = [
  "quick",
  "slow",
  "hanging",
  "throwing",
  "unavailable",
  "late ack",
  "lost ack",
] as const;

const prefixed = <P extends string, N extends string>(prefix: P, names: readonly N[]) =>
  names.map((name) => `${prefix} ${name}` as const);

/** Each is counted when it takes effect, not when it is planned. The fixed seeds must show them all. */
export const HAPPENINGS = [
  ...prefixed("stored", ["record", "tie", "late row", "burst row", "on a new source", "by an import"]),
  ...prefixed("pair", ["in one poll", "amended", "replaced"]),
  ...prefixed("notice", ["gap", "unreadable", "clock", "loop"]),
  ...prefixed("api", API_FAULTS),
  ...prefixed("run", ["ok", "baseline", "failed", "backing-off", "busy", "overtaken"]),
  ...prefixed("receiver", TEMPERS),
  ...prefixed("crash", ["before a commit", "after a commit", "while storing", "in a receiver"]),
  ...prefixed("clock", ["ahead", "back", "of Linear ahead", "of Linear back"]),
  ...prefixed("wake", [
    "by a daemon",
    "by a session",
    "retried by policy",
    "retried by hand",
    "acknowledged",
  ]),
  ...prefixed("read", ["only", "then ack", "with ack", "in a loop"]),
  ...prefixed("reload", [
    "with a new source",
    "with following off",
    "with following on",
    "with another match",
    "with other routes",
    "with mark_read changed",
    "with another per",
  ]),
  ...prefixed("stop", [
    "unassigned",
    "closed",
    "comment",
    "by hand",
    "seen late",
    "with no notification",
    "by a move",
  ]),
  ...prefixed("stopped", ["a wake", "a wake with other records"]),
  ...prefixed("resumed", ["after shutdown", "after crash", "after interrupted", "with newer records"]),
  ...(["not addressed", "addressed and commented", "addressed and replied"] as const),
  ...prefixed("withdrawn for", ["a deleted comment", "a deleted issue", "a lapsed assignment"]),
  ...(["edited before a wake", "wake without a check", "started after a blocker"] as const),
  ...(["closed by the agent", "answered in Linear"] as const),
  ...prefixed("told", ["by its signal", "by onStop"]),
  ...(["lanes side by side", "lanes at their limit", "lane waits its turn", "issue moved"] as const),
  ...prefixed("overlap after", ["a timeout", "a silent holder"]),
  ...(["sleep", "sleep in a receiver", "database outage", "receipt stored after an outage"] as const),
  ...(["lost answer", "receiver outlives its inbox", "moved by new routes"] as const),
  ...prefixed("listed", ["unread", "held", "uncertain"]),
  ...prefixed("removed", ["by retention", "by a purge"]),
  ...(["filtered", "long outage", "frozen", "storage fault", "shutdown"] as const),
  ...(["fell back", "released", "marked read"] as const),
];

/** The last two are too rare for the fixed seeds. A soak prints their counts. */
export type Happening =
  (typeof HAPPENINGS)[number] | "told in a session" | "overlap after a wake settled by hand";
