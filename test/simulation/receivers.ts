import { SECOND, type StopHandler, sleep } from "@linear-inbox/core";
import type { WakePayload } from "@linear-inbox/host";
import { answerTo } from "./answers.js";
import type { TEMPERS } from "./happenings.js";
import type { Work } from "./lanes.js";
import { launch, type Running } from "./launch.js";
import { type ConsumerPlan, LEAD } from "./plan.js";
import type { Process } from "./process.js";
import { checkInterrupted } from "./resumes.js";
import type { World } from "./world.js";

type Temper = (typeof TEMPERS)[number];

const describe = ({ id, consumer, attempt, records }: WakePayload, by: Process): string =>
  `${consumer} gets ${id} attempt ${attempt} with ${records.map(({ seq }) => seq)} from ${by.name}`;

/** Does the wake's work, if that is still to do, and says so by its id. */
export async function finishWake(
  { testimony, journal, lanes, ledger }: World,
  { inbox, process }: Running,
  id: string,
): Promise<void> {
  const taken = testimony.wakes.get(id);
  if (!taken) return;
  testimony.finish(taken, taken.records);
  lanes.endElsewhere(id);
  await lanes.settleByHand(process, id, () => inbox.ackWake(id));
  // An acknowledgement speaks for the whole wake, also for what a later attempt has gained.
  const seqs = lanes.claimsOf(taken.consumer).flatMap((claim) => (claim.id === id ? claim.seqs : []));
  testimony.finish(
    taken,
    seqs.flatMap((seq) => ledger.bySeq.get(seq)?.record ?? []),
  );
  taken.acknowledgedAt ??= ledger.commits;
  journal.count("wake acknowledged", id);
}

function checkIsStopped({ testimony, journal }: World, id: string): void {
  const isStopped = testimony.wakes.get(id)?.stopped ?? true;
  journal.check(isStopped, "nothing newer is withdrawn", `${id} was told to end, and no stop covers it`);
}

/** Ends work that goes on elsewhere. It takes a while, and may fail. */
export function onStopOf(world: World, process: Process): StopHandler {
  const { dice, journal, lanes } = world;
  return async ({ id }) => {
    journal.count("told by onStop", `${id} in ${process.name}`);
    checkIsStopped(world, id);
    for (const work of lanes.workOn(id)) work.isTold = () => true;
    await sleep(process.clock, dice.pick([0, 3]) * SECOND);
    if (!world.calm && dice.chance(0.2)) throw new Error("the agent cannot be reached");
    lanes.endElsewhere(id);
  };
}

/** A receiver whose temper changes from wake to wake. A lead is away more often, so that records fall back. */
export function handlerOf(world: World, process: Process, consumer: ConsumerPlan) {
  const { dice, journal, testimony, scheduler, lanes, receipts } = world;
  const unavailable = consumer.name === LEAD ? 16 : 3;
  const weights = { quick: 6, slow: 3, hanging: 1, throwing: 2, unavailable, "late ack": 2, "lost ack": 1 };

  async function handle(wake: WakePayload, signal: AbortSignal, work: Work): Promise<unknown> {
    const temper = world.calm
      ? "quick"
      : dice.weighted<Temper>({ ...weights, ...(world.slow && { slow: 40, hanging: 15, "lost ack": 20 }) });
    journal.count(`receiver ${temper}`, describe(wake, process));
    journal.check(consumer.following, "only to whom it is for", `${consumer.name} is not following`);
    if (process.job === "daemon") journal.count("wake by a daemon");
    testimony.offered(consumer, wake);
    if (temper === "unavailable") return { receipt: "unavailable" };

    const taken = testimony.took(consumer, wake, process);
    if (temper === "throwing") {
      // A failure during a shutdown may be that shutdown's doing.
      if (process.isClosing) work.claim.cut = "shutdown";
      throw new Error("the receiver broke");
    }
    if (temper === "late ack") {
      const acknowledge = (): void => launch(world, "ack", (running) => finishWake(world, running, wake.id));
      scheduler.after(dice.pick([0, 5, 60, 600]) * SECOND, acknowledge);
    }
    if (temper === "late ack" || temper === "lost ack") {
      lanes.handOver(work);
      return { receipt: "delivered" };
    }
    // It may take no notice of being told to stop, or a second to do so.
    if (temper === "hanging") await new Promise(() => {});
    if (temper === "slow") {
      await sleep(process.clock, dice.between(1, 45) * SECOND, dice.chance(0.5) ? signal : undefined);
      if (signal.aborted) await sleep(process.clock, SECOND);
    }
    testimony.finish(taken, wake.records);
    if (!signal.aborted) {
      receipts.give(wake, process);
      work.claim.doneAt = scheduler.elapsed;
    }
    journal.say(`${wake.id} is finished in ${process.name}`);
    return { reply: answerTo(wake.id) };
  }

  return (wake: WakePayload, { signal }: { signal: AbortSignal }): Promise<unknown> => {
    const work = lanes.begin(wake, process, () => signal.aborted);
    signal.addEventListener("abort", () => {
      const reason = String(signal.reason);
      if (reason.includes("shutdown")) work.claim.cut = "shutdown";
      if (reason.includes("interrupted")) {
        work.claim.cut = "interrupted";
        checkInterrupted(world, consumer, work.claim);
      }
      if (!reason.includes("was stopped")) return;
      journal.count("told by its signal", wake.id);
      checkIsStopped(world, wake.id);
    });
    return handle(wake, signal, work).finally(() => work.isElsewhere || lanes.end(work));
  };
}

/** An agent attaches, takes wakes while there are any, and may leave without acknowledging one. */
export function attachSession(world: World, consumer: ConsumerPlan): void {
  const { dice, journal, testimony, lanes, scheduler } = world;
  launch(world, "session", async (running) => {
    const { inbox, process } = running;
    const asLoaded = process.plan.consumers.find(({ name }) => name === consumer.name) ?? consumer;
    const agent = await inbox.consumer(consumer.name);
    for (;;) {
      const told = new AbortController();
      let working: Promise<unknown> | undefined;
      const onStop: StopHandler = async ({ id }) => {
        journal.count("told in a session", id);
        checkIsStopped(world, id);
        told.abort();
        await working;
      };
      const wake = await agent.waitForWake({ timeout: "2s", onStop: consumer.onStop ? onStop : undefined });
      if (!wake) return;
      journal.count("wake by a session", describe(wake, process));
      testimony.offered(asLoaded, wake);
      testimony.took(consumer, wake, process);
      const work = lanes.begin(wake, process, () => told.signal.aborted);
      const seconds = world.calm ? 0 : dice.pick(world.slow ? [8, 30] : [0, 1, 8, 30]);
      working = sleep(process.clock, seconds * SECOND, told.signal).then(() => lanes.end(work));
      await working;
      if (!world.calm && dice.chance(0.3)) return;
      await finishWake(world, running, wake.id);
      if (!told.signal.aborted) work.claim.doneAt = scheduler.elapsed;
    }
  });
}
