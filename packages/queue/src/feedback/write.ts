import type { Feedback, InboxRecord } from "@linear-inbox/core";
import { labelColumn } from "@linear-inbox/store";
import type { NewWrite } from "../outbox/add.js";
import type { Subscriptions } from "../subscriptions/subscriptions.js";

// What a source is told of the work. Each write is queued in the transaction that causes it.

export function wants(subscriptions: Subscriptions, consumer: string, entry: Feedback): boolean {
  return subscriptions.byConsumer.get(consumer)?.wake?.feedback.includes(entry) ?? false;
}

/** An issue's writes share a queue. `issueId` is in its column form. */
export function issueQueue(source: string, issueId: string): string {
  return `issue/${source}/${issueId}`;
}

export function writeAbout(
  consumer: string,
  { source, seq, scope }: InboxRecord,
): Omit<NewWrite, "key" | "kind"> {
  const queue = scope?.issue ? issueQueue(source, labelColumn(scope.issue.id)) : `record/${seq}`;
  return { consumer, source, seq, queue };
}
