import { type EventDraft, nearMiss, OptionError } from "@linear-inbox/core";

type Event = EventDraft["event"];

function discussionsOn(...kinds: string[]): Record<string, Event> {
  return Object.fromEntries(
    kinds.flatMap((kind): [string, Event][] => [
      [`${kind}NewComment`, "commented"],
      [`${kind}Mention`, "mentioned"],
      [`${kind}CommentMention`, "mentioned"],
    ]),
  );
}

/** Each name that `types` takes, with its Linear notification types and their events. */
const GROUPS = new Map<string, Record<string, Event>>([
  ["assigned", { issueAssignedToYou: "assigned" }],
  ["mentioned", { issueMention: "mentioned", issueCommentMention: "mentioned" }],
  ["comments", { issueNewComment: "commented" }],
  ["reactions", { issueCommentReaction: "reacted" }],
  ["projects", discussionsOn("project", "projectUpdate", "projectMilestone")],
  ["initiatives", discussionsOn("initiative", "initiativeUpdate")],
  ["documents", discussionsOn("document")],
]);
const NAMES = [...GROUPS.keys()];
const EVENT_OF_TYPE = new Map([...GROUPS.values()].flatMap((group) => Object.entries(group)));

// Linear matches a type exactly, so one in the wrong case would silently find nothing.
const SPELLINGS = new Map(
  [
    ...EVENT_OF_TYPE.keys(),
    ...Object.keys(discussionsOn("teamUpdate")),
    "issueAddedToTriage",
    "issueBlocking",
    "issueCreated",
    "issueDue",
    "issueEmojiReaction",
    "issuePriorityUrgent",
    "issueReminder",
    "issueStatusChanged",
    "issueSubscribed",
    "issueThreadResolved",
    "issueUnassignedFromYou",
    "issueUnblocked",
    "system",
  ].map((type) => [type.toLowerCase(), type]),
);

const CAMEL_CASE = /^[a-z][a-z0-9]{0,49}[A-Z][a-zA-Z0-9]{0,99}$/;
const CHOICES = `Use ${NAMES.join(", ")}, or a Linear notification type such as issueStatusChanged.`;

export const DEFAULT_TYPES: readonly string[] = ["assigned", "mentioned", "comments"];

/** One letter added, lost or changed, or two swapped. Real types differ by more, as by "Re" or "Un". */
function isSlipFor(typed: string, meant: string): boolean {
  let start = 0;
  while (start < typed.length && typed[start] === meant[start]) start++;
  const [a, b] = [typed.slice(start), meant.slice(start)];
  const swapped = a.charAt(1) + a.charAt(0) + a.slice(2);
  return a.slice(1) === b || a === b.slice(1) || a.slice(1) === b.slice(1) || swapped === b;
}

function resolveEntry(entry: string): string[] {
  const text = entry.trim();
  const lower = text.toLowerCase();
  const group = GROUPS.get(lower);
  if (group) return Object.keys(group);
  const known = SPELLINGS.get(lower);
  if (known) return [known];
  const meant =
    nearMiss(lower, NAMES) ?? [...EVENT_OF_TYPE.keys()].find((type) => isSlipFor(lower, type.toLowerCase()));
  if (!meant && CAMEL_CASE.test(text)) return [text];
  const fix = meant ? `Did you mean "${meant}"? ${CHOICES}` : CHOICES;
  throw new OptionError(["types"], `${JSON.stringify(text.slice(0, 100))} is not a known type`, fix);
}

/** The Linear notification types that the entries of `types` stand for, each once. */
export function resolveTypes(entries: readonly string[]): string[] {
  if (entries.length === 0) {
    throw new OptionError(["types"], "the list is empty, so nothing would arrive", CHOICES);
  }
  return [...new Set(entries.flatMap(resolveEntry))];
}

export function eventOfType(type: string): Event {
  return EVENT_OF_TYPE.get(type) ?? "other";
}

/** The entry of `types` that selects a notification type. */
export function entryOfType(type: string): string {
  return NAMES.find((name) => Object.hasOwn(GROUPS.get(name) ?? {}, type)) ?? type;
}
