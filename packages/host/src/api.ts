import type {
  ConsumerStatus,
  Duration,
  Fault,
  Finding,
  InboxRecord,
  ReadResult,
  RecordEvent,
  RunEntry,
  RunProgress,
  RunResult,
  SourceHealth,
} from "@linear-inbox/core";

export interface SyncOptions {
  /** Default: every enabled source. */
  source?: string | undefined;
  /** Ignore backoff and another process's lease. */
  force?: boolean | undefined;
  /** Also store what is up to this old and was never held. At most 90 days. */
  since?: Duration | undefined;
  signal?: AbortSignal | undefined;
  onProgress?: ((progress: RunProgress) => void) | undefined;
}

export interface SyncResult {
  runs: RunResult[];
}

export interface StartOptions {
  onRun?: ((run: RunResult) => void) | undefined;
  onProgress?: ((progress: RunProgress) => void) | undefined;
}

export interface ReadOptions<Data = unknown> {
  source?: string | undefined;
  /** Default 50, at most 1,000. */
  limit?: number | undefined;
  /**
   * Acknowledge exactly what is returned: with `true` in the same transaction, and with a function
   * once that has finished with the result. If it throws, nothing is acknowledged.
   */
  ack?: boolean | ((result: ReadResult<Data>) => unknown) | undefined;
}

/** A named reader with its own cursor on each source. */
export interface Consumer<Data = unknown> {
  readonly name: string;
  /** Unread records, oldest first. Reading does not consume. */
  read(options?: ReadOptions<Data>): Promise<ReadResult<Data>>;
  /** Acknowledges up to `seq`, on every source or the one named. Never moves backward. */
  ack(
    seq: number,
    options?: { source?: string | undefined },
  ): Promise<{ unread: number; unreadCapped: boolean }>;
  /** Moves either way: what follows `to` is unread. */
  seek(
    to: number | "earliest" | "latest",
    options?: { source?: string | undefined },
  ): Promise<{ unread: number; unreadCapped: boolean }>;
  /**
   * Yields unread records, and waits for more until `signal` aborts or the inbox closes. A record is
   * acknowledged when the loop asks for the next one, so a throw or `break` leaves it unread. One loop
   * at a time holds a consumer; another, in any process, waits its turn.
   */
  records(options?: {
    signal?: AbortSignal | undefined;
    source?: string | undefined;
  }): AsyncGenerator<InboxRecord<Data>, void, undefined>;
}

export interface ConsumerOptions {
  /** Where a new consumer starts. Default `latest`. */
  from?: "earliest" | "latest" | undefined;
  /** With `false`, an unknown name is an error. */
  create?: boolean | undefined;
}

export interface HistoryOptions {
  source?: string | undefined;
  event?: RecordEvent | undefined;
  /** Only records below this `seq`, to page back. */
  before?: number | undefined;
  /** Default 50, at most 1,000. */
  limit?: number | undefined;
}

export interface SourceStatus extends SourceHealth {
  /** False for a source that is switched off, or that only the database knows. */
  enabled: boolean;
  schedule?: string;
  /** When this process's scheduler will poll it next. */
  nextRunAt?: string;
  /** Why an enabled source cannot run, such as an unset key. */
  problem?: Fault;
}

export interface Status {
  /** Its path. */
  database: string;
  lastSeq: number;
  sources: SourceStatus[];
  consumers: ConsumerStatus[];
}

export interface Inbox<Data = unknown> {
  /** One run of each source. A failed run is a result, not a throw. */
  sync(options?: SyncOptions): Promise<SyncResult>;
  /** Polls each source now and then on its schedule, and reloads the config file when it changes. */
  start(options?: StartOptions): void;
  /** Ends what `start` began. The inbox stays open. */
  stop(): Promise<void>;
  /** Reads the config file again, all or nothing: on a throw the old config is still in force. */
  reload(): Promise<void>;
  /** Made if missing. The default is `inbox`, which always exists. */
  consumer(name?: string, options?: ConsumerOptions): Promise<Consumer<Data>>;
  consumers(): Promise<ConsumerStatus[]>;
  removeConsumer(name: string): Promise<void>;
  /** The newest records, newest first. Moves no cursor. */
  history(options?: HistoryOptions): Promise<InboxRecord<Data>[]>;
  /** The run log, newest first. */
  runs(options?: { source?: string | undefined; limit?: number | undefined }): Promise<RunEntry[]>;
  status(): Promise<Status>;
  /** Removes records, read or not. Their keys are kept for 90 days, so they are not stored again. */
  purge(options?: { source?: string | undefined }): Promise<{ removed: number }>;
  /** Checks the sources, really trying each key, and the database and the consumers. */
  doctor(): Promise<Finding[]>;
  /** Stops everything, gives work in progress `shutdownGrace` to finish, and closes the database. */
  close(): Promise<void>;
}
