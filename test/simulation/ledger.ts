import { HOUR, type InboxRecord } from "@linear-inbox/core";
import Sqlite from "better-sqlite3";
import { isFor, LEAD, STAND_IN } from "./plan.js";
import type { Process } from "./process.js";
import { SECOND_SOURCE } from "./workspace.js";
import type { World } from "./world.js";

export type Stored = InboxRecord<{
  notificationIds?: string[];
  notice?: "gap" | "unreadable" | "clock" | "loop";
  notificationId?: string;
  from?: string;
  to?: string;
}>;

/** One key of one source, through its whole life. */
export interface Entry {
  /** A comment and then the mention that replaced it, or just one. */
  versions: Stored[];
  record: Stored;
  removed?: "by retention" | "by a purge";
}

interface RecordRow {
  seq: number;
  source: string;
  route: string | null;
  supersedes: number | null;
  body: string;
}

const MAX_GAP_MS = 25 * HOUR;

export const idOf = ({ source, key }: { source: string; key: string }): string => `${source} ${key}`;

/** Watches the file through a connection of its own, and judges each commit by how it changed the log. */
export class Ledger {
  readonly entries = new Map<string, Entry>();
  readonly bySeq = new Map<number, Entry>();
  readonly #world: () => World;
  readonly #sqlite: Sqlite.Database;
  readonly #records: Sqlite.Statement<[], RecordRow>;
  readonly #cursors: Sqlite.Statement<[], { name: string; cursor: string }>;
  readonly #miscounted: Sqlite.Statement;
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
      (select count(*) from records where records.source = cursors.source and records.seq > cursors.seq)`);
  }

  hasCursor(source: string): boolean {
    return this.#since.has(source);
  }

  observe(by: Process): void {
    const { journal } = this.#world();
    const before = this.#live;
    this.#live = new Map(this.#records.all().map((row) => [row.seq, row]));
    for (const row of this.#live.values()) {
      const old = before.get(row.seq);
      if (old?.body === row.body && old.route === row.route) continue;
      const { body, route, supersedes, ...columns } = row;
      const record = { ...JSON.parse(body), ...columns, route: route ?? undefined };
      if (old) this.#changed(record);
      else this.#added(record, supersedes, by);
    }
    for (const seq of before.keys()) {
      const entry = this.bySeq.get(seq);
      if (entry?.record.seq === seq && !this.#live.has(seq)) this.#removed(entry, by);
    }

    for (const { name, cursor } of this.#cursors.all()) {
      const { since } = JSON.parse(JSON.parse(cursor));
      const back = (this.#since.get(name) ?? since) - since;
      journal.check(back <= 0, "cursor never moves back", `${by.name} moved ${name} back by ${back}ms`);
      this.#since.set(name, since);
    }
    const miscounted = this.#miscounted.get();
    journal.check(!miscounted, "unread counts are true", `after ${by.name}: ${JSON.stringify(miscounted)}`);
  }

  close(): void {
    this.#sqlite.close();
  }

  #added(record: Stored, supersedes: number | null, by: Process): void {
    const { journal } = this.#world();
    const { seq, event, data } = record;
    const what = `${seq} ${event} ${idOf(record)}`;
    journal.count("stored record", `${what} by ${by.name}`);
    journal.check(seq > this.#lastSeq, "stored once", `${what} reuses a seq`);
    this.#lastSeq = seq;

    const entry = this.entries.get(idOf(record)) ?? { versions: [], record };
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
    if (row?.trait) journal.count(`stored ${row.trait}`);
    const route = old?.route ?? (row?.notification.issue?.project ? LEAD : STAND_IN);
    journal.check(!plan.routed || record.route === route, "only to whom it is for", `${seq} is misrouted`);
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
    const { journal, testimony } = this.#world();
    const entry = this.bySeq.get(record.seq);
    if (!entry) return;
    if (record.route === entry.record.route) journal.count("pair amended", `${record.seq}`);
    else {
      journal.count("fell back", `${record.seq}`);
      const isFree = entry.record.route === LEAD && !testimony.hasTaken(LEAD, entry);
      journal.check(isFree, "never offered again by itself", `${record.seq} moved after its lead took it`);
    }
    entry.versions.splice(-1, 1, record);
    entry.record = record;
    this.#checkRows(record);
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
      const isOwed = isFor(plan, consumer, record) && !testimony.hasConsumed(consumer, entry);
      journal.check(
        !isOwed,
        "kept until consumed",
        `${record.seq} was removed before ${consumer.name} had it`,
      );
    }
  }
}
