import { SECOND } from "@linear-inbox/core";
import { type Tx, updateEach } from "@linear-inbox/store";
import { type Answer, afterAnswer } from "./receipt.js";
import { saveWakes } from "./save.js";
import { findWakes, type Wake } from "./wake.js";

export const MAX_REFUSAL_WAIT_MS = 30 * SECOND;

const noteTaken = updateEach(
  "consumers",
  { name: "text", now: "int" },
  {
    set: "seen_at = @now, unavailable_since = null, refusals = 0, retry_at = null",
    where: "name = @name",
  },
);

const noteRefused = updateEach(
  "consumers",
  { name: "text", now: "int" },
  {
    set: `unavailable_since = coalesce(unavailable_since, @now), refusals = refusals + 1,
      retry_at = @now + case when refusals < 5 then ${SECOND} << cast(refusals as integer) else ${MAX_REFUSAL_WAIT_MS} end`,
    where: "name = @name",
  },
);

/**
 * Stores what receivers answered, at most one answer for each wake, and returns those wakes as they now
 * stand. An answer that is stored already changes nothing, so it can be sent again when a commit is in doubt.
 */
export async function settle(tx: Tx, answers: readonly Answer[]): Promise<Wake[]> {
  const wakes = new Map(
    (
      await findWakes(
        tx,
        answers.map(({ id }) => id),
      )
    ).map((wake) => [wake.id, wake]),
  );
  const changes = answers.flatMap((answer) => {
    const before = wakes.get(answer.id);
    return before ? { before, after: afterAnswer(before, answer, tx.now), answer } : [];
  });
  await saveWakes(tx, changes);

  const isAvailable = new Map<string, boolean>();
  for (const { before, after, answer } of changes)
    if (before !== after) isAvailable.set(after.consumer, answer.receipt.state !== "unavailable");
  const those = (wanted: boolean) =>
    [...isAvailable].flatMap(([name, available]) => (available === wanted ? { name, now: tx.now } : []));
  await noteTaken(tx, those(true));
  await noteRefused(tx, those(false));
  return changes.map(({ after }) => after);
}
