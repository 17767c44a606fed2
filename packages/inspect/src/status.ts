import { type Fault, toFault } from "@linear-inbox/core";
import type { ConsumerStatus } from "@linear-inbox/queue";
import { describeConsumers } from "./consumer-findings.js";
import type { Inspected } from "./inspected.js";
import { describeSources, type ExpectRun, type SourceStatus } from "./source-status.js";

export interface Status {
  /** Its path, or its URL without the password. */
  database: string;
  /** What is wrong with the database, though it can be read. */
  problem?: Fault;
  /** Set while the database takes no writes. */
  readOnly?: true;
  /** The newest `seq` that was given to a record. */
  lastSeq: number;
  sources: SourceStatus[];
  consumers: ConsumerStatus[];
}

export async function status(inbox: Inspected, expectRun?: ExpectRun): Promise<Status> {
  const { store } = inbox;
  const { problem, readOnly } = await store.condition();
  return store.read(async (tx) => ({
    database: store.label,
    ...(problem && { problem: toFault(problem, "storage") }),
    ...(readOnly && { readOnly }),
    lastSeq: tx.lastSeq,
    sources: (await describeSources(tx, inbox, expectRun)).map(({ status }) => status),
    consumers: await describeConsumers(tx, inbox),
  }));
}
