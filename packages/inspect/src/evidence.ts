import type { DecisionEntry, InboxRecord } from "@linear-inbox/core";
import {
  type DeliveryRow,
  labelColumn,
  type OutboxRow,
  RECORD_COLUMNS,
  type Retirement,
  type Tx,
  textColumn,
  toDecision,
  toRecord,
} from "@linear-inbox/store";
import type { Selectable } from "kysely";

export type Subject = { issue: string } | { key: string } | { keyPrefix: string };

interface Arrival {
  seq: number;
  storedAt: number;
  origin: string;
}

export interface RecordEvidence extends Arrival {
  record: InboxRecord;
  /** The records that it replaced. */
  earlier: Arrival[];
  deliveries: Selectable<DeliveryRow>[];
  writes: Selectable<OutboxRow>[];
}

/** All that the database has on a subject, each list newest first. */
export interface Evidence {
  records: RecordEvidence[];
  decisions: DecisionEntry[];
  retired: { source: string; key: string; reason: Retirement; at: number }[];
  /** Older records or decisions were left out. */
  cut: boolean;
}

const MAX_RECORDS = 20;
const MAX_DECISIONS = 60;

type Condition = ["issue" | "key", "=" | ">=" | "<", string];

function conditionsOf(subject: Subject): Condition[] {
  if ("issue" in subject) return [["issue", "=", labelColumn(subject.issue)]];
  if ("key" in subject) return [["key", "=", textColumn(subject.key)]];
  const prefix = textColumn(subject.keyPrefix);
  // A prefix ends within an id, and `z` follows every character of one in any collation.
  return [
    ["key", ">=", prefix],
    ["key", "<", `${prefix}z`],
  ];
}

export async function evidenceOn(tx: Tx, subject: Subject): Promise<Evidence> {
  const { db } = tx;
  const conditions = conditionsOf(subject);
  let found = db.selectFrom("records").select([...RECORD_COLUMNS, "key", "stored_at", "origin"]);
  let decided = db.selectFrom("decisions").selectAll();
  let gone = db.selectFrom("retired_keys").selectAll();
  for (const condition of conditions) {
    decided = decided.where(...condition);
    gone = gone.where(...condition);
  }
  // An issue's identifier changes when it moves to another team, and its id does not.
  const [known] =
    "issue" in subject
      ? await db
          .selectFrom("records")
          .select("issue_id")
          .where("issue", "=", labelColumn(subject.issue))
          .limit(1)
          .execute()
      : [];
  if (known) found = found.where("issue_id", "=", known.issue_id);
  else for (const condition of conditions) found = found.where(...condition);

  const rows = await found
    .orderBy("seq", "desc")
    .limit(MAX_RECORDS + 1)
    .execute();
  const decisions = await decided
    .orderBy("id", "desc")
    .limit(MAX_DECISIONS + 1)
    .execute();
  const retired = await gone.orderBy("retired_at", "desc").limit(MAX_RECORDS).execute();
  const records: RecordEvidence[] = [];
  for (const row of rows.slice(0, MAX_RECORDS)) {
    const { seq, source, key, stored_at: storedAt, origin } = row;
    const earlier = await db
      .selectFrom("superseded")
      .select(["seq", "stored_at as storedAt", "origin"])
      .where((eb) => eb.and({ key, source }))
      .orderBy("seq")
      .execute();
    const deliveries = await db.selectFrom("deliveries").selectAll().where("seq", "=", seq).execute();
    const writes = await db.selectFrom("outbox").selectAll().where("seq", "=", seq).orderBy("id").execute();
    records.push({ record: toRecord(row), seq, storedAt, origin, earlier, deliveries, writes });
  }
  return {
    records,
    decisions: decisions.slice(0, MAX_DECISIONS).map(toDecision),
    retired: retired.map(({ source, key, reason, retired_at }) => ({
      source,
      key: JSON.parse(`"${key}"`),
      reason,
      at: retired_at,
    })),
    cut: rows.length > MAX_RECORDS || decisions.length > MAX_DECISIONS,
  };
}
