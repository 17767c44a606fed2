import type { InboxRecord } from "@linear-inbox/core";
import { unfinishedAmong } from "@linear-inbox/queue";
import {
  type DecisionEntry,
  labelColumn,
  RECORD_COLUMNS,
  type Retirement,
  type Tx,
  textColumn,
  toDecision,
  toRecord,
} from "@linear-inbox/store";
import { sql } from "kysely";

/** What is traced in one source. An issue has no `id` if nothing but the keys of its removed records is left. */
export type Subject = { source: string } & (
  | { issue: { id: string | undefined; identifiers: string[] } }
  | { key: string }
  | { keyPrefix: string }
);

interface Arrival {
  seq: number;
  storedAt: number;
  origin: string;
}

export interface RecordEvidence extends Arrival {
  record: InboxRecord;
  /** The records that it replaced. */
  earlier: Arrival[];
}

/** All that the database has on a subject, each list oldest first. */
export interface Evidence {
  records: RecordEvidence[];
  /** `wasStored` tells of an event that became a record after all. */
  decisions: (DecisionEntry & { wasStored: boolean })[];
  retired: { key: string; reason: Retirement; at: number }[];
  /** Older records or decisions were left out. */
  cut: boolean;
}

export const MAX_RECORDS = 20;
const MAX_DECISIONS = 60;

type Condition = ["key" | "issue", "=" | ">=" | "<", string];

function keyConditions(subject: { key: string } | { keyPrefix: string }): Condition[] {
  if ("key" in subject) return [["key", "=", textColumn(subject.key)]];
  const prefix = textColumn(subject.keyPrefix);
  // A prefix ends within an id, and `z` follows every character of one in any collation.
  return [
    ["key", ">=", prefix],
    ["key", "<", `${prefix}z`],
  ];
}

/** The sources that have a record, a decision or a retired key of this kind. */
export async function sourcesWith(
  { db }: Tx,
  what: { key: string } | { keyPrefix: string } | { identifier: string },
): Promise<string[]> {
  const conditions: Condition[] =
    "identifier" in what ? [["issue", "=", labelColumn(what.identifier)]] : keyConditions(what);
  const from = (table: "records" | "decisions" | "retired_keys") =>
    db
      .selectFrom(table)
      .select("source")
      .where((eb) => eb.and(conditions.map((condition) => eb(...condition))));
  const rows = await from("records").union(from("decisions")).union(from("retired_keys")).execute();
  return rows.map(({ source }) => source).sort();
}

/** These records, oldest first. */
export async function recordsAt({ db }: Tx, seqs: readonly number[]): Promise<RecordEvidence[]> {
  if (seqs.length === 0) return [];
  const rows = await db
    .selectFrom("records")
    .select([...RECORD_COLUMNS, "key", "stored_at", "origin"])
    .where("seq", "in", seqs)
    .orderBy("seq")
    .execute();
  const records: RecordEvidence[] = [];
  for (const row of rows) {
    const { seq, source, key, stored_at: storedAt, origin } = row;
    const earlier = await db
      .selectFrom("superseded")
      .select(["seq", "stored_at as storedAt", "origin"])
      .where((eb) => eb.and({ key, source }))
      .orderBy("seq")
      .execute();
    records.push({ record: toRecord(row), seq, storedAt, origin, earlier });
  }
  return records;
}

/** The subject's rows in each table. */
async function rowsOf({ db }: Tx, subject: Subject) {
  const { source } = subject;
  let records = db.selectFrom("records").where("records.source", "=", source);
  let decisions = db.selectFrom("decisions").where("source", "=", source);
  let retired = db.selectFrom("retired_keys").where("source", "=", source);
  if (!("issue" in subject)) {
    for (const condition of keyConditions(subject)) {
      records = records.where(...condition);
      decisions = decisions.where(...condition);
      retired = retired.where(...condition);
    }
    return { records, decisions, retired };
  }

  const { id, identifiers } = subject.issue;
  const labels = identifiers.map((identifier) => labelColumn(identifier));
  if (id === undefined) {
    records = records.where("issue", "in", labels);
    decisions = decisions.where("issue", "in", labels);
  } else {
    records = records.where("records.issue_id", "=", labelColumn(id));
    // A decision has its issue's id only in its body. The table is bounded, so reading it through is quick.
    decisions = decisions.where("body", "like", `%"id":"${textColumn(id).replace(/[%\\]/g, "_")}"%`);
    const used = await records.select("issue").union(decisions.select("issue")).execute();
    labels.push(...used.flatMap(({ issue }) => issue ?? []));
  }
  return { records, decisions, retired: retired.where("issue", "in", labels) };
}

export async function evidenceOn(tx: Tx, subject: Subject): Promise<Evidence> {
  const rows = await rowsOf(tx, subject);
  const newest = await rows.records
    .select("seq")
    .orderBy("seq", "desc")
    .limit(MAX_RECORDS + 1)
    .execute();
  // However many came after it, a record that still needs someone is shown.
  const unfinished = await unfinishedAmong(tx, rows.records.select("seq"), MAX_RECORDS);
  const decisions = await rows.decisions
    .selectAll()
    .select(
      sql<number>`(select count(*) from records where key = decisions.key and source = decisions.source)
        + (select count(*) from retired_keys where key = decisions.key and source = decisions.source)`.as(
        "kept",
      ),
    )
    .orderBy("id", "desc")
    .limit(MAX_DECISIONS + 1)
    .execute();
  const retired = await rows.retired.selectAll().orderBy("retired_at", "desc").limit(MAX_RECORDS).execute();
  return {
    records: await recordsAt(tx, [...newest.slice(0, MAX_RECORDS).map(({ seq }) => seq), ...unfinished]),
    decisions: decisions
      .slice(0, MAX_DECISIONS)
      .reverse()
      .map((row) => ({ ...toDecision(row), wasStored: row.kept > 0 })),
    retired: retired
      .reverse()
      .map(({ key, reason, retired_at }) => ({ key: JSON.parse(`"${key}"`), reason, at: retired_at })),
    cut: newest.length > MAX_RECORDS || decisions.length > MAX_DECISIONS,
  };
}
