import type { PollContext } from "@linear-inbox/core";
import type { Tx } from "@linear-inbox/store";
import { subscriptionsOf } from "./subscriptions/subscriptions.js";

/** What a source must fetch beyond its records, since some consumer or route goes by it. */
export async function sourceNeeds(tx: Tx): Promise<Pick<PollContext, "stops" | "labels">> {
  const { byConsumer, routes } = await subscriptionsOf(tx);
  const all = [...byConsumer.values()];
  const kinds = all.flatMap(({ wake }) => wake?.lanes.stopOn ?? []);
  return {
    stops: (["unassigned", "closed"] as const).filter((kind) => kinds.includes(kind)),
    labels: Boolean(routes?.labels.length) || all.some(({ match }) => match.labels?.length),
  };
}
