import type {
  Card,
  Explanation,
  IssueNames,
  ListenContext,
  Reply,
  SourceMcpServer,
  TraceTarget,
  Twins,
  Webhook,
} from "./abilities.js";
import type { AssignmentPage } from "./assignments.js";
import type { Duration } from "./duration.js";
import type { ContextRequest, IssueContext } from "./issue-context.js";
import type { IssueCheck, IssueNow, WatchedIssue } from "./issue-now.js";
import type { Link } from "./link.js";
import type { FilterRules } from "./options/source-options.js";
import type { Draft, EventDraft } from "./record.js";
import type { Drop } from "./rules.js";
import type { Runtime } from "./runtime.js";

interface QuotaWindow {
  limit: number;
  remaining: number;
}

/** The hourly quota, as one response reported it. */
export interface Quota {
  requests?: QuotaWindow;
  complexity?: QuotaWindow;
  /** The complexity points that this request cost. */
  cost?: number;
}

/** What every call into a source is given. */
export interface SourceContext extends Runtime {
  /** Aborts when the call is stopped. Set your own timeouts besides. */
  signal: AbortSignal;
  /**
   * Call it once for each request made, with whatever the response said of the quota. `status`, `adaptive` and the
   * pacing of writes go by it, and it restarts a trace's wait.
   */
  onQuota(quota: Quota): void;
}

export interface PollContext extends SourceContext {
  /** The cursor of the last stored batch; undefined on the first run. */
  cursor: string | undefined;
  /** Set by `sync --since`: also report what is up to this old, without rewinding the cursor. */
  sinceMs?: number | undefined;
  /** The kinds of stop that some consumer acts on. */
  stops?: readonly Stop["kind"][] | undefined;
  /** Whether some consumer or route goes by `scope.labels`. */
  labels?: boolean | undefined;
  /** Whether some consumer goes by `aside`, so that it is worth a request to settle that for a reply. */
  asides?: boolean | undefined;
  /** Give the stops of these issues that notified nobody, and how they stand in `issues`. */
  watched?: readonly WatchedIssue[] | undefined;
  /** The ids that stored batches gave as `handled`, and that are not forgotten. */
  handledIds?(): Promise<ReadonlySet<string>>;
}

/** What a poll must fetch beyond its records, since some consumer or route goes by it. */
export type Needs = Pick<PollContext, "stops" | "labels" | "asides" | "watched">;

/** An event that ends the work on an issue. No filter applies to it, and it need not be a record. */
export interface Stop {
  /** Unique in its source, and the same each time the event is seen. */
  key: string;
  kind: "unassigned" | "closed";
  issue: { id: string; identifier: string };
  /** An ISO time. Records created later are not affected. */
  createdAt: string;
}

/** Records, oldest first, with the cursor that follows them. They are stored together or not at all. */
export interface Batch<Data = unknown> {
  /**
   * A key that the inbox holds, or removed in the last 90 days, is not stored again. A malformed record fails the
   * run.
   */
  records: readonly Draft<Data>[];
  /** Any text. The next poll is given it. */
  cursor: string;
  /** What the source left out on purpose. */
  dropped?: readonly Drop[];
  /** Those of the kinds in `context.stops` that this part of the poll found. */
  stops?: readonly Stop[];
  /** Those of `context.watched` that this part of the poll read. */
  issues?: readonly IssueNow[];
  /** Events that are dealt with, kept or not, for `context.handledIds`. Times are the source's, in epoch milliseconds. */
  handled?: readonly { id: string; createdAt: number }[];
  /** What earlier batches handled may be forgotten, if it was created before this. */
  forgetBefore?: number;
  /** A period that was left out, and the source's time now. It is reported until it is `imported`, or for a week. */
  skipped?: { from: number; to: number; now: number };
  /** With this batch, an import has reported everything since `from`. */
  imported?: { from: number; now: number };
  /** This batch only marks a starting point. */
  baseline?: boolean;
  /** How many events the whole poll expects, to show progress. */
  total?: number;
}

/**
 * What to do with an event whose key is already stored. `amend` rewrites the record in place and
 * tells no one; `replace` stores it anew at the end of the log; `add` leaves it, and stores `record` beside it
 * under that record's own key, unless that key is known too.
 */
export interface Merge<Data = unknown> {
  action: "amend" | "replace" | "add";
  record: EventDraft<Data>;
}

/** Shortens long content before it is stored. */
export interface Condense<Data = unknown> {
  run(content: string, context: { record: EventDraft<Data>; signal: AbortSignal }): string | Promise<string>;
  /** Shorter content is left alone. Default 2,000 characters. */
  minLength?: number | undefined;
  /** For each record. Default 30s. */
  timeout?: Duration | undefined;
}

/** One line of `doctor`. */
export interface Finding {
  /** `error` makes `doctor` exit 1. */
  level: "ok" | "warn" | "error";
  message: string;
  /** What the user can do about it, as a sentence. */
  fix?: string;
}

/**
 * Turns a cursor into batches of records. Only `name` and `poll` are needed. Each write (`reply`, `react`, `move`,
 * `link`, `start`, `markRead`) must be safe to repeat. If trying again cannot help, throw an `InboxError` with
 * `permanent` and a `fix`.
 */
export interface Source<Data = unknown> {
  /** Lower-case letters, digits and `_ . : -`, at most 100. */
  readonly name: string;
  /** A cron expression, an interval such as `10s`, or `adaptive`. Default: every five minutes. */
  readonly schedule?: string | undefined;
  /** The part of each quota that adaptive and requested polls may spend. Default 0.25. */
  readonly quotaShare?: number | undefined;
  /**
   * The inbox enforces these on every record. Without them nothing is filtered. With any, an actor that is not of
   * kind `user` needs `includeBots`.
   */
  readonly rules?: FilterRules | undefined;
  readonly condense?: Condense<Data> | undefined;
  /**
   * The next batch is asked for only once the last is stored. A throw keeps the last stored cursor and starts a
   * backoff. An `InboxError` gives its `code`, `fix` and `retryAfterMs`, and any other error counts as `api`. The
   * message is stored, so keep secrets out of it.
   */
  poll(context: PollContext): AsyncIterable<Batch<Data>>;
  /** Without it, or when it returns undefined, an event whose key is stored is ignored. */
  merge?(stored: EventDraft<Data>, incoming: EventDraft<Data>): Merge<Data> | undefined;
  /** For `sync --assigned`: the open issues that are the viewer's now. */
  assigned?(context: SourceContext & Pick<PollContext, "labels">): AsyncIterable<AssignmentPage<Data>>;
  /** A one-way hash of the credential. When it changes, an `auth` backoff ends at once. */
  credentialId?(): Promise<string>;
  /** Whether the text holds one of its secrets. Such environment variables are kept from commands. */
  holdsSecret?(text: string): boolean;
  /** Lines for `doctor`. */
  check?(context: SourceContext): Promise<Finding[]>;
  /** How many writes the outbox may begin side by side, up to 100. They share one `context`. Default 1. */
  readonly writesAtOnce?: number | undefined;
  /**
   * Prepares an answer in the record's thread. `thread` is what an earlier reply to this record gave as its own.
   * With `formerName`, it prepares the reply that it would have made under that name.
   */
  reply?(record: EventDraft<Data>, text: string, thread?: string, formerName?: string): Reply;
  /**
   * Reacts to the record's comment, or else to its issue. Safe to repeat. With neither, it throws `usage`.
   * With `ignoresResult`, nobody reads `created`, so no request need find it out.
   */
  react?(
    record: EventDraft<Data>,
    emoji: string,
    context: SourceContext,
    options?: { ignoresResult?: boolean | undefined },
  ): Promise<{ created: boolean }>;
  /**
   * Moves the record's issue to the state with this name or type. Safe to repeat. With `ifPossible`, an issue that is
   * closed or has no such state stays where it is, and the result is `skipped`.
   */
  move?(
    record: EventDraft<Data>,
    state: string,
    context: SourceContext,
    options?: { ifPossible?: boolean | undefined },
  ): Promise<{ state: string; moved: boolean; skipped?: boolean }>;
  /** Attaches a link to the record's issue. The same URL twice makes one attachment. */
  link?(record: EventDraft<Data>, link: Link, context: SourceContext): Promise<{ created: boolean }>;
  /** Moves the record's issue to a started state, if work on it has not started yet. Safe to repeat. */
  start?(record: EventDraft<Data>, context: SourceContext): Promise<void>;
  /** An issue as it stands, if the source's team filters allow it. For any other, it throws `usage`. */
  context?(request: ContextRequest<Data>, context: SourceContext): Promise<IssueContext>;
  /** Before a wake, in place of `context`: the same, and what has become of the wake's records on that issue. */
  checkIssue?(
    request: ContextRequest<Data> & { records: readonly EventDraft<Data>[] },
    context: SourceContext,
  ): Promise<IssueCheck<Data>>;
  /** For an `agent`: the record without the guests' texts that it quotes. Undefined if it quotes none. */
  withoutGuests?(record: EventDraft<Data>): EventDraft<Data> | undefined;
  /** Marks what is behind the record as read. Safe to repeat. */
  markRead?(record: EventDraft<Data>, context: SourceContext): Promise<void>;
  readonly mcpServer?: SourceMcpServer | undefined;
  /** Holds a push connection, and reconnects, until the signal aborts. It never rejects. */
  listen?(context: ListenContext): Promise<void>;
  readonly webhook?: Webhook<Data> | undefined;
  readonly twins?: Twins<Data> | undefined;
  /**
   * How the page shows one of its records. Without it, the page shows `summary` and `content` as plain text. Cards
   * show only on a page that is mounted on an inbox with this source. A throw or a malformed card is logged.
   */
  card?(record: EventDraft<Data>): Card | undefined;
  /** The parts of a record, as they are stored, that a search reads. Default: `summary` and `content`. */
  searchTexts?(record: EventDraft<Data>): string[] | undefined;
  /** The user that one of its cursors follows. Two names with one user look like a renamed source. */
  viewerOf?(cursor: string): string | undefined;
  /** For a rename onto a name that has been polled: a cursor that misses nothing of either. Undefined refuses. */
  joinCursors?(first: string, second: string): string | undefined;
  /** Reads a pasted link of its own, for `trace`. */
  locate?(link: string): TraceTarget | undefined;
  /** Asks, read-only, which issue has or had this identifier. */
  identify?(identifier: string, context: SourceContext): Promise<IssueNames | undefined>;
  /** Asks, read-only, why nothing on a target has arrived. */
  explain?(target: TraceTarget, context: PollContext): Promise<Explanation>;
}

/** The abilities that read only what is stored or typed, and so need no key and no options. */
export type OfflineAbilities = Required<
  Pick<Source, "card" | "searchTexts" | "viewerOf" | "joinCursors" | "locate">
>;

export const DEFAULT_SCHEDULE = "*/5 * * * *";
