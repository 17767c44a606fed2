import { HOUR, MINUTE, SECOND } from "@linear-inbox/core";
import type { Machine } from "./machine.js";
import type { World } from "./world.js";

// What befalls processes, machines, clocks and the database between commits.

export function jumpClock({ dice, clock, workspace, journal, testimony, lanes }: World): void {
  const ms = dice.pick([20 * SECOND, MINUTE, 10 * MINUTE, 2 * HOUR]) * dice.pick([1, -1]);
  const way = ms > 0 ? "ahead" : "back";
  if (dice.chance(0.7)) {
    clock.offsetMs += ms;
    testimony.forgetWakeCounts();
    lanes.noteBreak();
    journal.count(`clock ${way}`, `${ms / SECOND}s`);
  } else {
    workspace.jumpClock(ms);
    journal.count(`clock of Linear ${way}`, `${ms / SECOND}s`);
  }
}

export function strike({ dice, processes }: World): void {
  const living = processes.filter(({ dead, steady }) => !dead && !steady);
  const working = living.filter((process) => process.working > 0);
  const targets = working.length > 0 ? working : living;
  if (targets.length > 0) dice.pick(targets)[dice.pick(["crash", "freeze"] as const)]();
}

/** Picks one machine or all for a fault of `ms`. */
function afflict({ dice, machines, lanes }: World, ms: number): readonly Machine[] {
  const some = dice.chance(0.5) ? machines : [dice.pick(machines)];
  if (some.length === machines.length) lanes.noteBreak(ms);
  return some;
}

/** The clock goes on, and the timers do not. */
export async function sleepMachine(world: World): Promise<void> {
  const { dice, scheduler, journal, processes } = world;
  const ms = dice.pick([20 * SECOND, MINUTE, 10 * MINUTE, 9 * HOUR]);
  for (const machine of afflict(world, ms)) {
    const living = processes.filter((process) => process.machine === machine && !process.dead);
    journal.count("sleep", `${machine.name} for ${ms / SECOND}s`);
    if (living.some(({ working }) => working > 0)) journal.count("sleep in a receiver");
    machine.sleep(ms);
    scheduler.postpone(living, ms);
  }
  await scheduler.pass(ms);
}

export async function cutOffDatabase(world: World): Promise<void> {
  const { dice, scheduler, journal } = world;
  const ms = dice.pick([20 * SECOND, 20 * SECOND, 50 * SECOND, 2 * MINUTE]);
  for (const machine of afflict(world, ms)) {
    journal.count("database outage", `${machine.name} for ${ms / SECOND}s`);
    machine.cutOffUntil = scheduler.elapsed + ms;
  }
  await scheduler.pass(ms);
}
