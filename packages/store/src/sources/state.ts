import { type Fault, InboxError, type LiveState, type Quota, type SkippedPeriod } from "@linear-inbox/core";
import type { Selectable } from "kysely";
import { fromJson } from "../columns.js";
import { isLive } from "../lease.js";
import type { Tx } from "../store.js";
import type { SourceRow } from "../tables.js";
import { describeSkipped } from "./skipped.js";

/** What a source's polls have drawn from its quota share and not yet regained, as of a time. */
export interface Spending {
  at: number;
  debt: { requests: number; complexity: number };
  /** The complexity of a request, lately. */
  perRequest: number;
  /** Absent from a stored debt that also counts writes, which is not held against polls. */
  pollsOnly?: true;
}

/** What the database knows of a source. Times are epoch milliseconds. */
export interface SourceState {
  name: string;
  failures: number;
  running: boolean;
  lastRunAt: number | undefined;
  lastSuccessAt: number | undefined;
  lastError: Fault | undefined;
  retryAt: number | undefined;
  /** A one-way hash of the credential that the last run used. */
  credential: string | undefined;
  /** With the time at which it was reported. */
  quota: (Quota & { at?: number }) | undefined;
  /** When its last run began. */
  startedAt: number | undefined;
  /** When a record was last stored or a reply sent. */
  activeAt: number | undefined;
  spending: Spending | undefined;
  live: (LiveState & { at: number }) | undefined;
  skipped: SkippedPeriod[];
}

const COLUMNS = [
  "name",
  "failures",
  "lease_until",
  "last_run_at",
  "last_success_at",
  "last_error",
  "retry_at",
  "credential",
  "quota",
  "started_at",
  "active_at",
  "spending",
  "live",
  "skipped",
] as const;

function toState(row: Pick<Selectable<SourceRow>, (typeof COLUMNS)[number]>, now: number): SourceState {
  // A backoff that began in the future was set before the clock jumped back.
  const backingOff = row.retry_at !== null && row.retry_at > now && (row.last_run_at ?? 0) <= now;
  return {
    name: row.name,
    failures: row.failures,
    running: isLive(row.lease_until, now),
    lastRunAt: row.last_run_at ?? undefined,
    lastSuccessAt: row.last_success_at ?? undefined,
    lastError: fromJson(row.last_error),
    retryAt: (backingOff && row.retry_at) || undefined,
    credential: fromJson(row.credential),
    quota: fromJson(row.quota),
    startedAt: row.started_at ?? undefined,
    activeAt: row.active_at ?? undefined,
    spending: fromJson(row.spending),
    live: fromJson(row.live),
    skipped: describeSkipped(row.name, row.skipped, now),
  };
}

function gone(name: string): InboxError {
  return new InboxError("config", `source "${name}" has been renamed or forgotten`, {
    fix: "Give it its new name in this process's config, or take it out.",
  });
}

export async function sourceState(tx: Tx, name: string): Promise<SourceState> {
  const query = tx.db.selectFrom("sources").select(COLUMNS).where("name", "=", name);
  return toState(await query.executeTakeFirstOrThrow(() => gone(name)), tx.now);
}

export async function sourceStates(tx: Tx): Promise<SourceState[]> {
  const rows = await tx.db.selectFrom("sources").select(COLUMNS).orderBy("name").execute();
  return rows.map((row) => toState(row, tx.now));
}

export async function sourceCursor(tx: Tx, name: string): Promise<string | undefined> {
  const row = await tx.db.selectFrom("sources").select("cursor").where("name", "=", name).executeTakeFirst();
  return fromJson(row?.cursor ?? null);
}

interface HealthUpdate {
  /** Failed runs in a row, this one included. */
  failures: number;
  error?: Fault | undefined;
  retryAt?: number | undefined;
  credential: string | undefined;
  quota: Quota | undefined;
  spending: Spending | undefined;
  /** Whether it stored something. */
  active: boolean;
}

export async function saveHealth(tx: Tx, name: string, update: HealthUpdate): Promise<void> {
  const { failures, error, retryAt, credential, quota, spending, active } = update;
  await tx.db
    .updateTable("sources")
    .set({
      failures,
      last_run_at: tx.now,
      last_success_at: error ? undefined : tx.now,
      last_error: error ? JSON.stringify(error) : null,
      retry_at: retryAt ?? null,
      credential: credential === undefined ? null : JSON.stringify(credential),
      quota: quota && JSON.stringify({ ...quota, at: tx.now }),
      spending: spending && JSON.stringify(spending),
      active_at: active ? tx.now : undefined,
    })
    .where("name", "=", name)
    .execute();
}

/** Notes that a conversation is going on. */
export async function noteActivity(tx: Tx, name: string): Promise<void> {
  const update = tx.db.updateTable("sources").set({ active_at: tx.now }).where("name", "=", name);
  await update.returning("name").executeTakeFirstOrThrow(() => gone(name));
}

export async function saveLiveState(tx: Tx, name: string, state: LiveState): Promise<void> {
  const live = JSON.stringify({ ...state, at: tx.now });
  await tx.db.updateTable("sources").set({ live }).where("name", "=", name).execute();
}

export async function saveQuota(tx: Tx, name: string, reported: Quota): Promise<void> {
  const quota = JSON.stringify({ ...reported, at: tx.now });
  await tx.db.updateTable("sources").set({ quota }).where("name", "=", name).execute();
}
