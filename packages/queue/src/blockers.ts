import { loadRecords, type Tx, updateEach } from "@linear-inbox/store";
import { wants, writeAbout } from "./feedback/write.js";
import { queueWrites } from "./outbox/add.js";
import { subscriptionsOf } from "./subscriptions/subscriptions.js";
import type { Wake } from "./wakes/wake.js";

const MAX_NAMED = 10;

export const setBlockers = updateEach(
  "lanes",
  { consumer: "text", lane: "text", blocked_by: "text" },
  {
    set: "blocked_by = @blocked_by",
    where: "consumer = @consumer and key = @lane and coalesce(blocked_by, '') != coalesce(@blocked_by, '')",
  },
);

/** Identifiers in a form that is only text in a comment and a terminal. */
export function blockerNames(blockers: readonly string[]): string[] {
  return blockers
    .slice(0, MAX_NAMED)
    .map((name) => name.replace(/[^\w-]/g, "").slice(0, 50) || "an issue of another team");
}

/** The lane waits until a poll finds its blockers closed. Its assignment is told so, once. */
export async function blockLane(
  tx: Tx,
  { consumer, lane, seqs }: Wake,
  blockers: readonly string[],
): Promise<void> {
  const names = blockerNames(blockers);
  await setBlockers(tx, [{ consumer, lane, blocked_by: JSON.stringify(names) }]);
  const subscriptions = await subscriptionsOf(tx);
  const record = (await loadRecords(tx, seqs))(seqs).findLast(({ event }) => event === "assigned");
  if (!record || !(wants(subscriptions, consumer, "reply") || wants(subscriptions, consumer, "failure")))
    return;
  const text = `This issue is blocked by ${names.join(", ")}, so the agent waits. Mention it to start anyway.`;
  await queueWrites(tx, [
    { ...writeAbout(consumer, record), kind: "failure", key: `blocked/${consumer}/${record.seq}`, text },
  ]);
}
