import type { Needs } from "@linear-inbox/core";
import type { Tx } from "@linear-inbox/store";
import { subscriptionsOf } from "./subscriptions/subscriptions.js";
import { watchedIssues } from "./watching.js";

export async function sourceNeeds(tx: Tx, source: string): Promise<Needs> {
  const subscriptions = await subscriptionsOf(tx);
  const { byConsumer, routes } = subscriptions;
  const all = [...byConsumer.values()];
  const kinds = all.flatMap(({ wake }) => wake?.lanes.stopOn ?? []);
  return {
    stops: (["unassigned", "closed"] as const).filter((kind) => kinds.includes(kind)),
    asides: all.some(({ wake }) => wake?.onlyRequests || wake?.feedback.includes("reply")),
    watched: await watchedIssues(tx, subscriptions, source),
    labels:
      Boolean(routes?.labels.length) ||
      all.some(({ match, wake }) => match.labels?.length || wake?.needsLabels),
  };
}
