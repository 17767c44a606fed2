import type { ConsumerStatus } from "@linear-inbox/queue";
import { consumerFacts } from "@linear-inbox/queue";
import type { Tx } from "@linear-inbox/store";
import { findingsOf } from "./consumer-findings.js";
import type { Setup } from "./inspected.js";
import { writeFindings } from "./write-findings.js";

/** `queuedLanes` is how many lanes of each queue to list. */
export async function describeConsumers(
  tx: Tx,
  { consumers }: Pick<Setup, "consumers">,
  queuedLanes?: number,
): Promise<ConsumerStatus[]> {
  return (await consumerFacts(tx, consumers, queuedLanes)).map((facts) => ({
    ...facts.status,
    findings: [...findingsOf(facts), ...writeFindings(facts.status.name, facts.unmended)],
  }));
}
