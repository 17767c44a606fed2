import type { McpServerEntry, WakeOptions } from "@linear-inbox/config";
import type {
  Card,
  Clock,
  Duration,
  Finding,
  InboxRecord,
  IssueContext,
  Logger,
  RecordEvent,
  RunResult,
  SentReply,
  Source,
  StopHandler,
  WakeLane,
  WakePayload,
  WakeState,
} from "@linear-inbox/core";
import type { SourceEntry, Status, Trace } from "@linear-inbox/inspect";
import type {
  ConsumerStatus,
  ReadResult,
  SeenWake,
  StopResult,
  WakeDetails,
  WakeEntry,
} from "@linear-inbox/queue";
import type { RunProgress } from "@linear-inbox/runner";
import type { DecisionEntry, RunEntry } from "@linear-inbox/store";
import type { Since } from "./time.js";

export interface SyncOptions {
  /** Default: every enabled source. */
  source?: string | undefined;
  /** Ignore backoff and another process's lease. */
  force?: boolean | undefined;
  /** Also store what came since then and was never held. At most 90 days back. */
  since?: Since | undefined;
  /** Also store an `assigned` record for each open issue that is assigned or delegated to the viewer and has none. */
  assigned?: boolean | undefined;
  /** With `false` it only polls, and leaves wakes and read marks to another call. */
  wake?: boolean | undefined;
  signal?: AbortSignal | undefined;
  onProgress?: ((progress: RunProgress) => void) | undefined;
}

export interface SyncResult {
  /** One for each source that was to be polled, also if it failed or was not tried. */
  runs: RunResult[];
  /** The receipt of each offer that this call made. */
  wakes: WakeEntry[];
}

export interface StartOptions {
  /** With `false`, polling is left to another process. */
  poll?: boolean | undefined;
  /** With `false`, calling the configured receivers is left to another process. */
  wake?: boolean | undefined;
  /** Called with each receipt. */
  onWake?: ((wake: WakeEntry) => void) | undefined;
  /** Called after each poll, also a failed one. */
  onRun?: ((run: RunResult) => void) | undefined;
  onProgress?: ((progress: RunProgress) => void) | undefined;
}

export interface ReadOptions<Data = unknown> {
  source?: string | undefined;
  /** Default 50, at most 1,000. */
  limit?: number | undefined;
  /**
   * Acknowledge exactly what is returned: with `true` in the same transaction, and with a function once that has
   * finished with the result. If it throws, nothing is acknowledged. With `true`, two readers never share a record,
   * but a crash loses the page.
   */
  ack?: boolean | ((result: ReadResult<Data>) => unknown) | undefined;
}

export type RecordHandler<Data = unknown> = (
  record: InboxRecord<Data>,
  context: { wake: string; attempt: number; lane: WakeLane; context?: IssueContext; signal: AbortSignal },
) => unknown;

/**
 * For a consumer with no `wake` in the config. They mean what they mean there. The call throws if the config gives
 * the consumer other lanes.
 */
export type LaneOptions = Pick<
  WakeOptions,
  "per" | "concurrency" | "order" | "workdir" | "stopOn" | "context"
>;

export interface EachOptions extends LaneOptions {
  /** Ends the loop. A handler at work has `shutdownGrace` to finish. */
  signal?: AbortSignal | undefined;
  /** Default 3. */
  maxAttempts?: number | undefined;
  /** Records an hour for one issue, past which the rest are held. Default 20; 0 for no limit. */
  maxPerIssue?: number | undefined;
  /** For each call of the handler. Default 1h. */
  timeout?: Duration | undefined;
}

export interface WaitOptions extends LaneOptions {
  /** Called if the wake is stopped. Its lane is free once this resolves. Without it, the lane waits for `ackWake`. */
  onStop?: StopHandler | undefined;
  /** The session. If it aborts before the wake is acknowledged, the wake is uncertain. */
  signal?: AbortSignal | undefined;
  /** How long to wait for a wake. Default: until the signal aborts or the inbox closes. */
  timeout?: Duration | undefined;
  /** The wake takes no further record once their JSON is this long. */
  maxLength?: number | undefined;
}

export interface WakesOptions {
  consumer?: string | undefined;
  state?: WakeState | undefined;
  /** Only uncertain wakes that are not to be retried or resumed. */
  undecided?: boolean | undefined;
  /** An issue's identifier, id or link. */
  issue?: string | undefined;
  /** As for `browse`. */
  offline?: boolean | undefined;
  /** Only wakes below this `position`, to page back. */
  before?: number | undefined;
  /** The wakes that directly follow this `position`, to page forward. */
  after?: number | undefined;
  /** Default 50, at most 1,000. */
  limit?: number | undefined;
}

interface SeenOptions {
  /** The wake as it was shown to whoever decided. If it has changed since, the call is refused. */
  seen?: SeenWake | undefined;
}

interface StopOptions extends SeenOptions {
  consumer?: string | undefined;
  /** Records above this `seq` are not withdrawn, unless they are in the wake that is named. */
  upTo?: number | undefined;
}

interface RetryAllOptions {
  consumer?: string | undefined;
  /** Only these, at most 1,000, and of them only those that have not changed. No other consumer's pause ends. */
  only?: readonly SeenWake[] | undefined;
}

export interface WriteOptions {
  /** Needed for an issue that several sources have. */
  source?: string | undefined;
  signal?: AbortSignal | undefined;
}

export interface ReplyResult extends SentReply {
  /** The record that was answered. */
  seq: number;
}

export interface ReactResult {
  seq: number;
  /** False if the reaction was there already. */
  created: boolean;
}

export interface MoveResult {
  seq: number;
  /** The name of the state that the issue is now in. */
  state: string;
  /** False if it stayed where it was. */
  moved: boolean;
  /** With `ifPossible`: the issue is closed, or its team has no such state. */
  skipped?: true;
}

export interface MoveOptions extends WriteOptions {
  /** Leaves the issue where it is if it is closed or its team has no such state, as a result's `state` does. */
  ifPossible?: boolean | undefined;
}

export interface LinkOptions extends WriteOptions {
  /** Default: the title that the attachment has, or else its URL. */
  title?: string | undefined;
}

export interface LinkResult {
  seq: number;
  /** False if the issue had that URL already. */
  created: boolean;
}

export interface ContextOptions {
  /** Needed for an issue that several sources could have. */
  source?: string | undefined;
  /** The most characters of its `text`, from 2,000 to the default of 100,000. */
  maxLength?: number | undefined;
  signal?: AbortSignal | undefined;
}

/** A named reader with its own cursor on each source. */
export interface Consumer<Data = unknown> {
  readonly name: string;
  /**
   * Unread records, oldest first. Reading neither acknowledges nor locks them. A page of very large records is
   * shorter than `limit`, so ask again until it is empty.
   */
  read(options?: ReadOptions<Data>): Promise<ReadResult<Data>>;
  /** Only counts. Unlike `read`, it is no sign that the consumer has seen anything. */
  unread(options?: { source?: string | undefined }): Promise<{ unread: number; unreadCapped: boolean }>;
  /**
   * Acknowledges up to `seq`, on every source or the one named. Never moves backward. It leaves out the records of an
   * open or uncertain wake.
   */
  ack(
    seq: number,
    options?: { source?: string | undefined },
  ): Promise<{ unread: number; unreadCapped: boolean }>;
  /**
   * Moves either way: what follows `to` is unread. With `since`, that begins at the first record of an event since
   * then. It marks nothing read in Linear.
   */
  seek(
    to: number | "earliest" | "latest" | { since: Since },
    options?: { source?: string | undefined },
  ): Promise<{ unread: number; unreadCapped: boolean }>;
  /**
   * Gives it one record that it missed, once its rules let that record through. Nothing that it has finished comes
   * again. It is for a consumer with a `wake`, a `match` or a route; any other takes `seek`.
   */
  offer(seq: number): Promise<{ unread: number; unreadCapped: boolean }>;
  /**
   * Yields unread records, and waits for more until `signal` aborts or the inbox closes. A record is acknowledged
   * when the loop asks for the next one, so a throw or `break` leaves it unread. One loop at a time holds a consumer;
   * another, in any process, waits its turn. To end the loop, abort the signal. Close the inbox after the loop and
   * not in it, since `close` waits for the body. It throws once the database has been away for a minute.
   */
  records(options?: {
    signal?: AbortSignal | undefined;
    source?: string | undefined;
    /** With `false` it only watches: each record comes once and stays unread, and no other loop waits for it. */
    ack?: boolean | undefined;
  }): AsyncGenerator<InboxRecord<Data>, void, undefined>;
  /**
   * Calls `handler` for each record, as a wake of its own, until the signal aborts or the inbox closes.
   * A record whose handler keeps throwing is left `uncertain`, with its error, and blocks no other.
   */
  each(handler: RecordHandler<Data>, options?: EachOptions): Promise<void>;
  /**
   * Takes the next wake as `delivered`. It holds back the next of its lane until `inbox.ackWake`. It gives
   * `undefined` if none came in time.
   */
  waitForWake(options?: WaitOptions): Promise<WakePayload<Data> | undefined>;
  /** Waits until a wake could be taken, and takes nothing. False if the signal aborts or the inbox closes first. */
  waitForWork(options?: { signal?: AbortSignal | undefined }): Promise<boolean>;
}

interface ConsumerOptions {
  /** Where a new consumer starts. Default `latest`. */
  from?: "earliest" | "latest" | undefined;
  /** With `false`, an unknown name is an error. */
  create?: boolean | undefined;
}

interface LogOptions {
  source?: string | undefined;
  event?: RecordEvent | undefined;
  /** Only records below this `seq`, to page back. */
  before?: number | undefined;
  /** Default 50, at most 1,000. */
  limit?: number | undefined;
}

export interface HistoryOptions extends LogOptions {
  /** An issue's identifier, old or new, its id or its link. */
  issue?: string | undefined;
  /** Only what happened since then, by the records' `createdAt`. */
  since?: Since | undefined;
}

export interface BrowseOptions extends LogOptions {
  /** A team's key. */
  team?: string | undefined;
  /** Words and quoted phrases that must all match, an issue's identifier or link, or a record such as `#42`. */
  search?: string | undefined;
  /** Whose unread marks to give. Default `inbox`. */
  consumer?: string | undefined;
  /** Leaves out what `consumer` has acknowledged. */
  unreadOnly?: boolean | undefined;
  /** Never asks a source whether an identifier that the inbox does not know belongs to an issue that has moved. */
  offline?: boolean | undefined;
  /** Only records above this `seq`, and oldest first. */
  after?: number | undefined;
}

export interface BrowseResult<Data = unknown> {
  /** Newest first, or oldest first with `after`. `importedAt` is when a sync with `since` stored the record. */
  entries: { record: InboxRecord<Data>; unread: boolean; importedAt?: string }[];
  /** The `before` of the next page, or its `after`, if there may be one. A page can be short and still have a next. */
  next: number | undefined;
}

interface RunsOptions {
  source?: string | undefined;
  /** Leaves out unfinished runs, and polls that found nothing. */
  eventful?: boolean | undefined;
  /** Default 50, at most 1,000. */
  limit?: number | undefined;
}

export interface HourOfRuns {
  /** Its start, as an ISO time. */
  hour: string;
  stored: number;
  failures: number;
}

/** The config's `web` section. */
export interface WebConfig {
  host: string | undefined;
  port: number | undefined;
  allowedHosts: string[];
  /** A function, so that printing the section shows no secret. It throws if the token's variable is unset. */
  token(): string | undefined;
}

/** An open inbox. It polls nothing until `sync` or `start`. */
export interface Inbox<Data = unknown> {
  /** The clock and the logger that it was opened with. */
  readonly clock: Clock;
  readonly logger: Logger;
  /**
   * One run of each source, then the due wakes and writes. It ignores `coalesce`, and waits for each receipt. A
   * failed run is a result, not a throw.
   */
  sync(options?: SyncOptions): Promise<SyncResult>;
  /** Polls each source now and then on its schedule, wakes the receivers, and reloads the config file when it changes. */
  start(options?: StartOptions): void;
  /** Ends what `start` began. The inbox stays open. */
  stop(): Promise<void>;
  /** Reads the config file again, all or nothing: on a throw the old config is still in force. */
  reload(): Promise<void>;
  /**
   * Reloads the config file whenever it changes, until `close`, for a process that shows the inbox and does not `start` it.
   * Such a process also takes a config that names a key which it does not have.
   */
  watchConfig(): void;
  /**
   * Calls `listener` when any process has changed records, wakes or consumers, and after a reload. It makes no
   * query while nothing happens, and a call can be lost. Returns a function that unsubscribes.
   */
  onChange(listener: () => void): () => void;
  /** Those of this inbox, and those that only the database knows. */
  sources(): Promise<SourceEntry[]>;
  /**
   * A started inbox polls it at once. It goes on from its cursor if the database has one, and it outlasts a reload.
   * Its key and options are not stored, so add it again at each start.
   */
  addSource(source: Source<Data>): Promise<void>;
  /**
   * Ends the polls, socket and webhook of a source that was given in code. What it has stored stays, and is
   * delivered. Its unsent feedback waits until it is back.
   */
  removeSource(name: string): Promise<void>;
  /**
   * Gives the cursor, records and lanes of a source that is no longer enabled to another name. If that name has polled
   * the same Linear user, the two are `merged`, and the next poll fetches what came in between.
   */
  renameSource(from: string, to: string): Promise<{ from: string; to: string; merged: boolean }>;
  /**
   * Removes all that is stored of a source that is no longer enabled. `removed` counts its records, read or not.
   * Lanes' folders and an app's token file stay on disk. If it is interrupted, call it again.
   */
  forgetSource(name: string): Promise<{ forgotten: string; removed: number }>;
  /** Made if missing. The default is `inbox`, which always exists. */
  consumer(name?: string, options?: ConsumerOptions): Promise<Consumer<Data>>;
  /** `queuedLanes` is how many lanes of each queue to list: 10 by default, at most 1,000. */
  consumers(options?: { queuedLanes?: number | undefined }): Promise<ConsumerStatus[]>;
  /** Refuses `inbox` and a consumer in the config. A lead's waiting records go to the default of `routes`. */
  removeConsumer(name: string): Promise<void>;
  /** The newest records, newest first. Moves no cursor. */
  history(options?: HistoryOptions): Promise<InboxRecord<Data>[]>;
  /** The record at `seq`, or the one that replaced it. It throws if there is none. Moves no cursor. */
  record(seq: number): Promise<InboxRecord<Data>>;
  /** A page of the log, filtered, with a consumer's unread marks. It examines at most 5,000 records, and moves no cursor. */
  browse(options?: BrowseOptions): Promise<BrowseResult<Data>>;
  /** The keys of the teams in the log, at most 200. */
  teams(): Promise<string[]>;
  /** How its source would have the record shown, if it says. */
  card(record: InboxRecord<Data>): Card | undefined;
  /** The run log, newest first. */
  runs(options?: RunsOptions): Promise<RunEntry[]>;
  /** What a source's runs stored and how many failed, oldest hour first. Default 24 hours, at most 744. */
  runsByHour(source: string, options?: { hours?: number | undefined }): Promise<HourOfRuns[]>;
  /** What was dropped, merged or received by webhook, newest first. */
  decisions(options?: { source?: string | undefined; limit?: number | undefined }): Promise<DecisionEntry[]>;
  /**
   * Takes the webhook deliveries of a source, or of the only one that has `webhook`. Give it the body unread. It
   * answers 200 once a delivery is stored or logged, 400 for broken JSON, 401 for a wrong signature or a timestamp
   * over 60 s off, 405 or 413 for no POST or a large one, and 503 if Linear should send it again.
   */
  webhookHandler(source?: string): (request: Request) => Promise<Response>;
  /**
   * What became of the events on an issue, a link, or a record's key or seq, and why. If the inbox has
   * never seen it, the source is asked, read-only.
   */
  trace(target: string, options?: { signal?: AbortSignal | undefined }): Promise<Trace>;
  /** The receipts, newest first. */
  wakes(options?: WakesOptions): Promise<WakeEntry[]>;
  /** A wake with its records, its attempts, the end of what a command printed in each, and its writes to the source. */
  describeWake(id: string): Promise<WakeDetails<Data>>;
  /** How many receipts each consumer has in each state. */
  wakeCounts(): Promise<{ consumer: string; state: WakeState; count: number }[]>;
  /** Settles a wake as consumed, however late. With `consumer`, only if the wake is that consumer's. */
  ackWake(id: string, options?: SeenOptions & { consumer?: string | undefined }): Promise<WakeEntry>;
  /** Has an uncertain wake offered once more, under the same id, or the refused answer of any other sent again. */
  retryWake(id: string, options?: SeenOptions): Promise<WakeEntry>;
  /**
   * The same for every uncertain wake, of one consumer or all, unless its issue has had a later turn. It also ends a
   * pause, and with `{ consumer, only: [] }` does nothing else.
   */
  retryAllWakes(options?: RetryAllOptions): Promise<WakeEntry[]>;
  /** Ends the receiver of a wake, given its id, or of all work on an issue, and withdraws what waits for that issue. */
  stopWake(target: string, options?: StopOptions): Promise<StopResult>;
  /** Lets the records flow that the loop guard holds for an issue. */
  releaseIssue(issue: string, options?: { consumer?: string | undefined }): Promise<{ released: number }>;
  /**
   * Comments in the record's thread. The same record and text make one comment. Here and in `react`, `move` and
   * `link`, `target` is a seq, or an issue, which stands for the record of its latest event. For a record with no
   * comment, the first reply starts a thread and later ones join it. It acknowledges nothing. A project milestone and
   * a pull request cannot be replied to.
   */
  reply(target: number | string, text: string, options?: WriteOptions): Promise<ReplyResult>;
  /** Reacts to the record's comment, or else to its issue. The same call twice makes one reaction. */
  react(target: number | string, emoji: string, options?: WriteOptions): Promise<ReactResult>;
  /**
   * Moves the record's issue to a state, given its name or its type. A type stands for the team's first state of that
   * type, unless the issue is in one already.
   */
  move(target: number | string, state: string, options?: MoveOptions): Promise<MoveResult>;
  /** Attaches a URL to the record's issue. The same URL twice makes one attachment. */
  link(target: number | string, url: string, options?: LinkOptions): Promise<LinkResult>;
  /** An issue as it stands, given a record's seq or the issue's identifier. Its links to files work for an hour. */
  context(target: number | string, options?: ContextOptions): Promise<IssueContext>;
  /** The MCP servers that an agent should have for writes, by name. No entry holds a key. */
  mcpServers(): Record<string, McpServerEntry>;
  /** The config's `web` section as it stands, if it has one. */
  webConfig(): WebConfig | undefined;
  /** How each source and consumer stands, whichever process polls or wakes. It asks no source. */
  status(): Promise<Status>;
  /** Removes records, read or not. Their keys are kept for 90 days, so they are not stored again. It is refused while an answer to one may still come, or is unsent. */
  purge(options?: { source?: string | undefined }): Promise<{ removed: number }>;
  /** Writes a snapshot of a SQLite inbox to a new file, while it is in use. */
  backup(path: string): Promise<{ path: string }>;
  /**
   * Copies the whole inbox into an empty database. Stop everything that uses it first. It cannot see a cron entry, or
   * a process that is between two polls. The original is not changed.
   */
  copyTo(database: string): Promise<{ database: string; records: number }>;
  /** Checks the sources, really trying each key, and the database and the consumers. */
  doctor(): Promise<Finding[]>;
  /** Stops everything, gives work in progress `shutdownGrace` to finish, and closes the database. */
  close(): Promise<void>;
}
