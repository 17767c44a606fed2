import { SECOND } from "@linear-inbox/core";
import { keyOf } from "./arrivals.js";
import { idOf } from "./ledger.js";
import { pickTarget, type Target } from "./stop-steps.js";
import type { Row } from "./workspace.js";
import type { World } from "./world.js";

// Changes in Linear that notify nobody.

/** Deletes or edits one of the latest comments. */
export function changeComment({ dice, workspace, standing, journal, ledger }: World): void {
  const { linear, rows } = workspace;
  const comments = [...rows.values()].flatMap(({ notification: { comment }, stop }) =>
    comment && !stop && linear.comments.includes(comment) ? comment : [],
  );
  if (comments.length === 0) return;
  const comment = dice.pick(comments.slice(-3));
  // A mention that is first seen with another text is a new request, with a key of its own.
  const own = [...rows.values()].filter(({ notification }) => notification.comment === comment);
  const isStored = (row: Row): unknown =>
    ledger.entries.get(idOf(row))?.record.data.notificationIds?.includes(row.notification.id);
  const isDeleted = dice.chance(0.5) || (own.length > 1 && !own.every(isStored));
  journal.say(`comment ${comment.id} is ${isDeleted ? "deleted" : "edited"}`);
  if (isDeleted) linear.deleteComment(comment);
  else {
    standing.noteEdit(comment);
    // Whom it opens with stays the same.
    linear.editComment(
      comment,
      `${/^@\S+ /.exec(comment.body)?.[0] ?? ""}Correction ${journal.lines.length}.`,
    );
  }
  if (comment.subject.issue) workspace.noteChange(comment.subject.issue);
}

/** Someone ends an issue, or the agent itself closes it. A deleted one often comes back. */
export function endIssue(world: World, { source, issue } = pickTarget(world)): void {
  const { dice, workspace, journal, scheduler } = world;
  const { linear } = workspace;
  const to = workspace.users[source];
  const endings = {
    deleted: () => linear.deleteIssue(issue),
    archived: () => linear.archiveIssue(issue),
    closed: () => linear.closeIssue({ issue, notify: false }),
    unassigned: () => linear.unassign({ issue, to, notify: false }),
    "closed by the agent": () => linear.closeIssue({ issue, actor: to, notify: false }),
  };
  const how = dice.pick(Object.keys(endings) as (keyof typeof endings)[]);
  endings[how]();
  journal.say(`${issue.identifier} is ${how}, and nobody is notified`);
  if (how === "closed by the agent") journal.count(how);
  workspace.noteChange(issue);
  if (!issue.archivedAt || dice.chance(0.4)) return;
  scheduler.after(dice.pick([5, 30, 600]) * SECOND, () => {
    linear.restoreIssue(issue);
    journal.say(`${issue.identifier} is restored`);
    workspace.noteChange(issue);
  });
}

export function assign({ dice, plan, workspace }: World): Target {
  const { linear } = workspace;
  const source = dice.pick(plan.sources);
  const issue = dice.chance(0.4) ? dice.pick(workspace.issues) : linear.addIssue();
  const notification = linear.assign({ to: workspace.users[source], issue });
  workspace.add({ notification, source, key: keyOf(notification), wanted: true });
  return { source, issue };
}

/** An issue with a blocker is assigned, or all blockers are closed. */
export function block(world: World): void {
  const { dice, workspace, standing, journal } = world;
  const { linear } = workspace;
  if (dice.chance(0.3)) {
    unblockAll(world);
    return;
  }
  const { issue } = assign(world);
  linear.addBlocker(issue, linear.addIssue());
  standing.noteBlockers(issue);
  journal.say(`${issue.identifier} is blocked`);
}

export function unblockAll({ workspace, standing, journal }: World): void {
  const { linear } = workspace;
  for (const issue of workspace.notifiedIssues().filter(({ blockedBy }) => blockedBy.length > 0)) {
    for (const blocker of issue.blockedBy) linear.closeIssue({ issue: blocker, notify: false });
    standing.noteBlockers(issue);
    journal.say(`${issue.identifier} is not blocked`);
  }
}
