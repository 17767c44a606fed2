import type { Explanation } from "@linear-inbox/core";

export interface TraceStep {
  /** Absent where the time is not kept. */
  at?: string | undefined;
  kind:
    | "created"
    | "received"
    | "dropped"
    | "merged"
    | "stored"
    | "routed"
    | "passed-over"
    | "waiting"
    | "offered"
    | "receipt"
    | "stopped"
    | "withdrawn"
    | "acknowledged"
    | "marked-read"
    | "written"
    | "refused"
    | "removed";
  /** For people. It may quote text from the source. */
  text: string;
  key?: string | undefined;
  seq?: number | undefined;
  consumer?: string | undefined;
}

export interface Verdict {
  outcome:
    | "dropped"
    | "passive"
    | "passed-over"
    | "waiting"
    | "held"
    | "in-progress"
    | "uncertain"
    | "stopped"
    | "withdrawn"
    | "consumed"
    | "removed"
    | "unknown"
    | Explanation["reason"];
  /** Such as `dropped by deny_teams: OPS`. */
  reason: string;
  fix?: string | undefined;
}

/** One timeline, and the verdict on its newest event. */
export interface Trace extends Verdict {
  /** The issue or key that was looked for. */
  target: string;
  /** Oldest first. */
  steps: TraceStep[];
  /** Older events were left out. */
  cut: boolean;
}

/** A trace as text, a line for each step. */
export function traceLines({ target, steps, cut, reason, fix }: Trace): string[] {
  const flat = (text: string): string => text.replace(/\s+/g, " ");
  const lines = steps.map(({ at = "", seq, text }) => {
    const time = at.replace("T", " ").replace(/\.\d+Z$/, "Z");
    return `  ${flat(time).padEnd(20)}  ${(seq === undefined ? "" : `#${seq}`).padEnd(5)} ${flat(text)}`;
  });
  return [
    flat(target),
    ...(cut ? ["  (older events are left out)"] : []),
    ...lines,
    "",
    flat(reason),
    ...(fix ? [`Fix: ${flat(fix)}`] : []),
  ];
}
