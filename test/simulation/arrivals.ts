import { SECOND } from "@linear-inbox/core";
import type { Notification } from "@linear-inbox/simulator";
import type { Row } from "./workspace.js";
import type { World } from "./world.js";

export function keyOf({ id, type, comment, actor, reactionEmoji }: Notification): string {
  if (type === "issueCommentReaction") return `reaction:${comment?.id}:${actor?.id}:${reactionEmoji}`;
  return comment ? `comment:${comment.id}` : `notification:${id}`;
}

/** Something happens in Linear. */
export function arrive({ dice, plan, workspace }: World): void {
  const { linear } = workspace;
  const source = dice.pick(plan.sources);
  const to = workspace.users[source];
  const where = { to, issue: dice.pick(workspace.issues) };
  const add = (notification: Notification, more: Partial<Row> = {}): void =>
    workspace.add({ notification, source, key: keyOf(notification), wanted: true, ...more });
  const lateness = (): number => dice.between(1, 110 * SECOND);

  const kinds = {
    plain: () => add(dice.pick([linear.assign, linear.comment, linear.comment, linear.react])(where)),
    talk() {
      const { comments, viewer } = linear;
      const roots = comments.filter(({ parent, subject }) => !parent && subject.issue === where.issue);
      const parent = roots.length > 0 && dice.chance(0.8) ? dice.pick(roots.slice(-3)) : null;
      if (parent && dice.chance(0.4))
        add(linear.comment({ ...where, parent, actor: to ?? viewer }), { wanted: false });
      add(
        linear.comment({ ...where, parent, ...(dice.chance(0.25) && { body: "@robin what do you think?" }) }),
      );
    },
    ties() {
      for (let left = dice.between(2, 4); left > 0; left--) add(linear.comment(where), { trait: "tie" });
    },
    late: () => add(linear.comment({ ...where, visibleAfterMs: lateness() }), { trait: "late row" }),
    pair() {
      const half = dice.weighted({ neither: 1, mention: 3, comment: 2 });
      const pair = linear.mention({ ...where, [`${half}VisibleAfterMs`]: lateness() });
      add(pair.mention);
      add(pair.comment);
    },
    filtered() {
      const unwanted = dice.pick<() => Notification>([
        () => linear.comment({ ...where, actor: { bot: "GitHub" } }),
        () => linear.comment({ ...where, actor: to }),
        () => linear.assign({ ...where, actor: linear.addUser({ name: "Spam Sam" }) }),
        () => linear.assign({ to, issue: linear.addIssue({ team: linear.addTeam({ key: "OPS" }) }) }),
        () => linear.notify({ ...where, type: "issueStatusChanged" }),
      ]);
      add(unwanted(), { wanted: false });
    },
    poison() {
      const notification = linear.comment(where);
      linear.breakRow(notification);
      add(notification);
    },
    tidied() {
      const notification = linear.comment(where);
      add(notification);
      if (dice.chance(0.5)) linear.archive(notification);
      else linear.deleteComment(notification.comment);
      workspace.noteChange(where.issue);
    },
    // More than the first page holds, in a few milliseconds.
    burst() {
      for (let left = dice.between(21, 26); left > 0; left--) {
        const createdAt = linear.now() + dice.between(0, 2);
        add(linear.assign({ to, issue: linear.addIssue(), createdAt }), { trait: "burst row" });
      }
    },
  };
  kinds[
    dice.weighted({
      plain: 20,
      talk: 12,
      ties: 6,
      late: 10,
      pair: 16,
      filtered: 6,
      poison: 3,
      tidied: 3,
      burst: 1,
    })
  ]();
}

/** Several comments on one issue, and then one on each of some others. */
export function arriveInLanes({ dice, plan, workspace }: World): void {
  const { linear, issues, users } = workspace;
  const backlog = Array(dice.between(1, 3)).fill(dice.pick(issues));
  for (const issue of [...backlog, ...issues.filter(() => dice.chance(0.6))]) {
    const source = dice.pick(plan.sources);
    const notification = linear.comment({ to: users[source], issue });
    workspace.add({ notification, source, key: keyOf(notification), wanted: true });
  }
}
