import { type ConsumerFacts, describeWake, entriesOf, type WakeEntry } from "@linear-inbox/queue";
import type { Tx } from "@linear-inbox/store";
import { attemptSteps, wakeVerdict } from "./consumer-story.js";
import { MAX_RECORDS, recordsAt } from "./evidence.js";
import type { Verdict } from "./report.js";
import { type EventStory, recordStory } from "./stories.js";

/** `now` is what has since become of its records. */
function verdictOf(
  wake: WakeEntry,
  status: ConsumerFacts["status"] | undefined,
  now: readonly EventStory[],
): Verdict {
  const { id, consumer, state, error } = wake;
  const first = (now.find(({ writeFailed }) => writeFailed) ?? now[0])?.verdicts[0];
  if (state === "consumed") {
    const { reason = `consumed by ${consumer}`, fix } = first?.outcome === "consumed" ? first : {};
    return { outcome: "consumed", reason, fix };
  }
  if (state === "stopped")
    return { outcome: "stopped", reason: `stopped for ${consumer} in ${id}: ${error}` };
  if (state !== "unavailable") return wakeVerdict(wake, status);
  const refused = `${consumer} did not take ${id}${error ? ` (${error})` : ""}`;
  if (!first) return { outcome: "removed", reason: `${refused}, and its records have been removed` };
  return { ...first, reason: `${refused}, so its records went back. Now ${first.reason}` };
}

/** One wake: its records, each attempt, and what was written. The last story has the verdict. */
export async function wakeStories(
  tx: Tx,
  consumers: readonly ConsumerFacts[],
  id: string,
): Promise<{ source: string | undefined; stories: EventStory[]; cut: boolean } | undefined> {
  if ((await entriesOf(tx, [id])).length === 0) return undefined;
  const { wake, records, attempts } = await describeWake(tx, id);
  const own = consumers.filter(({ status }) => status.name === wake.consumer);
  const seqs = records.slice(-MAX_RECORDS).map(({ seq }) => seq);
  const ofRecords: EventStory[] = [];
  for (const record of await recordsAt(tx, seqs)) ofRecords.push(await recordStory(tx, own, record));

  const arrivals = ofRecords.map(({ at, steps }) => ({
    at,
    steps: steps.filter(({ consumer }) => !consumer),
    verdicts: [],
  }));
  const sequels = ofRecords.flatMap(({ steps }) => steps.filter((step) => step.consumer && step.wake !== id));
  const ofWake: EventStory = {
    at: wake.offeredAt,
    steps: [...attempts.flatMap((attempt) => attemptSteps(wake, attempt)), ...sequels],
    verdicts: [{ wake: id, seq: seqs.at(-1), ...verdictOf(wake, own[0]?.status, ofRecords) }],
  };
  return { source: records[0]?.source, stories: [...arrivals, ofWake], cut: records.length > seqs.length };
}
