import {
  baselineAdvice,
  type Fault,
  formatDuration,
  type InboxRecord,
  pasteable,
  type RunResult,
  type SkippedPeriod,
} from "@linear-inbox/core";
import { type RunProgress, settleAdvice, type WakeEntry } from "@linear-inbox/host";

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? "" : "s"}`;
}

export function unreadOf({ unread, unreadCapped }: { unread: number; unreadCapped: boolean }): string {
  return `${unread}${unreadCapped ? "+" : ""} unread`;
}

export function relative(time: string | undefined): string {
  if (time === undefined) return "never";
  const ms = Date.now() - Date.parse(time);
  if (Math.abs(ms) < 1000) return "just now";
  return ms > 0 ? `${formatDuration(ms)} ago` : `in ${formatDuration(-ms)}`;
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, " ");
}

export function table(header: string[], rows: (string | number)[][]): string[] {
  const cells = [header, ...rows].map((row) => row.map((cell) => oneLine(String(cell))));
  const widths = header.map((_, column) => Math.max(...cells.map((row) => row[column]?.length ?? 0)));
  return cells.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join("  ")
      .trimEnd(),
  );
}

/** Content is indented, so that no line of it can pass for a record of its own. */
export function recordLines(record: InboxRecord): string[] {
  const { seq, source, summary, createdAt, supersedes, content } = record;
  const replaces = supersedes === undefined ? "" : `, replaces #${supersedes}`;
  const body = content.split("\n").map((line) => `    ${line}`.trimEnd());
  return [`#${seq} ${oneLine(summary)}`, `    (${source}, ${oneLine(createdAt)}${replaces})`, ...body, ""];
}

/** Says which record an issue stood for. */
export function chosenRecord(target: number | string, seq: number): string[] {
  return typeof target === "number" ? [] : [`This answers record #${seq}.`];
}

export function faultLines({ code, message, fix }: Fault): string[] {
  return [`(${code}) ${message}`, ...(fix ? [`  ${fix}`] : [])];
}

export function runLines(run: RunResult): string[] {
  const { source, outcome, fetched, stored, dropped, error, retryAt, health } = run;
  const adopted = run.adopted === undefined ? "" : `; ${count(run.adopted, "assigned issue")} adopted`;
  const counts = `${fetched} fetched, ${stored} stored, ${dropped} dropped${adopted}`;
  const [fault = "", ...fix] = error ? faultLines(error) : [];
  const next = retryAt
    ? [
        `  ${health === "healthy" ? "" : `The source is ${health}. `}Next try ${relative(retryAt)}; ${pasteable(`linear-inbox sync ${source} --force`)} tries now.`,
      ]
    : [];
  const advice = baselineAdvice(run);
  const lines = {
    ok: [counts],
    baseline: ["baseline taken. What arrives from now on is stored.", ...(advice ? [`  ${advice}`] : [])],
    busy: [stored > 0 ? `${counts}; then another process took over` : "busy: another process is polling it"],
    "backing-off": [`backing off after ${fault}`, ...fix, ...next],
    failed: [`failed ${fault}`, ...(stored > 0 ? [`  Before that: ${counts}.`] : []), ...fix, ...next],
  }[outcome];
  return [
    `${source}: ${lines[0]}`,
    ...lines.slice(1),
    ...run.notices.map((summary) => `  Notice: ${summary}`),
  ];
}

export function skippedLines(periods: readonly SkippedPeriod[] = []): string[] {
  return periods.map(
    ({ from, to, command }) =>
      `skipped what came from ${from} to ${to}. Run ${pasteable(command)} to import it.`,
  );
}

export function progressLine({ source, fetched, stored, total }: RunProgress): string {
  return `${source}: ${fetched}${total === undefined ? "" : ` of ${total}`} fetched, ${stored} stored`;
}

export function wakeLine({
  id,
  consumer,
  lane,
  issue,
  state,
  seqs,
  retrying,
  resuming,
  error,
}: WakeEntry): string {
  const on = issue && lane !== "consumer" ? ` on ${issue}` : "";
  const again = resuming ? "; it will be resumed" : retrying ? "; it will be offered again" : "";
  return `${consumer}: ${id} with ${count(seqs.length, "record")}${on} is ${state}${error ? ` (${oneLine(error)})` : ""}${again}`;
}

/** The line of a wake that has failed, with what to do about it. */
export function failedWakeLine(wake: WakeEntry): string {
  if (wake.retrying) return wakeLine(wake);
  const fix =
    wake.state === "uncertain"
      ? settleAdvice(wake.id)
      : "Start or mend the receiver. The records are offered again by themselves.";
  return `${wakeLine(wake)}. ${fix}`;
}

export function hasFailed({ state, resuming }: WakeEntry): boolean {
  return (state === "uncertain" && !resuming) || state === "unavailable";
}
