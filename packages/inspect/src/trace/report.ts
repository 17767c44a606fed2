import type { Drop, Explanation } from "@linear-inbox/core";
import type { OutcomeRow } from "../wordings.js";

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
    | "offered"
    | "receipt"
    | NonNullable<OutcomeRow["step"]>
    | "marked-read"
    | "written"
    | "refused"
    | "removed";
  /** For people. It may quote text from the source. */
  text: string;
  key?: string | undefined;
  seq?: number | undefined;
  consumer?: string | undefined;
  source?: string | undefined;
  /** On an offer or a receipt. */
  wake?: string | undefined;
  /** On the step that created the event. */
  url?: string | undefined;
}

export interface Verdict {
  outcome:
    | "source-failing"
    | "dropped"
    | "passive"
    | OutcomeRow["outcome"]
    | "removed"
    | "unknown"
    | Explanation["reason"];
  /** Such as `dropped by deny_teams: OPS`. */
  reason: string;
  fix?: string | undefined;
  source?: string | undefined;
  /** The record and the wake that it speaks of. */
  seq?: number | undefined;
  wake?: string | undefined;
  /** Who caused a dropped event, and where to read it, since no record of it is kept. */
  actor?: Drop["actor"];
  url?: string | undefined;
}

/** One timeline, and the verdict that matters most. */
export interface Trace extends Verdict {
  /** The issue, key or wake that was looked for. */
  target: string;
  about: "issue" | "event" | "wake";
  /** Oldest first. */
  steps: TraceStep[];
  /** Older events were left out. */
  cut: boolean;
  /** The other verdicts, in the order in which they matter. */
  also: Verdict[];
}

/** Whether a reader needs to be told which source a step or a verdict is from. */
export function spansSources(trace: Trace): boolean {
  return new Set([trace, ...trace.also, ...trace.steps].flatMap(({ source }) => source ?? [])).size > 1;
}

const flat = (text: string): string => text.replace(/\s+/g, " ");

/** A trace as text: a line for each step, and then the verdicts. */
export function traceLines(trace: Trace): string[] {
  const { target, steps, cut, also } = trace;
  const isNamed = spansSources(trace);
  const width = Math.max(0, ...steps.map(({ source = "" }) => source.length));
  const stepLine = ({ at = "", source = "", seq, text }: TraceStep): string => {
    const time = at.replace("T", " ").replace(/\.\d+Z$/, "Z");
    const columns = [flat(time).padEnd(20), ...(isNamed ? [source.padEnd(width)] : [])];
    return `  ${columns.join("  ")}  ${(seq === undefined ? "" : `#${seq}`).padEnd(5)} ${flat(text)}`;
  };
  const verdictLines = ({ source, seq, reason, actor, url, fix }: Verdict, at: number): string[] => {
    // Beside other verdicts, each says what it is about.
    const about = [isNamed && source, also.length > 0 && seq !== undefined && `#${seq}`]
      .filter(Boolean)
      .join(" ");
    return [
      "",
      flat(`${at > 0 ? "Also: " : ""}${about && `[${about}] `}${reason}`),
      ...(actor ? [`By: ${flat(actor.name)}`] : []),
      ...(url ? [`Link: ${flat(url)}`] : []),
      ...(fix ? [`Fix: ${flat(fix)}`] : []),
    ];
  };
  return [
    flat(target),
    ...(cut ? ["  (older events are left out)"] : []),
    ...steps.map(stepLine),
    ...[trace, ...also].flatMap(verdictLines),
  ];
}
