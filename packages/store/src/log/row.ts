import type { Draft, InboxRecord } from "@linear-inbox/core";
import { labelColumn, textColumn } from "../columns.js";
import type { RecordRow } from "../tables.js";

export const RECORD_COLUMNS = [
  "records.seq",
  "records.source",
  "records.supersedes",
  "records.route",
  "records.routed_from",
  "records.body",
] as const;

export type Selected = Pick<RecordRow, "seq" | "source" | "supersedes" | "route" | "routed_from" | "body">;

export function toRecord(row: Selected): InboxRecord {
  return recordOf(row, JSON.parse(row.body));
}

export function recordOf(row: Omit<Selected, "body">, draft: Draft): InboxRecord {
  const record: InboxRecord = { seq: row.seq, source: row.source, ...draft };
  if (row.supersedes !== null) record.supersedes = row.supersedes;
  if (row.route !== null) record.route = row.route;
  if (row.routed_from !== null) record.routedFrom = row.routed_from;
  return record;
}

export type DraftColumns = Pick<RecordRow, "key" | "event" | "team" | "issue" | "issue_id" | "body">;

/** The body holds the whole draft. The other columns only serve lookups. */
export function draftColumns(draft: Draft): DraftColumns {
  return {
    key: textColumn(draft.key),
    event: draft.event,
    team: labelColumn(draft.scope?.team?.key),
    issue: labelColumn(draft.scope?.issue?.identifier),
    issue_id: labelColumn(draft.scope?.issue?.id),
    body: JSON.stringify(draft),
  };
}
