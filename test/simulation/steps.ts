import { HOUR, MINUTE, messageOf, type RunResult, SECOND, sleep } from "@linear-inbox/core";
import type { SyncOptions } from "../../packages/host/src/api.js";
import { arrive, arriveInLanes, keyOf } from "./arrivals.js";
import { cutOffDatabase, jumpClock, sleepMachine, strike } from "./faults.js";
import { API_FAULTS } from "./happenings.js";
import { launch, type Running } from "./launch.js";
import type { Machine } from "./machine.js";
import { type ConsumerPlan, drawEvents } from "./plan.js";
import { read } from "./readers.js";
import { attachSession, finishWake } from "./receivers.js";
import { assign, block, changeComment, endIssue } from "./standing-steps.js";
import { changeIssue, moveIssue, oneOfSeveral, pickTarget, stopByHand, stopInLinear } from "./stop-steps.js";
import { expectStops } from "./watching.js";
import { SECOND_SOURCE } from "./workspace.js";
import type { World } from "./world.js";

export function sync(world: World, options: SyncOptions = {}): void {
  launch(world, options.since ? "import" : "sync", async ({ inbox, process }) => {
    const checkStops = expectStops(world);
    for (const run of (await inbox.sync(options)).runs) {
      noteRun(world, run, process.name);
      if (run.outcome === "ok" && !options.since) checkStops(run.source);
      if (options.force && run.outcome === "busy") world.journal.count("run overtaken");
    }
  });
}

function noteRun(
  { journal }: World,
  { source, outcome, stored, dropped, error }: RunResult,
  by: string,
): void {
  journal.count(`run ${outcome}`, `${source} in ${by} stored ${stored} ${error?.message ?? ""}`);
  if (dropped > 0) journal.count("filtered");
}

/** Polls are what a history spends its time on, so one that stays long only delivers. */
function startDaemon(world: World, staysLong = world.dice.chance(0.2), poll = !staysLong): void {
  const { dice, journal } = world;
  launch(world, "daemon", async ({ inbox, process, reload }) => {
    inbox.start({ poll, onRun: (run) => noteRun(world, run, process.name) });
    process.reload = () => void reload().catch((error) => journal.say(`no reload: ${messageOf(error)}`));
    await sleep(process.clock, (staysLong ? dice.between(30, 100) : dice.between(3, 12)) * SECOND);
    process.reload = undefined;
    journal.count("shutdown", process.name);
  });
}

function reload({ dice, plan, journal, processes }: World): void {
  const consumer = dice.pick(plan.consumers.slice(1));
  const change = dice.weighted({
    source: 4,
    following: 4,
    match: 2,
    marks: 1,
    routes: plan.routed ? 6 : 2,
    per: 2,
  });
  if (change === "match") {
    consumer.events = drawEvents(dice);
    journal.count("reload with another match", `${consumer.name} wants ${consumer.events.join() || "all"}`);
  } else if (change === "marks") {
    consumer.markRead = !consumer.markRead;
    journal.count("reload with mark_read changed", `${consumer.name} to ${consumer.markRead}`);
  } else if (change === "per" && consumer.kind !== "reader") {
    consumer.per = dice.pick(
      (["consumer", "issue", "source"] as const).filter((per) => per !== consumer.per),
    );
    journal.count("reload with another per", `${consumer.name} to ${consumer.per}`);
  } else if (change === "routes" && plan.routed) {
    plan.leadsBilling = !plan.leadsBilling;
    journal.count("reload with other routes", `the lead ${plan.leadsBilling ? "has" : "loses"} its project`);
  } else if (change === "source" && plan.sources.length === 1) {
    plan.sources.push(SECOND_SOURCE);
    journal.count("reload with a new source", SECOND_SOURCE);
  } else if (consumer.kind !== "reader") {
    consumer.following = !consumer.following;
    journal.count(`reload with following ${consumer.following ? "on" : "off"}`, consumer.name);
  }
  for (const process of processes) process.clock.setTimer(() => process.reload?.(), 0);
}

export function visit(world: World, consumer: ConsumerPlan): void {
  if (consumer.kind === "reader") read(world, consumer);
  if (consumer.kind === "session") attachSession(world, consumer);
}

/** As someone who asks the agent: acknowledges what it took, or has the wake sent again. */
export async function resolveUncertain(world: World, running: Running): Promise<void> {
  const { dice, testimony, journal, lanes } = world;
  const { inbox, process } = running;
  for (const { id } of await inbox.wakes({ state: "uncertain", limit: 1000 })) {
    if (testimony.wakes.has(id) && dice.chance(0.5)) await finishWake(world, running, id);
    else {
      testimony.retries.set(id, (testimony.retries.get(id) ?? 0) + 1);
      journal.say(`a retry of ${id} is asked for`);
      await lanes.settleByHand(process, id, () =>
        inbox.retryWake(id).catch((error: unknown) => {
          if (!messageOf(error).includes("purged")) throw error;
          return inbox.ackWake(id);
        }),
      );
    }
  }
}

/** As someone who has run out of patience: acknowledges the wakes that are open, whoever is at work on them. */
function acknowledgeOpen(world: World, machine?: Machine): void {
  async function work(running: Running): Promise<void> {
    for (const { id } of await running.inbox.wakes({ state: "offered" }))
      await finishWake(world, running, id);
  }
  launch(world, "ack", work, { machine });
}

/** Does what the last notice of the loop guard says. */
function release(world: World): void {
  const { ledger, journal } = world;
  const notice = [...ledger.entries.values()].findLast(({ record }) => record.data.notice === "loop");
  const identifier = notice?.record.scope?.issue?.identifier;
  if (!identifier) return;
  launch(world, "release", async ({ inbox }) => {
    if ((await inbox.releaseIssue(identifier)).released > 0) journal.count("released", identifier);
  });
}

function failRequests({ dice, workspace }: World): void {
  const spared = Array(dice.pick([0, 0, 1, 2])).fill(undefined);
  workspace.planFaults([...spared, ...Array(dice.pick([1, 1, 4, 8])).fill(dice.pick(API_FAULTS))]);
}

async function longOutage(world: World): Promise<void> {
  const { dice, scheduler, journal, workspace } = world;
  journal.count("long outage", "begins");
  for (let left = 2; left > 0; left--) {
    arrive(world);
    workspace.planFaults(Array(40).fill(dice.pick(["outage", "drop"] as const)));
    await scheduler.pass(dice.between(4, 24) * HOUR);
  }
  workspace.planFaults([]);
}

/** Most wakes come from this: a notification, and a poll right after it. */
function converse(world: World): void {
  arrive(world);
  sync(world, { force: true });
}

/** A holder freezes, and once it is silent someone settles its wake. */
async function giveUpOnHolder(world: World): Promise<void> {
  const { processes, scheduler, machines } = world;
  processes.findLast(({ working, dead }) => working > 0 && !dead)?.freeze();
  await scheduler.pass(16 * SECOND);
  for (const machine of machines) acknowledgeOpen(world, machine);
  converse(world);
}

/** A fault falls while one daemon's handler is at work, with a rival beside it and more work waiting. */
async function contest(world: World): Promise<void> {
  const { dice, scheduler } = world;
  world.slow = true;
  startDaemon(world, true);
  arrive(world);
  sync(world, { force: true, wake: false });
  await scheduler.pass(dice.between(2, 8) * SECOND);
  world.slow = false;
  startDaemon(world, true);
  converse(world);
  for (let left = dice.between(1, 2); left > 0; left--) {
    await scheduler.pass(dice.between(0, 6 * SECOND));
    await dice.pick([jumpClock, sleepMachine, cutOffDatabase, strike, giveUpOnHolder, stop])(world);
  }
}

function stop(world: World): void {
  const { dice, plan } = world;
  if (dice.chance(0.2)) {
    stopByHand(world);
    return;
  }
  const canLeave = plan.consumers.some(({ hasOneTeam, stopOn }) => hasOneTeam && stopOn.length > 0);
  const end = canLeave && dice.chance(0.4) ? moveIssue : dice.pick([stopInLinear, endIssue]);
  end(world);
  // Without wakes of its own, it returns while the work that it must stop would still go on.
  sync(world, { force: true, wake: end !== endIssue });
}

/** Something changes while a stored record waits for its wake. */
async function thinkAgain(world: World): Promise<void> {
  const { dice, scheduler } = world;
  const target = dice.chance(0.35) ? assign(world) : undefined;
  if (!target) dice.pick([arriveInLanes, arriveInLanes, block])(world);
  sync(world, { force: true, wake: false });
  await scheduler.pass(dice.between(1, 4) * SECOND);
  if (target) endIssue(world, target);
  else dice.pick([changeComment, changeComment, endIssue])(world);
  sync(world);
}

/** A slow receiver meets the end of its daemon, or a new request. */
async function cutShort(world: World): Promise<void> {
  const { dice, scheduler, workspace, plan } = world;
  if (!plan.consumers.some(({ resumes }) => resumes) && dice.chance(0.8)) return;
  world.slow = true;
  startDaemon(world, false, false);
  arriveInLanes(world);
  sync(world, { force: true, wake: false });
  await scheduler.pass(dice.between(2, 6) * SECOND);
  world.slow = false;
  if (dice.chance(0.3)) strike(world);
  const { source, issue } = pickTarget(world);
  const { linear, users } = workspace;
  const where = { to: users[source], issue };
  for (const notification of dice.chance(0.7) ? Object.values(linear.mention(where)) : [linear.react(where)])
    workspace.add({ notification, source, key: keyOf(notification), wanted: true });
  if (dice.chance(0.3)) changeComment(world);
  sync(world, { force: true });
}

/** Work comes for several lanes, and may be stopped while receivers are at it. */
async function crowd(world: World): Promise<void> {
  const { dice, scheduler, plan } = world;
  world.slow = dice.chance(0.6);
  arriveInLanes(world);
  sync(world, { force: true, wake: world.slow });
  await scheduler.pass(dice.between(1, 4) * SECOND);
  if (!world.slow) sync(world);
  for (const consumer of plan.consumers) if (consumer.kind === "session") visit(world, consumer);
  await scheduler.pass(dice.between(0, 2 * SECOND));
  world.slow = false;
  // Only a daemon passes on a stop to work that goes on elsewhere.
  if (dice.chance(0.3)) startDaemon(world, false, false);
  if (dice.chance(0.8)) stop(world);
}

const STEPS = {
  arrive: [16, arrive],
  converse: [8, converse],
  crowd: [4, crowd],
  stop: [5, stop],
  changeIssue: [3, changeIssue],
  changeComment: [2, changeComment],
  block: [2, block],
  thinkAgain: [3, thinkAgain],
  cutShort: [4, cutShort],
  sync: [10, (world) => sync(world, { force: world.dice.chance(0.4) })],
  rivals: [3, (world) => [true, false].map((force) => sync(world, { force }))],
  import: [1, (world) => sync(world, { force: true, since: "3d" })],
  daemon: [2, startDaemon],
  visit: [14, (world) => visit(world, world.dice.pick(world.plan.consumers))],
  resolve: [3, (world) => launch(world, "resolve", (running) => resolveUncertain(world, running))],
  release: [5, release],
  purge: [1, (world) => launch(world, "purge", ({ inbox }) => inbox.purge())],
  reload: [7, reload],
  failRequests: [8, failRequests],
  longOutage: [1, longOutage],
  jumpClock: [3, jumpClock],
  strike: [6, strike],
  sleep: [2, sleepMachine],
  outage: [2, cutOffDatabase],
  contest: [2, contest],
  acknowledgeOpen: [1, acknowledgeOpen],
} satisfies Record<string, [weight: number, step: (world: World) => unknown]>;

/** Takes random steps, with random pauses, without waiting for the processes that they start. */
export async function takeSteps(world: World): Promise<void> {
  const { dice, scheduler, journal } = world;
  // Each history leaves some kinds out and leans on others, which reaches corners that an even mix does not.
  const deck = Object.values(STEPS).flatMap(([weight, step]) =>
    Array<(world: World) => unknown>(weight * dice.pick(step === converse ? [1, 3] : [0, 1, 1, 3])).fill(
      step,
    ),
  );
  const pauses = dice.pick([
    [0, 20, 300, 2 * SECOND, 20 * SECOND],
    [0, 100, 2 * SECOND, 40 * SECOND, 2 * MINUTE, 15 * MINUTE],
  ]);
  for (let left = dice.between(15, 40); left > 0 && !journal.breach; left--) {
    await dice.pick(deck)(world);
    const target = oneOfSeveral(world);
    if (target && dice.chance(0.5)) {
      stopInLinear(world, target);
      sync(world, { force: true, wake: false });
    }
    await scheduler.pass(dice.between(0, dice.pick(pauses)));
  }
}
