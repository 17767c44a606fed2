import { DAY, formatDuration, isoTime, type NoticeDraft, notice } from "@linear-inbox/core";
import type { Entry } from "./cursor.js";

export const MAX_IMPORT_DAYS = 90;

/** The source that speaks, and Linear's clock. */
interface Occasion {
  source: string;
  now: number;
}

export function howToImport({ source, now }: Occasion, from: number): string {
  const days = Math.max(1, Math.ceil((now - from) / DAY));
  const command = `linear-inbox sync ${source === "linear" ? "" : `${source} `}--since`;
  return days > MAX_IMPORT_DAYS
    ? `Run \`${command} ${MAX_IMPORT_DAYS}d\` to import as much as can be reached.`
    : `Run \`${command} ${days}d\` to import what is missing, with a longer time if you do it later.`;
}

export function gapNotice(occasion: Occasion, since: number, until: number): NoticeDraft {
  const [from, to] = [isoTime(since), isoTime(until)];
  const summary = `Skipped Linear notifications from ${from} to ${to}. ${howToImport(occasion, since)}`;
  const reach = formatDuration(occasion.now - until);
  return notice({
    key: `gap:${since}`,
    summary,
    content: `Linear was not polled for more than a day, so only about the last ${reach} is reported. ${summary}`,
    createdAt: isoTime(occasion.now),
    data: { notice: "gap", from, to },
  });
}

const BASELINE_CAUSES = {
  "unreadable-cursor": "the stored cursor is unreadable",
  "another-viewer": "the API key now belongs to another user",
};
type BaselineCause = keyof typeof BASELINE_CAUSES;

export function baselineNotice(occasion: Occasion, cause: BaselineCause, viewer: string): NoticeDraft {
  const summary = `Took a new Linear baseline, because ${BASELINE_CAUSES[cause]}`;
  return notice({
    key: `baseline:${cause}:${viewer}:${occasion.now}`,
    summary,
    content: `${summary}. Earlier notifications were skipped. ${howToImport(occasion, occasion.now)}`,
    createdAt: isoTime(occasion.now),
    data: { notice: "baseline", cause },
  });
}

export function clockNotice(occasion: Occasion, since: number): NoticeDraft {
  const [from, to] = [isoTime(occasion.now), isoTime(since)];
  const summary = `Linear's clock went back: notifications from ${from} to ${to} may be missed`;
  return notice({
    key: `clock:${since}`,
    summary,
    content: `${summary}, because the cursor never moves back. Wait until ${to}. ${howToImport(occasion, occasion.now - (since - occasion.now))}`,
    createdAt: from,
    data: { notice: "clock", from, to },
  });
}

export function unreadableNotice(occasion: Occasion, { id, createdAt }: Entry, why: string): NoticeDraft {
  const summary = `Set aside a notification from ${isoTime(createdAt)} that Linear would not serve`;
  return notice({
    key: `unreadable:${id}`,
    summary,
    content: `${summary}.\nId: ${id}\nReason: ${why}\nIt may be readable later. ${howToImport(occasion, createdAt)}`,
    createdAt: isoTime(occasion.now),
    data: { notice: "unreadable", notificationId: id, reason: why },
  });
}
