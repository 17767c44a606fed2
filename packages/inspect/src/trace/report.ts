import type { Drop, Explanation } from "@linear-inbox/core";
import { flat } from "../flat.js";
import type { OutcomeRow } from "../wordings.js";

/** One line of the timeline. */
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

/** What became of one request or event, or what is wrong with one source. */
export interface Verdict {
  /**
   * For a record that the inbox has:
   * - `waiting`: a consumer has yet to get it, and `reason` says what for.
   * - `in-progress`: a wake is at work on it.
   * - `consumed`: the consumer has finished with it.
   * - `uncertain`: its wake may or may not have done the work, and needs a decision.
   * - `held`: the loop guard keeps it back.
   * - `stopped`: its wake was stopped.
   * - `withdrawn`: the request no longer stood before a wake took it.
   * - `passed-over`: a `match`, the routes or the rule on guests left it out, or the consumer began after it.
   * - `not-addressed`: it asks nothing of a consumer that wakes only for requests.
   *
   * For an event that is no record:
   * - `dropped`: the source's settings left it out.
   * - `removed`: retention or a purge has taken its record.
   * - `passive`: only a webhook delivery came, which stores nothing.
   * - `not-polled-yet`: the source has it, and no poll has fetched it.
   * - `before-baseline`: the source has it, and only an import will fetch it.
   * - `type-not-selected`: the source has it, under a type that is not polled.
   * - `no-notification`: the source has nothing on it for this account.
   * - `no-such-issue`: this account sees no such issue.
   *
   * For a source:
   * - `source-failing`: its polls fail or have stopped, so nothing new arrives.
   * - `unknown`: it could not be asked, or the target is nothing that the inbox knows.
   */
  outcome:
    | "source-failing"
    | "dropped"
    | "passive"
    | OutcomeRow["outcome"]
    | "removed"
    | "unknown"
    | Explanation["reason"];
  /** The cause, for people. Such as `dropped by deny_teams: OPS`. */
  reason: string;
  /** What to do about it. Commands are in backticks. */
  fix?: string | undefined;
  /** The name of the source that it speaks of. */
  source?: string | undefined;
  /** The record that it speaks of. */
  seq?: number | undefined;
  /** The id of the wake that it speaks of. */
  wake?: string | undefined;
  /** Who wrote a request that was not taken, or caused an event that was dropped. */
  actor?: Drop["actor"];
  /** Where to read that request or event. */
  url?: string | undefined;
}

/**
 * One timeline, and the verdict that matters most. The order is: a failing source, requests that are still open,
 * requests that only the source has, missed requests, the newest request, and other events.
 *
 * A request is a comment, a mention or an assignment. The newest one, and each of the last 7 days, has a verdict if
 * it was dropped, and one for each consumer with a wake that did not take it. So `consumed` leads only if none was
 * missed and the source could be asked. A request that the routes gave to another consumer with a wake is not missed.
 */
export interface Trace extends Verdict {
  /** The issue, key or wake that was looked for. */
  target: string;
  /** What kind of thing `target` is. */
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
