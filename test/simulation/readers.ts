import { type InboxRecord, SECOND, sleep } from "@linear-inbox/core";
import { launch, type Running } from "./launch.js";
import type { ConsumerPlan } from "./plan.js";
import type { World } from "./world.js";

type Manner = "only" | "then ack" | "with ack" | "in a loop";

async function readPage(world: World, { inbox, process }: Running, consumer: ConsumerPlan, manner: Manner) {
  const { dice, journal, testimony, plan, settings, calm } = world;
  const reader = await inbox.consumer(consumer.name);
  const source = !calm && dice.chance(0.2) ? plan.sources[0] : undefined;
  const limit = calm ? 1000 : dice.pick([1, 3, 50]);
  const before = testimony.beforeRead();
  const { records, ack } = await reader.read({ source, limit, ack: manner === "with ack" });
  if (records.length === 0) return;
  journal.count(
    `read ${manner}`,
    `${consumer.name} sees ${records.map(({ seq }) => seq)} in ${process.name}`,
  );
  testimony.shown(consumer, records, before);
  if (manner === "only") return;
  if (ack && !calm) await sleep(process.clock, dice.pick([0, 2, 90]) * SECOND);
  testimony.reached("done", consumer, records);
  if (ack) await reader.ack(ack.seq, { source });
  // An acknowledgement does not cover what new settings took away since the read.
  if (settings.hasSameShare(consumer.name, before.version))
    testimony.reached("acknowledged", consumer, records);
  journal.say(`${process.name} has acknowledged`);
}

async function readInLoop(world: World, { inbox, process }: Running, consumer: ConsumerPlan) {
  const { dice, journal, testimony } = world;
  const reader = await inbox.consumer(consumer.name);
  const ending = new AbortController();
  process.clock.setTimer(() => ending.abort(), dice.between(1, 5) * SECOND);
  const before = testimony.beforeRead();
  for await (const record of reader.records({ signal: ending.signal })) {
    const records: InboxRecord[] = [record];
    journal.count("read in a loop", `${consumer.name} sees ${record.seq} in ${process.name}`);
    testimony.shown(consumer, records, before);
    await sleep(process.clock, dice.between(0, 500));
    if (dice.chance(0.15)) break;
    testimony.reached("done", consumer, records);
  }
}

export function read(world: World, consumer: ConsumerPlan): void {
  const weights = { only: 2, "then ack": 4, "with ack": 1, "in a loop": 1 };
  const manner = world.calm ? "then ack" : world.dice.weighted<Manner>(weights);
  const work = (running: Running) =>
    manner === "in a loop"
      ? readInLoop(world, running, consumer)
      : readPage(world, running, consumer, manner);
  // Whoever acknowledges in the read itself has chosen to lose the page to a crash.
  launch(world, "read", work, { steady: manner === "with ack" });
}
