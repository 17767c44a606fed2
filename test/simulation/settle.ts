import { HOUR } from "@linear-inbox/core";
import type { Inbox } from "@linear-inbox/host";
import { unansweredWakes } from "./answers.js";
import {
  checkConsumedOrListed,
  checkStoredOrNoticed,
  missingRows,
  owedTo,
  unmarkedRows,
} from "./invariants.js";
import { launch, type Running } from "./launch.js";
import { unblockAll } from "./standing-steps.js";
import { resolveUncertain, sync, visit } from "./steps.js";
import { OVERLAP_MS } from "./workspace.js";
import type { World } from "./world.js";

/** Longer than any backoff, and than the loop guard's hour. */
const ROUND_MS = 3 * HOUR;
/** A row that Linear will not serve takes three runs, and a holder that died on another machine four. */
const MAX_IDLE_ROUNDS = 5;

async function alone(world: World, job: string, work: (running: Running) => Promise<void>): Promise<void> {
  launch(world, job, work, { steady: true });
  await world.scheduler.runOut();
}

/** Everything that is still to be done, by the consumers' word and by the inbox's. */
async function looseEnds(world: World, inbox: Inbox): Promise<string[]> {
  const { sources, consumers } = await inbox.status();
  return [
    ...world.plan.consumers.flatMap((one) =>
      owedTo(world, one).map(({ record }) => `${one.name} lacks ${record.seq}`),
    ),
    ...(await unansweredWakes(world, inbox)).map((id) => `${id} has no answer in Linear`),
    ...unmarkedRows(world).map(({ notification }) => `${notification.id} is not marked read`),
    ...sources.flatMap(({ name, failures }) => (failures > 0 ? `${name} fails` : [])),
    ...consumers.flatMap(({ name, unread, uncertain, openWake, marksDue }) =>
      unread + uncertain + marksDue > 0 || openWake
        ? `${name} has ${JSON.stringify({ unread, uncertain, marksDue, open: Boolean(openWake) })}`
        : [],
    ),
  ];
}

/** Rounds of ordinary use, for as long as they get somewhere. */
async function workOff(world: World, first: { since?: string }): Promise<void> {
  const { scheduler, journal, plan } = world;
  let left: string[] = [];
  for (let idle = 0, options = first; idle < MAX_IDLE_ROUNDS && !journal.breach; options = {}) {
    await scheduler.pass(ROUND_MS);
    sync(world, options);
    await scheduler.runOut();
    for (const consumer of plan.consumers) visit(world, consumer);
    await scheduler.runOut();
    const before = left.join();
    await alone(world, "inspect", async (running) => {
      left = await looseEnds(world, running.inbox);
      await resolveUncertain(world, running);
    });
    if (left.length === 0) return;
    idle = left.join() === before ? idle + 1 : 0;
  }
  const isUnanswered = left.some((end) => end.includes("no answer"));
  journal.check(false, isUnanswered ? "every request is answered" : "settles", left.join("; "));
}

/** Stops the faults, and checks that nothing was lost and that all of it then gets done. */
export async function settle(world: World): Promise<void> {
  const { scheduler, journal, workspace, plan, processes } = world;
  journal.say("the faults stop");
  world.calm = true;
  workspace.planFaults([]);
  // A process may stay frozen for a day, and the notice of that gap would cover what was lost before it.
  await scheduler.pass(OVERLAP_MS);
  sync(world, { force: true, wake: false });
  await scheduler.runOut();
  await alone(world, "inspect", ({ inbox }) => checkConsumedOrListed(world, inbox));

  for (const consumer of plan.consumers) consumer.following = true;
  unblockAll(world);
  // By then every late row is visible, however far Linear's clock went back.
  const visibleAt = Math.max(0, ...workspace.linear.notifications.map((row) => row.visibleAt));
  await scheduler.pass(Math.max(0, visibleAt - workspace.linear.now()));
  await workOff(world, {});
  checkStoredOrNoticed(world);

  // What a notice says is missing, the import that it names must bring.
  if (missingRows(world).length > 0) {
    for (const notification of workspace.linear.notifications) workspace.linear.mendRow(notification);
    await workOff(world, { since: "90d" });
    const missing = missingRows(world).map(({ notification }) => notification.id);
    journal.check(missing.length === 0, "stored or noticed", `an import did not bring ${missing}`);
  }
  for (const consumer of plan.consumers) world.standing.countWithdrawn(consumer);
  const hung = processes.filter(({ dead }) => !dead).map(({ name }) => name);
  journal.check(hung.length === 0, "settles", `${hung} never ended`);
}
