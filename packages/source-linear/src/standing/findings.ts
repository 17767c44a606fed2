import { type FilterRules, type IssueNow, isoTime, type Stop } from "@linear-inbox/core";
import { priorityOf } from "../mapping/index.js";
import { blockerNames } from "./blockers.js";
import { endingsOf, isOwnChange, isOwnRemoval } from "./history.js";
import type { WatchedRow } from "./watch-query.js";

// What a watched issue means for the work on it. Its row is null if Linear no longer has it.

export function stopsOf(id: string, row: WatchedRow | null, viewer: string, now: number): Stop[] {
  const issue = { id, identifier: row?.identifier ?? id };
  const goneAt = row?.archivedAt ?? 0;
  // Dated now, since no record so far can be acted on.
  const createdAt = isoTime(Math.max(now, goneAt));
  const removal: Stop = { key: `gone:${id}:${goneAt}`, kind: "closed", issue, createdAt };
  if (!row) return [removal];
  // These count beside a removal, which is no stop if it is the viewer's or the consumer does not stop on `closed`.
  const endings = endingsOf(row, viewer).flatMap(({ kind, entry, isOwnAct }) =>
    entry && !isOwnAct
      ? { key: `${kind}:${entry.id}`, kind, issue, createdAt: isoTime(entry.updatedAt) }
      : [],
  );
  return (row.trashed || row.archivedAt) && !isOwnRemoval(row, viewer) ? [removal, ...endings] : endings;
}

export function issueNowOf(id: string, row: WatchedRow | null, viewer: string, rules: FilterRules): IssueNow {
  // An issue that is gone has not moved. No blocker holds it, so that the check before its wake withdraws it.
  if (!row) return { id, scope: {}, isOwnChange: true, blockers: [] };
  const { identifier, team, project, labels, inverseRelations } = row;
  const isOver = row.trashed || row.archivedAt || endingsOf(row, viewer).length > 0;
  return {
    id,
    scope: {
      team,
      ...(project && { project }),
      issue: { id, identifier },
      priority: priorityOf(row),
      ...(labels && { labels: labels.nodes }),
    },
    isOwnChange: isOwnChange(row, viewer),
    ...(inverseRelations && { blockers: isOver ? [] : blockerNames(inverseRelations.nodes, rules) }),
  };
}
