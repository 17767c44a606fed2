import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { messageOf, systemClock } from "@linear-inbox/core";
import { openStore } from "@linear-inbox/store";
import { arrive } from "./arrivals.js";
import { createDice } from "./dice.js";
import { watchReadMarks } from "./invariants.js";
import { type Breach, Journal } from "./journal.js";
import { Ledger } from "./ledger.js";
import { drawPlan } from "./plan.js";
import { Scheduler } from "./scheduler.js";
import { settle } from "./settle.js";
import { sync, takeSteps } from "./steps.js";
import { Testimony } from "./testimony.js";
import { Workspace } from "./workspace.js";
import type { World } from "./world.js";

export interface Outcome {
  seed: number;
  digest: string;
  counts: Journal["counts"];
  breach: Breach | undefined;
  lines: string[];
}

const START = Date.parse("2026-01-05T09:00:00Z");
/** Each commit waits for the disk, so memory is much faster. */
const SCRATCH = existsSync("/dev/shm") ? "/dev/shm" : tmpdir();

async function createWorld(seed: number, path: string): Promise<World> {
  const dice = createDice(seed);
  const scheduler = new Scheduler();
  const plan = drawPlan(dice);
  const trueTime = (): number => START + scheduler.elapsed;
  const machine = { offsetMs: 0, now: (): number => trueTime() + machine.offsetMs };
  const store = await openStore(path, { ...systemClock, now: machine.now });
  const world: World = {
    ...{ dice, scheduler, plan, machine, store, processes: [], calm: true },
    journal: new Journal(scheduler),
    workspace: new Workspace(() => world, plan, seed, trueTime),
    ledger: new Ledger(() => world, path),
    testimony: new Testimony(() => world),
  };
  return world;
}

async function live(world: World): Promise<void> {
  const { dice, scheduler, journal, plan } = world;
  journal.say(`plan: ${JSON.stringify(plan)}`);
  watchReadMarks(world);
  if (dice.chance(0.2)) arrive(world);
  // Now and then the baseline too is taken among the faults.
  if (dice.chance(0.9)) sync(world);
  await scheduler.runOut();
  world.calm = false;
  await takeSteps(world);
  if (!journal.breach) await settle(world);
}

/** Runs the history that a seed stands for. */
export async function runHistory(seed: number): Promise<Outcome> {
  const folder = mkdtempSync(join(SCRATCH, "linear-inbox-history-"));
  try {
    const world = await createWorld(seed, join(folder, "inbox.db"));
    const { journal, ledger, store } = world;
    await live(world).catch((error: unknown) => journal.check(false, "settles", messageOf(error)));
    ledger.close();
    await store.close();
    const { counts, breach, lines } = journal;
    return { seed, digest: journal.digest(), counts, breach, lines };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
