import { type Explanation, isoTime, type PollContext, pasteable, type TraceTarget } from "@linear-inbox/core";
import { createClient } from "../client/index.js";
import { entryOfType, oneLine, typesOfStops } from "../mapping/index.js";
import type { Settings } from "../options.js";
import { covers } from "../polling/audit.js";
import { type Cursor, readCursor } from "../polling/cursor.js";
import { howToImport } from "../polling/notices.js";
import { reportFrom } from "../polling/report-start.js";
import { requestsAmong } from "./requests.js";
import { type FoundNotification, findIssue, type Search, search } from "./search.js";

type Cause = Omit<Explanation, "steps" | "requests">;

const MAX_STEPS = 50;

function nameOf({ issue, keyPrefix }: TraceTarget): string {
  if (!keyPrefix) return oneLine(issue ?? "that");
  const name = oneLine(keyPrefix.replace(/^comment:/, "comment "));
  return issue ? `${name} on ${oneLine(issue)}` : name;
}

function noNotification(name: string, { viewer }: Search): Cause {
  const user = oneLine(viewer.name);
  return {
    reason: "no-notification",
    message: `Linear has no notification for ${user} about ${name}. A user's own actions never notify that user.`,
    fix: `From another account, assign, mention or subscribe ${user}. If that is you, use a service account's key.`,
  };
}

function notSelected(name: string, newest: FoundNotification): Cause {
  const type = oneLine(newest.type);
  return {
    reason: "type-not-selected",
    message: `A notification about ${name} has the type ${type}, which is not selected.`,
    fix: `Add ${entryOfType(type)} to types.`,
  };
}

function findCause(
  settings: Settings,
  target: TraceTarget,
  result: Search,
  stored: Cursor | undefined,
  handled: ReadonlySet<string> | undefined,
): Cause {
  const name = nameOf(target);
  const { found, now, viewer } = result;
  const selected = found.filter(({ type }) => settings.types.includes(type));
  const importFrom = (row: FoundNotification): string =>
    howToImport({ source: settings.name, now }, row.createdAt);
  const [newest, oldest] = [found.at(-1), selected[0]];
  if (!newest) return noNotification(name, result);
  const cause = notSelected(name, newest);
  const unselected = { ...cause, fix: `${cause.fix} ${importFrom(newest)}` };
  if (!oldest) return unselected;

  if (stored?.viewer !== viewer.id) {
    const message = `This user's notifications have not been polled yet, and a first poll only takes a baseline, which would skip ${name}.`;
    return { reason: "not-polled-yet", message, fix: importFrom(oldest) };
  }
  const from = reportFrom(stored, now, settings.maxGapMs);
  const isDue = ({ id, createdAt }: FoundNotification): boolean =>
    (createdAt >= from && !Object.hasOwn(stored.at, id)) || stored.stuck.some((row) => row.id === id);
  if (selected.some(isDue)) {
    return {
      reason: "not-polled-yet",
      message: `Linear has a notification about ${name} that is not polled yet. The last poll was at ${isoTime(stored.listedAt)}.`,
      fix: `Run ${pasteable(`linear-inbox sync${settings.name === "linear" ? "" : ` ${settings.name}`}`)}, or wait for the next poll.`,
    };
  }
  const isCovered = stored.audit && settings.auditMs && handled && covers(stored.audit);
  const missed =
    isCovered &&
    selected.find((row) => row.createdAt < stored.since && isCovered(row) && !handled.has(row.id));
  if (missed) {
    return {
      reason: "not-polled-yet",
      message: `Linear showed a notification about ${name} too late for a poll, so it waits for the next audit.`,
      fix: importFrom(missed),
    };
  }
  if (target.after !== undefined && !selected.includes(newest)) return unselected;
  return {
    reason: "before-baseline",
    message: `Linear has a notification about ${name} that no poll will fetch. It came before the first poll, in a skipped gap or before its type was selected, or Linear showed it too late.`,
    fix: importFrom(oldest),
  };
}

/** Why the inbox holds nothing on a target. It only reads, in at most ten requests. */
export async function explain(
  settings: Settings,
  target: TraceTarget,
  context: PollContext,
): Promise<Explanation> {
  const stored = context.cursor === undefined ? undefined : readCursor(context.cursor);
  const client = createClient(settings, context);
  const issueId = target.issueId ?? (target.issue ? (await findIssue(client, target.issue))?.id : undefined);
  if (target.issue && !issueId) {
    return {
      reason: "no-such-issue",
      message: `Linear has no issue ${oneLine(target.issue)} that the key's user can see.`,
      fix: "Check the identifier, and that this user is in the issue's workspace and may see its team.",
      steps: [],
    };
  }

  const after = target.after === undefined ? undefined : Date.parse(target.after);
  const result = await search(client, { issueId, keyPrefix: target.keyPrefix, since: after ?? -1 });
  const extraTypes = typesOfStops(context.stops ?? []).filter((type) => !settings.types.includes(type));
  // What is fetched only as a possible stop is no missing record, so it is the cause only if there is nothing else.
  const others = result.found.filter(({ type }) => !extraTypes.includes(type));
  const found = others.length > 0 || after !== undefined ? others : result.found;
  const handled = await context.handledIds?.();
  const { reason, message, fix } = findCause(settings, target, { ...result, found }, stored, handled);
  const remarkOn = (type: string): string => {
    if (extraTypes.includes(type)) return ", which is fetched only as a possible stop";
    return settings.types.includes(type) ? "" : ", a type that is not selected";
  };
  const bound =
    result.cutShortAt === undefined
      ? ""
      : ` Only the newest ${result.cutShortAt} notifications were searched.`;
  const steps = result.found.slice(-MAX_STEPS).map(({ createdAt, type }) => ({
    at: isoTime(createdAt),
    text: `Linear created the notification ${oneLine(type)}${remarkOn(type)}`,
  }));
  const requests = (await requestsAmong(client, found)).map(({ rows, createdAt, ...author }) => {
    const cause = findCause(settings, target, { ...result, found: rows }, stored, handled);
    return { ...cause, ...author, message: cause.message + bound, at: isoTime(createdAt) };
  });
  return { reason, message: message + bound, fix, steps, requests };
}
