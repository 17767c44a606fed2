import { HOUR, type InboxRecord, type StopKind } from "@linear-inbox/core";
import Sqlite from "better-sqlite3";
import { LEAD, STAND_IN } from "./plan.js";
import type { Process } from "./process.js";
import { SECOND_SOURCE } from "./workspace.js";
import type { World } from "./world.js";

export type Stored = InboxRecord<{
  notificationIds?: string[];
  notice?: "gap" | "unreadable" | "clock" | "loop";
  notificationId?: string;
  consumer?: string;
  from?: string;
  to?: string;
}> & {
  /** Whether it is addressed to the agent. */
  isRequest: boolean;
};

/** One key of one source, through its whole life. */
export interface Entry {
  /** A comment and then the mention that replaced it, or just one. */
  versions: Stored[];
  record: Stored;
  /** The version of the settings under which `record` was stored. */
  version: number;
  /** By the clock: when it was last stored, replaced or moved. */
  changedAt: number;
  removed?: "by retention" | "by a purge";
}

interface RecordRow {
  seq: number;
  source: string;
  route: string | null;
  supersedes: number | null;
  body: string;
}

interface HeldRow {
  id: string;
  attempt: number;
  holder: string;
  state: string;
  consumer: string;
  seqs: string;
}

export interface StopRow {
  consumer: string;
  source: string;
  key: string;
  kind: StopKind;
  issueId: string;
  createdAt: number;
}

const MAX_GAP_MS = 25 * HOUR;

export const idOf = ({ source, key }: { source: string; key: string }): string => `${source} ${key}`;

/** Watches the file through a connection of its own, and judges each commit by how it changed the log. */
export class Ledger {
  readonly entries = new Map<string, Entry>();
  readonly bySeq = new Map<number, Entry>();
  /** By consumer and issue: those that the loop guard has told of. */
  readonly guarded = new Set<string>();
  commits = 0;
  readonly #world: () => World;
  readonly #sqlite: Sqlite.Database;
  readonly #records: Sqlite.Statement<[], RecordRow>;
  readonly #cursors: Sqlite.Statement<[], { name: string; cursor: string }>;
  readonly #miscounted: Sqlite.Statement;
  readonly #held: Sqlite.Statement<[], HeldRow>;
  readonly #stops: Sqlite.Statement<[], StopRow>;
  readonly #moves: Sqlite.Statement<[], { consumer: string; seq: number }>;
  readonly #beats: Sqlite.Statement<[number], string>;
  readonly #state: Sqlite.Statement<[string], string>;
  readonly #meta: Sqlite.Statement<[], { subscriptionsId: string; recordWrites: number }>;
  #seenWrites: number | undefined = 0;
  #appliedId: string | undefined = "";
  readonly #baselines = new Map<string, number>();
  readonly #since = new Map<string, number>();
  #live = new Map<number, RecordRow>();
  #lastSeq = 0;

  constructor(world: () => World, path: string) {
    this.#world = world;
    this.#sqlite = new Sqlite(path, { readonly: true });
    this.#records = this.#sqlite.prepare(
      "select seq, source, route, supersedes, body from records order by seq",
    );
    this.#cursors = this.#sqlite.prepare("select name, cursor from sources where cursor is not null");
    this.#miscounted = this.#sqlite.prepare(`select * from cursors where unread !=
      (select count(*) from records where records.source = cursors.source and records.seq > cursors.seq
        and records.seq not in (select seq from addressed_records))`);
    this.#held = this.#sqlite.prepare(
      "select id, attempt, holder, state, consumer, seqs from wakes where holder is not null",
    );
    this.#stops = this.#sqlite.prepare(
      "select consumer, source, key, kind, lower(issue_id) as issueId, created_at as createdAt from stops",
    );
    this.#moves = this.#sqlite.prepare("select consumer, seq from deliveries where reason = 'moved'");
    const column = <P extends unknown[]>(sql: string) => this.#sqlite.prepare<P, string>(sql).pluck();
    this.#beats = column("select id from holders where beat_at = ? and misses = 0");
    this.#state = column("select state from wakes where id = ?");
    this.#meta = this.#sqlite.prepare(
      "select subscriptions_id as subscriptionsId, n as recordWrites from meta, record_writes",
    );
  }

  /** By Linear's clock, which can step back to before a baseline that is taken already. */
  isBeforeBaseline(source: string, createdAt: number): boolean {
    return createdAt < (this.#baselines.get(source) ?? Infinity);
  }

  stateOf(wake: string): string | undefined {
    return this.#state.get(wake);
  }

  observe(by: Process): void {
    const { journal, settings, lanes, stops, clock, testimony } = this.#world();
    this.commits++;
    if (by.job === "release") testimony.forgetWakeCounts();
    const { subscriptionsId, recordWrites } = this.#meta.get() ?? {};
    if (subscriptionsId !== this.#appliedId) {
      settings.apply(by.plan);
      journal.say(`${by.name} applies its settings`);
    }
    this.#appliedId = subscriptionsId;
    lanes.noteCommit(by);
    for (const holder of this.#beats.all(clock.now())) lanes.noteBeat(holder);

    stops.noteCommit(by);
    if (recordWrites !== this.#seenWrites) {
      for (const stop of this.#stops.all()) stops.noteStored(stop);
      this.#observeRecords(by);
      stops.noteMoves(this.#moves.all());
    }
    this.#seenWrites = recordWrites;
    for (const { attempt, state, seqs, ...wake } of this.#held.all())
      if (!lanes.claimOf(wake.id, attempt))
        lanes.noteClaim(attempt, { ...wake, by, seqs: JSON.parse(seqs), isSession: state === "delivered" });

    for (const { name, cursor } of this.#cursors.all()) {
      const { since } = JSON.parse(JSON.parse(cursor));
      const back = (this.#since.get(name) ?? since) - since;
      journal.check(back <= 0, "cursor never moves back", `${by.name} moved ${name} back by ${back}ms`);
      if (!this.#since.has(name))
        this.#baselines.set(name, Math.min(since, this.#world().workspace.linear.now()));
      this.#since.set(name, since);
    }
    const miscounted = this.#miscounted.get();
    journal.check(!miscounted, "unread counts are true", `after ${by.name}: ${JSON.stringify(miscounted)}`);
  }

  close(): void {
    this.#sqlite.close();
  }

  #observeRecords(by: Process): void {
    const before = this.#live;
    this.#live = new Map(this.#records.all().map((row) => [row.seq, row]));
    for (const row of this.#live.values()) {
      const old = before.get(row.seq);
      if (old?.body === row.body && old.route === row.route) continue;
      const { body, route, supersedes, ...columns } = row;
      const stored = { ...JSON.parse(body), ...columns, route: route ?? undefined };
      const known = old && this.bySeq.get(row.seq)?.record;
      const record = { ...stored, isRequest: known?.isRequest ?? this.#world().requests.isRequest(stored) };
      if (old) this.#changed(record);
      else this.#added(record, supersedes, by);
    }
    for (const seq of before.keys()) {
      const entry = this.bySeq.get(seq);
      if (entry?.record.seq === seq && !this.#live.has(seq)) this.#removed(entry, by);
    }
  }

  #added(record: Stored, supersedes: number | null, by: Process): void {
    const { journal, settings, clock } = this.#world();
    const { seq, event, data } = record;
    const what = `${seq} ${event} ${idOf(record)}`;
    journal.count("stored record", `${what} by ${by.name}`);
    journal.check(seq > this.#lastSeq, "stored once", `${what} reuses a seq`);
    this.#lastSeq = seq;

    const entry = this.entries.get(idOf(record)) ?? {
      versions: [],
      record,
      version: settings.version,
      changedAt: 0,
    };
    entry.changedAt = clock.now();
    const [old] = entry.versions.slice(-1);
    const replaces = old?.seq === supersedes && old.event !== "mentioned" && event === "mentioned";
    journal.check(!old || (replaces && !entry.removed), "stored once", `${what} was record ${old?.seq}`);
    entry.versions.push(record);
    entry.record = record;
    this.entries.set(idOf(record), entry);
    this.bySeq.set(seq, entry);

    if (data.notice === "gap") {
      const reported = Date.parse(record.createdAt) - Date.parse(data.to ?? "");
      journal.check(reported >= MAX_GAP_MS, "stored or noticed", `${what} skips part of the last 25 hours`);
    }
    if (data.notice === "loop") this.guarded.add(`${data.consumer} ${record.scope?.issue?.id}`);
    if (data.notice) journal.count(`notice ${data.notice}`);
    else this.#addedEvent(record, old, by);
  }

  #addedEvent(record: Stored, old: Stored | undefined, by: Process): void {
    const { journal, workspace, plan } = this.#world();
    const { seq, data } = record;
    if (old) journal.count("pair replaced");
    else if (data.notificationIds?.length === 2) journal.count("pair in one poll");
    if (record.source === SECOND_SOURCE) journal.count("stored on a new source");
    if (by.job === "import") journal.count("stored by an import");
    this.#checkRows(record);
    const row = workspace.rows.get(data.notificationIds?.[0] ?? "");
    if (!record.isRequest && plan.consumers.some(({ when }) => when === "addressed"))
      journal.count("not addressed");
    if (row?.trait) journal.count(`stored ${row.trait}`);
    const route = old?.route ?? this.#routeOf(record);
    journal.check(!plan.routed || record.route === route, "only to whom it is for", `${seq} is misrouted`);
  }

  #routeOf({ scope }: Stored): string {
    const [plan] = this.#world().settings.plans();
    return scope?.project && plan?.leadsBilling ? LEAD : STAND_IN;
  }

  #checkRows(record: Stored): void {
    const { journal, workspace } = this.#world();
    const ids = record.data.notificationIds ?? [];
    journal.check(new Set(ids).size === ids.length, "stored once", `${record.seq} holds an id twice`);
    for (const id of ids) {
      const row = workspace.rows.get(id);
      const belongs = row?.wanted && idOf(row) === idOf(record);
      journal.check(belongs, "only what is wanted", `${id} does not belong in ${record.seq}`);
    }
  }

  #changed(record: Stored): void {
    const { journal } = this.#world();
    const entry = this.bySeq.get(record.seq);
    if (!entry) return;
    if (record.route === entry.record.route) journal.count("pair amended", `${record.seq}`);
    else if (record.data.notice !== "loop") this.#moved(entry, record);
    entry.changedAt = this.#world().clock.now();
    entry.versions.splice(-1, 1, record);
    entry.record = record;
    this.#checkRows(record);
  }

  #moved(entry: Entry, record: Stored): void {
    const { journal, testimony, settings } = this.#world();
    const { seq, route: from = "" } = entry.record;
    const byRoutes = !settings.hasSameRoutes(entry.version) && record.route === this.#routeOf(record);
    journal.count(byRoutes ? "moved by new routes" : "fell back", `${seq}`);
    // New routes also move what a reader was shown and has not acknowledged.
    const isFree = byRoutes
      ? !testimony.hasKept(from, entry)
      : from === LEAD && !testimony.hasTaken(from, entry);
    journal.check(isFree, "never offered again by itself", `${seq} moved after ${from} took it`);
  }

  #removed(entry: Entry, by: Process): void {
    const { journal, plan, testimony } = this.#world();
    const { record } = entry;
    entry.removed = by.job === "purge" ? "by a purge" : "by retention";
    journal.count(`removed ${entry.removed}`, `${record.seq}`);
    if (by.job === "purge") {
      testimony.forgetWakeCounts();
      return;
    }
    for (const consumer of plan.consumers) {
      journal.check(
        !testimony.lacks(consumer, entry),
        "kept until consumed",
        `${record.seq} was removed before ${consumer.name} had it`,
      );
    }
  }
}
