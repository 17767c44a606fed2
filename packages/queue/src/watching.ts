import {
  applyRules,
  type FilterRules,
  type InboxRecord,
  type IssueNow,
  type Source,
  type WatchedIssue,
} from "@linear-inbox/core";
import { labelColumn, loadRecords, selectEach, type Tx } from "@linear-inbox/store";
import { blockerNames, setBlockers } from "./blockers.js";
import { endWork, type Unfinished } from "./stops/end-work.js";
import type { Subscriptions } from "./subscriptions/subscriptions.js";

// The issues of lanes that are at work or blocked, which each poll reads.

interface Work {
  consumer: string;
  lane: string;
  isBlocked: boolean;
  /** The newest of that issue. */
  record: InboxRecord;
  issueId: string;
}

const NEWEST = "select consumer, lane, max(seq) as seq";
const OF_ISSUES = "source = @source and issue_id is not null group by consumer, lane, issue_id";

const selectWork = selectEach<{ consumer: string; lane: string; seq: number; is_blocked: number }>()(
  { consumer: "text", source: "text", stops: "int" },
  `${NEWEST}, 0 as is_blocked from deliveries where @stops = 1 and (state || '') = 'in-wake' and wake in
     (select open_wake from lanes where consumer = @consumer and open_wake is not null) and ${OF_ISSUES}
   union all ${NEWEST}, 1 from deliveries where consumer = @consumer and state = 'pending' and lane in
     (select key from lanes where consumer = @consumer and blocked_by is not null) and ${OF_ISSUES}`,
);

async function workOf(tx: Tx, { byConsumer }: Subscriptions, source: string): Promise<Work[]> {
  const consumers = [...byConsumer].flatMap(([consumer, { wake }]) => {
    const stops = wake?.lanes.stopOn.length ? 1 : 0;
    return stops || wake?.lanes.per === "issue" ? { consumer, source, stops } : [];
  });
  const rows = await selectWork(tx, consumers);
  const recordsAt = await loadRecords(
    tx,
    rows.map(({ seq }) => seq),
  );
  return rows.flatMap(({ consumer, lane, seq, is_blocked }) =>
    recordsAt([seq]).flatMap((record) => {
      const issueId = record.scope?.issue?.id;
      return issueId === undefined ? [] : { consumer, lane, record, issueId, isBlocked: is_blocked === 1 };
    }),
  );
}

export async function watchedIssues(
  tx: Tx,
  subscriptions: Subscriptions,
  source: string,
): Promise<WatchedIssue[]> {
  const blocked = new Map<string, boolean>();
  for (const { issueId, isBlocked } of await workOf(tx, subscriptions, source))
    blocked.set(issueId, isBlocked || (blocked.get(issueId) ?? false));
  return [...blocked].map(([id, isBlocked]) => ({ id, isBlocked }));
}

/** Whether the record would not be this consumer's if it came now, though it was when it came. */
function hasLeft(
  subscriptions: Subscriptions,
  rules: FilterRules | undefined,
  { consumer, record }: Work,
  now: IssueNow,
): boolean {
  if (now.isOwnChange || subscriptions.lanesOf(consumer).stopOn.length === 0) return false;
  const moved = { ...record, scope: { ...now.scope, labels: now.scope.labels ?? record.scope?.labels } };
  const passes = (one: InboxRecord): boolean => !rules || applyRules(rules, [one]).records.length > 0;
  // The source's filters now drop the issue's comments, so nobody could say stop.
  if (!passes(moved) && passes(record)) return true;
  if (subscriptions.mismatch(consumer, moved)) return !subscriptions.mismatch(consumer, record);
  const { router } = subscriptions;
  if (!router || !subscriptions.isRouted(consumer)) return false;
  return ![consumer, router.routeOf(record)].includes(router.routeOf(moved));
}

/** Stops the work on an issue that has left its consumer, and frees a lane whose blockers have gone. */
export async function followIssues(
  tx: Tx,
  subscriptions: Subscriptions,
  { name: source, rules }: Pick<Source, "name" | "rules">,
  issues: readonly IssueNow[],
): Promise<void> {
  if (issues.length === 0) return;
  const byId = new Map(issues.map((issue) => [issue.id, issue]));
  const blockers = [];
  for (const work of await workOf(tx, subscriptions, source)) {
    const { consumer, lane, issueId, isBlocked } = work;
    const now = byId.get(issueId);
    if (now && hasLeft(subscriptions, rules, work, now)) {
      const covers = (row: Unfinished): boolean =>
        row.source === source && row.issue_id === labelColumn(issueId);
      await endWork(tx, { consumer, lane, reason: "moved", covers });
    } else if (isBlocked && now?.blockers) {
      const isFree = now.blockers.length === 0;
      blockers.push({
        consumer,
        lane,
        blocked_by: isFree ? null : JSON.stringify(blockerNames(now.blockers)),
      });
      tx.changed ||= isFree;
    }
  }
  await setBlockers(tx, blockers);
}
