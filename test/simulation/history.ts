import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { messageOf, systemClock } from "@linear-inbox/core";
import { arrive } from "./arrivals.js";
import { openNewDatabase } from "./database.js";
import { createDice } from "./dice.js";
import { watchReadMarks } from "./invariants.js";
import { type Breach, Journal } from "./journal.js";
import { Lanes } from "./lanes.js";
import { Ledger } from "./ledger.js";
import { Machine } from "./machine.js";
import { drawPlan } from "./plan.js";
import { Receipts } from "./receipts.js";
import { Requests } from "./requests.js";
import { Scheduler } from "./scheduler.js";
import { SettingsInForce } from "./settings.js";
import { settle } from "./settle.js";
import { Standing } from "./standing.js";
import { sync, takeSteps } from "./steps.js";
import { Stops } from "./stops.js";
import { Testimony } from "./testimony.js";
import { Turns } from "./turns.js";
import { Workspace } from "./workspace.js";
import type { World } from "./world.js";

export interface Outcome {
  seed: number;
  digest: string;
  counts: Journal["counts"];
  breach: Breach | undefined;
  lines: string[];
  /** The file that holds the lines of a history that failed. */
  log?: string;
}

const START = Date.parse("2026-01-05T09:00:00Z");
/** Each commit waits for the disk, so memory is much faster. */
const SCRATCH = existsSync("/dev/shm") ? "/dev/shm" : tmpdir();

async function createWorld(
  seed: number,
  path: string,
  scheduler: Scheduler,
  journal: Journal,
): Promise<World> {
  const dice = createDice(seed);
  const plan = drawPlan(dice);
  const trueTime = (): number => START + scheduler.elapsed;
  const clock = { offsetMs: 0, now: (): number => trueTime() + clock.offsetMs };
  const store = await openNewDatabase(path, { ...systemClock, now: clock.now });
  const world: World = {
    ...{ dice, scheduler, journal, plan, clock, store, processes: [], slow: false, calm: true },
    settings: new SettingsInForce(plan),
    machines: plan.machines.map((name) => new Machine(name, scheduler)),
    lockFiles: new Map(),
    lanes: new Lanes(() => world),
    turns: new Turns(() => world),
    stops: new Stops(() => world),
    receipts: new Receipts(() => world),
    requests: new Requests(() => world),
    standing: new Standing(() => world),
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
export async function runHistory(seed: number, onStart: (journal: Journal) => void): Promise<Outcome> {
  const scheduler = new Scheduler();
  const journal = new Journal(scheduler);
  onStart(journal);
  const folder = mkdtempSync(join(SCRATCH, "linear-inbox-history-"));
  try {
    const world = await createWorld(seed, join(folder, "inbox.db"), scheduler, journal);
    const { ledger, store } = world;
    await live(world).catch((error: unknown) => journal.check(false, "settles", messageOf(error)));
    ledger.close();
    await store.close();
    // A rejection is found unhandled only once the promise chains have run out.
    await nextTurn();
    journal.isClosed = true;
    const { counts, breach, lines } = journal;
    return { seed, digest: journal.digest(), counts, breach, lines };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
