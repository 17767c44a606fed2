import { SECOND } from "@linear-inbox/core";
import type { Issue } from "@linear-inbox/simulator";
import { keyOf } from "./arrivals.js";
import { launch } from "./launch.js";
import type { HandStop } from "./stops.js";
import type { World } from "./world.js";

// What people do to issues, and to the work on them.

export interface Target {
  source: string;
  issue: Issue;
}

/** Mostly the issue of a wake at work, or else of a recent one that is not finished, since a stop of anything else does little. */
export function pickTarget({ dice, plan, testimony, workspace, lanes }: World): Target {
  const unfinished = [...testimony.wakes.values()].filter(({ finished, stopped }) => !finished && !stopped);
  const atWork = unfinished.filter(({ id }) => lanes.workOn(id).length > 0);
  const open = atWork.length > 0 && dice.chance(0.8) ? atWork : unfinished;
  const record =
    open.length > 0 && dice.chance(0.8) ? dice.pick(dice.pick(open.slice(-3)).records) : undefined;
  const issue = record && workspace.rowOf(record)?.notification.issue;
  return issue
    ? { source: record.source, issue }
    : { source: dice.pick(plan.sources), issue: dice.pick(workspace.issues) };
}

/** One issue of a wake that is at work on several. Such wakes are rare, and a stop must spare their other issues. */
export function oneOfSeveral({ testimony, lanes, workspace }: World): Target | undefined {
  const [record] =
    [...testimony.wakes.values()].find(
      ({ id, records, stopped }) =>
        !stopped &&
        lanes.workOn(id).length > 0 &&
        new Set(records.map(({ scope }) => scope?.issue?.id)).size > 1,
    )?.records ?? [];
  const issue = record && workspace.rowOf(record)?.notification.issue;
  return issue && { source: record.source, issue };
}

export function stopInLinear(world: World, { source, issue } = pickTarget(world)): void {
  const { dice, workspace } = world;
  const { linear } = workspace;
  const visibleAfterMs = dice.chance(0.3) ? dice.between(1, dice.pick([5, 110]) * SECOND) : 0;
  const where = { to: workspace.users[source], issue, visibleAfterMs };
  const bot = { bot: "GitHub" };
  const actor = dice.chance(0.2) ? bot : undefined;
  const kind = dice.pick(["unassigned", "closed", "comment"] as const);
  if (kind !== "comment") {
    const notification = (kind === "closed" ? linear.closeIssue : linear.unassign)({ ...where, actor });
    workspace.add({ notification, source, key: keyOf(notification), wanted: false });
    return;
  }
  const rows =
    actor || dice.chance(0.6)
      ? [linear.comment({ ...where, actor, body: "Stop!" })]
      : Object.values(
          linear.mention({ ...where, body: `@${where.to?.displayName} stop`, commentVisibleAfterMs: 0 }),
        );
  for (const notification of rows) {
    const stop = { kind, hasHeld: !actor };
    workspace.add({ notification, source, key: keyOf(notification), wanted: !actor, stop });
  }
}

export function stopByHand(world: World): void {
  const { dice, plan, testimony, stops } = world;
  const woken = plan.consumers.filter(({ kind }) => kind !== "reader");
  if (woken.length === 0) return;
  const { name: consumer } = dice.pick(woken);
  const { issue } = pickTarget(world);
  const wake = [...testimony.wakes.values()].findLast((one) => one.consumer === consumer && !one.finished);
  const asked: HandStop = wake && dice.chance(0.5) ? { consumer, wake } : { consumer, issueId: issue.id };
  const target = "wake" in asked ? asked.wake.id : dice.pick([issue.id, issue.identifier]);
  launch(world, "stop", ({ inbox, process }) =>
    stops.stopByHand(process, asked, () => inbox.stopWake(target, { consumer })),
  );
}

export function moveIssue(world: World): void {
  const { workspace, journal } = world;
  const { issue } = pickTarget(world);
  const before = issue.identifier;
  workspace.linear.moveIssue(issue, workspace.otherTeam);
  journal.count("issue moved", `${before} is ${issue.identifier}`);
}

/** An issue is reopened, delegated, or moved to another team. */
export function changeIssue(world: World): void {
  const { dice, workspace } = world;
  const change = dice.pick(["reopenIssue", "delegate", "move"] as const);
  if (change === "move") {
    moveIssue(world);
    return;
  }
  const { source, issue } = pickTarget(world);
  const notification = workspace.linear[change]({ to: workspace.users[source], issue });
  workspace.add({ notification, source, key: keyOf(notification), wanted: change === "delegate" });
}
