import { HOUR, SECOND, sleep } from "@linear-inbox/core";
import type { Inbox, WakePayload } from "@linear-inbox/host";
import type { TEMPERS } from "./happenings.js";
import { launch } from "./launch.js";
import { type ConsumerPlan, LEAD } from "./plan.js";
import type { Process } from "./process.js";
import type { World } from "./world.js";

type Temper = (typeof TEMPERS)[number];

const describe = ({ id, consumer, attempt, records }: WakePayload, by: Process): string =>
  `${consumer} gets ${id} attempt ${attempt} with ${records.map(({ seq }) => seq)} from ${by.name}`;

/** Does the wake's work, if that is still to do, and says so by its id. */
export async function finishWake({ testimony, journal }: World, inbox: Inbox, id: string): Promise<void> {
  const taken = testimony.wakes.get(id);
  if (!taken) return;
  taken.finished = true;
  await inbox.ackWake(id);
  taken.acknowledged = true;
  journal.count("wake acknowledged", id);
}

/** A receiver whose temper changes from wake to wake. A lead is away more often, so that records fall back. */
export function handlerOf(world: World, process: Process, consumer: ConsumerPlan) {
  const { dice, journal, testimony, scheduler } = world;
  const unavailable = consumer.name === LEAD ? 16 : 3;
  const weights = { quick: 6, slow: 3, hanging: 1, throwing: 2, unavailable, "late ack": 2, "lost ack": 1 };

  return async (wake: WakePayload, { signal }: { signal: AbortSignal }): Promise<unknown> => {
    const temper = world.calm ? "quick" : dice.weighted<Temper>(weights);
    journal.count(`receiver ${temper}`, describe(wake, process));
    journal.check(consumer.following, "only to whom it is for", `${consumer.name} is not following`);
    if (process.job === "daemon") journal.count("wake by a daemon");
    testimony.offered(consumer, wake, process);
    if (temper === "unavailable") return { receipt: "unavailable" };

    const taken = testimony.took(consumer, wake, process);
    if (temper === "throwing") throw new Error("the receiver broke");
    if (temper === "late ack") {
      const acknowledge = (): void => launch(world, "ack", ({ inbox }) => finishWake(world, inbox, wake.id));
      scheduler.after(dice.pick([0, 5, 60, 600]) * SECOND, acknowledge);
    }
    if (temper === "late ack" || temper === "lost ack") return { receipt: "delivered" };
    if (temper !== "quick") {
      const call = { id: wake.id, by: process };
      testimony.atWork.set(consumer.name, call);
      process.working++;
      await sleep(process.clock, temper === "slow" ? dice.between(1, 45) * SECOND : HOUR, signal);
      process.working--;
      if (testimony.atWork.get(consumer.name) === call) testimony.atWork.delete(consumer.name);
      // It takes no notice of being told to stop, and may yet finish.
      if (temper === "hanging") await new Promise(() => {});
      if (signal.aborted) await sleep(process.clock, SECOND);
    }
    taken.finished = true;
    return undefined;
  };
}

/** An agent attaches, takes wakes while there are any, and may leave without acknowledging one. */
export function attachSession(world: World, consumer: ConsumerPlan): void {
  const { dice, journal, testimony } = world;
  launch(world, "session", async ({ inbox, process }) => {
    const agent = await inbox.consumer(consumer.name);
    for (;;) {
      const wake = await agent.waitForWake({ timeout: "2s" });
      if (!wake) return;
      journal.count("wake by a session", describe(wake, process));
      testimony.offered(consumer, wake, process);
      testimony.took(consumer, wake, process);
      if (!world.calm) await sleep(process.clock, dice.pick([0, 1, 8]) * SECOND);
      if (!world.calm && dice.chance(0.3)) return;
      await finishWake(world, inbox, wake.id);
    }
  });
}
