export const EVENTS = [
  "assigned",
  "mentioned",
  "commented",
  "replied",
  "reacted",
  "unassigned",
  "closed",
  "other",
  "notice",
] as const;
export type RecordEvent = (typeof EVENTS)[number];

export const ACTOR_KINDS = ["user", "app", "bot", "external", "system"] as const;

export interface Actor {
  id: string;
  name: string;
  handle?: string;
  email?: string;
  kind: (typeof ACTOR_KINDS)[number];
}

/** Where an event took place. Filters, match rules and routes read this, whatever the source. */
export interface Scope {
  team?: { id: string; key: string; name: string };
  project?: { id: string; name: string };
  issue?: { id: string; identifier: string };
  document?: { id: string };
  initiative?: { id: string };
  /** The issue's, from 1 for the most urgent. Absent if it has none. */
  priority?: number;
  /** The issue's. A source may leave them out unless the poll asks for them. */
  labels?: { id: string; name: string }[];
}

/** The `data` of a notice: the product speaking of something that it skipped. */
export interface NoticeData {
  /** What kind of notice, such as `gap`, `baseline` or `unreadable`. */
  notice: string;
  [detail: string]: unknown;
}

interface DraftFields {
  /**
   * Unique in its source, and the same each time the event is seen. At most 500 characters. Linear's begin with
   * `comment:`, `reaction:`, `notification:` or `delegation:`.
   */
  key: string;
  /** One line, such as `[ENG-1] Assigned to you by Ada: Fix the login`. */
  summary: string;
  /** Text for a prompt. From Linear: the issue, its state and links, then the comment or the description. */
  content: string;
  url?: string;
  /** When it happened, as an ISO time. An imported or late record can be older than those before it. */
  createdAt: string;
  actor: Actor;
  scope?: Scope;
  /** The whole `content`, if it was condensed. */
  uncondensed?: string;
  /** On a comment that says nothing but "stop". */
  asksToStop?: true;
  /** Its author is a guest whom the source's `allowActors` does not name. */
  fromGuest?: true;
  /** On a comment: the id of its thread's root, which is its own id if it is top-level. */
  thread?: string;
  /** On a comment that, by its notification alone, is meant for someone else. */
  aside?: true;
  /** On an assignment that no longer held when it was fetched. */
  obsolete?: "closed" | "unassigned";
}

export interface EventDraft<Data = unknown> extends DraftFields {
  event: Exclude<RecordEvent, "notice">;
  /** The source's own, which must be JSON. From Linear, a `LinearData`. */
  data: Data;
}

export interface NoticeDraft extends DraftFields {
  event: "notice";
  data: NoticeData;
}

/** A record before it is stored. */
export type Draft<Data = unknown> = EventDraft<Data> | NoticeDraft;

interface StoredFields {
  /** Rises in commit order across all sources, and is never reused. */
  seq: number;
  /** With `key`, it identifies the event. */
  source: string;
  /**
   * The `seq` of the record that this one replaced, as a late mention replaces its comment. A reader gets the new one
   * too, but a consumer that was woken for the old one is not woken again.
   */
  supersedes?: number;
  /** The consumer that `routes` gave it to. */
  route?: string;
  /** The project's lead, if it stayed away and the record moved to the default. */
  routedFrom?: string;
}

/**
 * A stored record. On a notice, the fields of `Data` are absent. Its texts come from whoever can write in the source,
 * so treat them as untrusted.
 */
export type InboxRecord<Data = unknown> = StoredFields &
  (EventDraft<Data> | (NoticeDraft & { data: Partial<Data> }));

interface NoticeFields {
  /** Unique for the occasion, so that a repeat is stored once. `notice:` is put before it. */
  key: string;
  summary: string;
  content: string;
  createdAt: string;
  data: NoticeData;
  scope?: Scope;
}

export function notice(fields: NoticeFields): NoticeDraft {
  return {
    ...fields,
    key: `notice:${fields.key}`,
    event: "notice",
    actor: { id: "linear-inbox", name: "linear-inbox", kind: "system" },
  };
}
