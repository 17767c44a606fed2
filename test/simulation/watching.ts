import type { InboxRecord, StopKind } from "@linear-inbox/core";
import type { Issue, User } from "@linear-inbox/simulator";
import type { StopRow } from "./ledger.js";
import { belongsTo, isClosed } from "./requests.js";
import type { World } from "./world.js";

// Stops that come with no notification, by the issues' histories.

type Change = Issue["history"][number];

const READ_BY_EACH_POLL = 4;

function ends(change: Change, kind: StopKind, user: User | undefined): boolean {
  if (kind === "unassigned") return change.fromAssigneeId === user?.id || change.fromDelegateId === user?.id;
  const state = change.toState as Issue["state"] | undefined;
  return (
    kind === "closed" && (state?.type === "completed" || change.archived === true || change.trashed === true)
  );
}

/** Whether someone other than the agent ended the issue in this way at that time. For one that is gone, any later time will do. */
export function wasEnded(issue: Issue, { kind, createdAt }: StopRow, user: User | undefined): boolean {
  return issue.history.some(
    (change) =>
      change.actor !== user &&
      ends(change, kind, user) &&
      (change.archived ? change.createdAt <= createdAt : change.createdAt === createdAt),
  );
}

/** Whether the closing that holds is the agent's own, which is no stop whatever a notification says. */
export function wasClosedBy(user: User | undefined, issue: Issue): boolean {
  return isClosed(issue) && issue.history.findLast(({ toState }) => toState)?.actor === user;
}

/** Whether the issue has been ended once, by someone else and after this record, and has not changed since. */
function surelyEnded(
  { workspace }: World,
  record: InboxRecord,
  kinds: readonly StopKind[],
): Change | undefined {
  const { issue, user, createdAt = Infinity } = workspace.rowOf(record)?.notification ?? {};
  const last = issue?.history.at(-1);
  if (!issue || !last || last.actor === user || last.createdAt <= createdAt) return undefined;
  if (issue.history.some((change) => change.createdAt >= last.createdAt && change !== last)) return undefined;
  const holds = {
    closed: isClosed(issue) || issue.archivedAt,
    unassigned: !belongsTo(user, issue),
    comment: false,
  };
  return kinds.some((kind) => holds[kind] && ends(last, kind, user)) ? last : undefined;
}

/** Call it before a poll, and what it returns after one that succeeded: work on an issue that has ended is then stopped. */
export function expectStops(world: World): (source: string) => void {
  const { plan, testimony, ledger, journal, lanes, workspace } = world;
  const { faultsMet } = workspace;
  const due = [...testimony.wakes.values()].flatMap(({ id, consumer, records, attempts }) => {
    const work = lanes.workOn(id).find(({ claim }) => claim.attempt === attempts.at(-1));
    const kinds = plan.consumers.find(({ name }) => name === consumer)?.stopOn ?? [];
    const endings = work
      ? records.map((record) => ({ record, change: surelyEnded(world, record, kinds) }))
      : [];
    return endings.flatMap(({ record, change }) => (change ? { id, work, record, change, kinds } : []));
  });
  const open = [...testimony.wakes.values()].filter(({ id }) => lanes.workOn(id).length > 0);
  const issuesAtWork = new Set(open.flatMap(({ records }) => records.map(({ scope }) => scope?.issue?.id)))
    .size;
  return (source) => {
    for (const { id, work, record, change, kinds } of due) {
      if (
        record.source !== source ||
        workspace.faultsMet > faultsMet ||
        ledger.bySeq.get(record.seq)?.removed
      )
        continue;
      if (!work || !lanes.workOn(id).includes(work) || surelyEnded(world, record, kinds) !== change) continue;
      // A poll asks what has changed since the last. An earlier change is found in the issue's turn.
      if (issuesAtWork > READ_BY_EACH_POLL && (workspace.changedAt.get(change) ?? 0) <= work.claim.madeAt)
        continue;
      const isOpen = ["offered", "delivered"].includes(ledger.stateOf(id) ?? "");
      journal.check(
        !isOpen,
        "a stop reaches its receiver",
        `${id} goes on after a poll, and its issue has ended`,
      );
    }
  };
}
