import type { Draft, EventDraft, RecordEvent, Scope } from "./record.js";
import type { Drop } from "./rules.js";
import type { SourceContext } from "./source.js";

// What a source may be able to do besides polling.

export interface SentReply {
  id: string;
  url?: string | undefined;
  /** False if an earlier call had made it. */
  created: boolean;
}

/** A reply that is ready to go. The same record and text always give the same `key`. */
export interface Reply {
  /** The key that the reply would have as a record. It is noted before `send`, and never stored. */
  key: string;
  /** If it means to start a thread: what later replies to the record are given, so that they join it. Noted before `send`. */
  thread?: string | undefined;
  /** Safe to repeat. It gives `thread` if it started one after all, as when the earlier thread was gone. */
  send(context: SourceContext): Promise<SentReply & { thread?: string | undefined }>;
}

/** A remote MCP server that takes the source's key as a bearer token. */
export interface SourceMcpServer {
  name: string;
  url: string;
}

export interface LiveState {
  /**
   * - `connected`: subscribed
   * - `disconnected`: the connection dropped, or no process holds it
   * - `silent`: a ping had no answer
   * - `throttled`: too many subscriptions, or the rate limit
   * - `refused`: the key was refused
   * Each fault is tried again, and polling goes on meanwhile.
   */
  state: "connected" | "disconnected" | "refused" | "throttled" | "silent";
  detail?: string | undefined;
  /** What the user can do about it, as a sentence. */
  fix?: string | undefined;
}

export interface ListenContext extends SourceContext {
  /** Asks for a poll. */
  prompt(): void;
  onState(state: LiveState): void;
}

export interface WebhookContext extends SourceContext {
  /** The source's stored cursor. */
  cursor: string | undefined;
  /** As for a poll. */
  labels?: boolean | undefined;
  asides?: boolean | undefined;
  /** Whether this inbox sent a reply with that key. */
  isReply(key: string): Promise<boolean>;
}

/** A webhook request that is not what it claims to be. */
export interface RefusedWebhook {
  status: 400 | 401;
  reason: string;
}

export interface AcceptedWebhook<Data = unknown> {
  status: 200;
  /** What kind of envelope it was, for the log. It holds none of the event's text. */
  kind: string;
  /** The key of the event that it tells of, else a name for the request. */
  key: string;
  issue?: Scope["issue"];
  /** What no poll may show. */
  records: Draft<Data>[];
  dropped: Drop[];
  /** Why it gave no record and no drop. */
  passive?: string | undefined;
}

export interface Webhook<Data = unknown> {
  /** Where `run` listens. Without a port, the host mounts the handler itself. */
  port: number | undefined;
  host: string;
  path: string;
  /** Verifies and reads a webhook request. A throw asks the sender to try again. */
  receive(
    request: { body: Uint8Array; headers: Headers },
    context: WebhookContext,
  ): Promise<AcceptedWebhook<Data> | RefusedWebhook>;
}

/** A polled record and one from a webhook, with different keys, that tell of one event on one issue. The first is stored. */
export interface Twins<Data = unknown> {
  event: RecordEvent;
  /** The stored record with what the newcomer adds, or undefined if they are not twins. */
  join(stored: EventDraft<Data>, incoming: EventDraft<Data>): EventDraft<Data> | undefined;
}

/** What a user asked `trace` about. */
export interface TraceTarget {
  /** An issue's identifier. */
  issue?: string | undefined;
  /** That issue's id, if the inbox knows it. */
  issueId?: string | undefined;
  /** A record's key, or the start of one. */
  keyPrefix?: string | undefined;
  /** The inbox knows the issue up to this time, and asks only about what came later. */
  after?: string | undefined;
}

/** All that an issue is and was called. */
export interface IssueNames {
  id: string;
  identifier: string;
  /** From before it moved to another team. */
  previousIdentifiers: string[];
}

/** Why the inbox holds nothing on a target, by the source's own account. */
export interface Explanation {
  reason: "no-such-issue" | "no-notification" | "type-not-selected" | "before-baseline" | "not-polled-yet";
  message: string;
  fix: string;
  /** What the source has on it, oldest first. */
  steps: { at: string; text: string }[];
  /** The newest comments, mentions and assignments among those, each with its own cause. */
  requests?: (Pick<Explanation, "reason" | "message" | "fix"> &
    Pick<Drop, "actor" | "url"> & { at: string })[];
}

/** How the page shows a record. Every text is escaped, and cut to fit. */
export interface Card {
  /** Default: the record's `summary`. */
  title?: string | undefined;
  /** Stands before the title, such as an issue's identifier. */
  tag?: string | undefined;
  /** What happened, such as `Approved the pull request`. It follows the actor's name. */
  action?: string | undefined;
  /** Markdown, shown in place of the record's `content`. */
  body?: string | undefined;
  /** What the body answers. */
  quote?: string | undefined;
  /** Short texts, at most 10. */
  badges?: string[] | undefined;
  /** Shows a red "Urgent". */
  urgent?: boolean | undefined;
  /** `type` picks the icon, such as `started` or `completed`. */
  state?: { name: string; type: string } | undefined;
  team?: { key: string; name: string } | undefined;
  /** The text of the link to the record's `url`. Default "Open". */
  linkText?: string | undefined;
}
