import type { InboxRecord } from "@linear-inbox/core";
import { laneKeyOf } from "../lane-key.js";

/** The events in which someone may be asking for something. */
export const REQUEST_EVENTS: readonly InboxRecord["event"][] = [
  "assigned",
  "mentioned",
  "commented",
  "replied",
];

export function isRequest({ event, aside }: InboxRecord): boolean {
  return REQUEST_EVENTS.includes(event) && !aside;
}

export function subjectOf(record: InboxRecord): string {
  return laneKeyOf("issue", record);
}

/** The first of these records in each thread. An issue's events outside any thread count as one. */
export function onePerThread(records: readonly InboxRecord[]): InboxRecord[] {
  const threads = new Map<string, InboxRecord>();
  for (const record of records) {
    const key = `${subjectOf(record)} ${record.thread ?? ""}`;
    if (!threads.has(key)) threads.set(key, record);
  }
  return [...threads.values()];
}
