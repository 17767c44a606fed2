import { type EventDraft, nearMiss, OptionError, type Stop } from "@linear-inbox/core";
import { KNOWN_TYPES } from "./known-types.js";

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
/** Two more names. Named by itself, such a type gives the event `other`. */
const STOP_TYPES = { unassigned: "issueUnassignedFromYou", closed: "issueStatusChanged" };
const STOP_KINDS: readonly Stop["kind"][] = ["unassigned", "closed"];
const NAMES = [...GROUPS.keys(), ...STOP_KINDS];
const EVENT_OF_TYPE = new Map([...GROUPS.values()].flatMap((group) => Object.entries(group)));

// Linear matches a type exactly, so one in the wrong case would silently find nothing.
const SPELLINGS = new Map(KNOWN_TYPES.map((type) => [type.toLowerCase(), type]));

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
  const kind = STOP_KINDS.find((name) => name === lower);
  if (kind) return [STOP_TYPES[kind]];
  const known = SPELLINGS.get(lower);
  if (known) return [known];
  const meant =
    nearMiss(lower, NAMES) ?? [...EVENT_OF_TYPE.keys()].find((type) => isSlipFor(lower, type.toLowerCase()));
  if (!meant && CAMEL_CASE.test(text)) return [text];
  const fix = meant ? `Did you mean "${meant}"? ${CHOICES}` : CHOICES;
  throw new OptionError(["types"], `${JSON.stringify(text.slice(0, 100))} is not a known type`, fix);
}

/** What the entries of `types` ask for. */
export interface Selection {
  /** Linear's notification types, each once. */
  types: readonly string[];
  /** The kinds of stop that are events of their own. */
  stopEvents: readonly Stop["kind"][];
  /** Whether a status change that leaves its issue open is a record. */
  everyStatusChange: boolean;
}

export function resolveTypes(entries: readonly string[]): Selection {
  if (entries.length === 0) {
    throw new OptionError(["types"], "the list is empty, so nothing would arrive", CHOICES);
  }
  const names = entries.map((entry) => entry.trim().toLowerCase());
  return {
    types: [...new Set(entries.flatMap(resolveEntry))],
    stopEvents: STOP_KINDS.filter((kind) => names.includes(kind)),
    everyStatusChange: names.includes(STOP_TYPES.closed.toLowerCase()),
  };
}

/** One for each type that is probably misspelt, and so would match nothing. */
export function typeWarnings(types: readonly string[]): { message: string; fix: string }[] {
  return types.flatMap((type) => {
    const meant = !KNOWN_TYPES.includes(type) && nearMiss(type, KNOWN_TYPES);
    if (!meant) return [];
    return {
      message: `"${type}" in types is not a known Linear type, and may match nothing`,
      fix: `Did you mean "${meant}"?`,
    };
  });
}

export function typesOfStops(kinds: readonly Stop["kind"][]): string[] {
  return kinds.map((kind) => STOP_TYPES[kind]);
}

/** The kind of stop that a notification of this type may be. */
export function stopKindOfType(type: string): Stop["kind"] | undefined {
  return STOP_KINDS.find((kind) => STOP_TYPES[kind] === type);
}

export function eventOfType(type: string): Event {
  return EVENT_OF_TYPE.get(type) ?? "other";
}

/** The entry of `types` that selects a notification type. */
export function entryOfType(type: string): string {
  return NAMES.find((name) => Object.hasOwn(GROUPS.get(name) ?? {}, type)) ?? type;
}
