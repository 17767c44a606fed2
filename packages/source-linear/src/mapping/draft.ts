import type { Actor, EventDraft, Scope, Stop } from "@linear-inbox/core";
import { contentOf } from "./content.js";
import type { LinearData } from "./data.js";
import type { Lookups } from "./look-up.js";
import { opensWithMentionOfOther, type Viewer } from "./mentions.js";
import type { Row } from "./row.js";
import { actorOf, dataOf } from "./row-data.js";
import { saysStop } from "./says-stop.js";
import { belongsTo, isClosed, predatesClosing } from "./stops.js";
import { subjectOf } from "./subject.js";
import { oneLine } from "./text.js";
import { eventOfType, stopKindOfType } from "./types.js";

type Event = EventDraft["event"];

const COMMENT_EVENTS: readonly Event[] = ["commented", "replied", "mentioned"];
/** From urgent to low. Linear's 0 is no priority. */
const PRIORITIES = [1, 2, 3, 4];

interface DraftOptions {
  viewer: Viewer;
  /** The row was fetched without its long texts. */
  textsOmitted?: boolean;
  stopEvents?: readonly Stop["kind"][];
}

function eventOf(row: Row, data: LinearData, stopEvents: readonly Stop["kind"][]): Event {
  const kind = stopKindOfType(data.type);
  const holds = kind !== "closed" || (isClosed(data.issue) && !predatesClosing(row));
  if (kind && stopEvents.includes(kind) && holds) return kind;
  const event = eventOfType(data.type);
  return event === "commented" && data.parentComment ? "replied" : event;
}

/** The key that other notifications of the same event have too, if there can be any. */
function sharedKey(event: Event, { comment, emoji }: LinearData, actor: Actor): string | undefined {
  if (!comment) return undefined;
  if (COMMENT_EVENTS.includes(event)) return `comment:${comment.id}`;
  return event === "reacted" && emoji ? `reaction:${comment.id}:${actor.id}:${oneLine(emoji)}` : undefined;
}

export function summaryOf(event: Event, data: LinearData, actor: Actor): string {
  const subject = subjectOf(data);
  const name = oneLine(actor.name);
  const action = {
    assigned: `Assigned to you by ${name}`,
    mentioned: `${name} mentioned you`,
    commented: `${name} commented`,
    replied: `${name} replied`,
    reacted: `${name} reacted ${oneLine(data.emoji ?? "")}`.trimEnd(),
    unassigned: `Unassigned from you by ${name}`,
    closed: `Closed by ${name}`,
    other: `${oneLine(data.type)} by ${name}`,
  }[event];
  const title = oneLine(subject.title);
  return `[${oneLine(subject.tag)}] ${action}${title && `: ${title}`}`;
}

export function priorityOf(issue: { priority?: number } | undefined): number | undefined {
  return PRIORITIES.find((priority) => priority === issue?.priority);
}

function scopeOf({ team, project, issue, document, initiative }: LinearData): Scope {
  return {
    team,
    project: project && { id: project.id, name: project.name },
    issue: issue && { id: issue.id, identifier: issue.identifier },
    document: document && { id: document.id },
    initiative: initiative && { id: initiative.id },
    priority: priorityOf(issue),
    ...(issue?.labels && { labels: issue.labels }),
  };
}

function commentFacts(
  event: Event,
  { comment, issue }: LinearData,
  viewer: Viewer,
  { asideReplies }: Lookups,
): Pick<EventDraft, "thread" | "aside" | "asksToStop"> {
  if (!comment || !COMMENT_EVENTS.includes(event)) return {};
  const { id, parentId, body = "" } = comment;
  const isOnOtherWork = !parentId && issue !== undefined && (isClosed(issue) || !belongsTo(viewer.id, issue));
  const isAside =
    event !== "mentioned" && (isOnOtherWork || asideReplies.has(id) || opensWithMentionOfOther(body, viewer));
  return {
    thread: parentId ?? id,
    ...(isAside && { aside: true }),
    ...(saysStop(body) && { asksToStop: true }),
  };
}

export function toDraft(
  row: Row,
  lookups: Lookups,
  { viewer, textsOmitted = false, stopEvents = [] }: DraftOptions,
): EventDraft<LinearData> {
  const data = dataOf(row, lookups, viewer.id, textsOmitted);
  const actor = actorOf(row);
  const event = eventOf(row, data, stopEvents);
  const subject = subjectOf(data);
  return {
    key: sharedKey(event, data, actor) ?? `notification:${row.id}`,
    event,
    summary: summaryOf(event, data, actor),
    content: contentOf(data),
    url: data.comment?.url ?? subject.url,
    createdAt: row.createdAt,
    actor,
    scope: scopeOf(data),
    ...commentFacts(event, data, viewer, lookups),
    ...(row.actor?.guest && { fromGuest: true }),
    data,
  };
}
