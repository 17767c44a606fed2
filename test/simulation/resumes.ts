import type { Cut } from "@linear-inbox/core";
import type { WakePayload } from "@linear-inbox/host";
import type { Claim } from "./lanes.js";
import { type ConsumerPlan, laneOf } from "./plan.js";
import type { World } from "./world.js";

// When work may be cut short and taken up again.

/** As its receiver saw it. A process in trouble may be taken for dead. */
function cutOf({ cut, by }: Claim): Cut | undefined {
  return cut ?? (by.troubledUntil >= 0 ? "crash" : undefined);
}

/** How often a wake may reach its receiver unasked. `attempts` are those that have reached it so far. */
export function attemptsAllowed(
  { lanes }: World,
  consumer: ConsumerPlan,
  { id, attempt }: WakePayload,
  attempts: readonly number[],
): number {
  if (!consumer.resumes) return consumer.attempts;
  const earlier = lanes.claimsOf(consumer.name).filter((claim) => claim.id === id && claim.attempt < attempt);
  const cuts = earlier
    .filter((claim) => attempts.includes(claim.attempt))
    .flatMap((claim) => cutOf(claim) ?? []);
  const crashes = cuts.filter((cut) => cut === "crash").length;
  return 1 + cuts.length - crashes + Math.min(crashes, consumer.attempts - 1);
}

export function checkResumed({ journal, testimony }: World, consumer: ConsumerPlan, wake: WakePayload): void {
  const { id, resumed, records } = wake;
  if (!resumed) return;
  journal.count(`resumed after ${resumed}`, id);
  journal.check(consumer.resumes, "never offered again by itself", `${id} is resumed without resume`);
  const earlier = testimony.wakes.get(id)?.records ?? records;
  if (records.some(({ key }) => !earlier.some((one) => one.key === key)))
    journal.count("resumed with newer records");
}

export function checkInterrupted({ journal, ledger }: World, consumer: ConsumerPlan, claim: Claim): void {
  const isAsked = [...ledger.entries.values()].some(
    ({ record }) =>
      record.isRequest && record.seq > Math.max(...claim.seqs) && laneOf(claim.per, record) === claim.lane,
  );
  journal.check(consumer.interrupts && isAsked, "only a request cuts in", `${claim.id} was interrupted`);
}
