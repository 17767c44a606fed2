import {
  DAY,
  formatDuration,
  importReaching,
  isoTime,
  MAX_IMPORT_DAYS,
  type NoticeDraft,
  notice,
} from "@linear-inbox/core";
import type { Entry } from "./cursor.js";

/** The source that speaks, and Linear's clock. */
interface Occasion {
  source: string;
  now: number;
}

export function howToImport({ source, now }: Occasion, from: number): string {
  const { command } = importReaching(source, now - from);
  return now - from > MAX_IMPORT_DAYS * DAY
    ? `Run \`${command}\` to import as much as can be reached.`
    : `Run \`${command}\` to import what is missing, with a longer time if you do it later.`;
}

export function gapNotice(occasion: Occasion, since: number, until: number): NoticeDraft {
  const [from, to] = [isoTime(since), isoTime(until)];
  const isInReach = occasion.now - until < MAX_IMPORT_DAYS * DAY;
  const advice = isInReach
    ? howToImport(occasion, since)
    : "No import reaches that far, so read them in Linear.";
  const summary = `Skipped Linear notifications from ${from} to ${to}. ${advice}`;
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

/** For the log. Nothing is skipped, so a notice would wake an agent for nothing. */
export function auditWarning(source: string, count: number, oldest: Entry): string {
  const rows = count === 1 ? "1 notification" : `${count} notifications`;
  return `${source}: the audit found ${rows} that Linear showed too late for a poll, ${count === 1 ? "" : "the oldest "}from ${isoTime(oldest.createdAt)}. If this happens often, raise overlap.`;
}
