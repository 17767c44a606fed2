import type { InboxRecord } from "@linear-inbox/core";
import { type Tx, textColumn } from "@linear-inbox/store";
import { queueWrites } from "../outbox/add.js";
import type { Subscriptions } from "../subscriptions/subscriptions.js";
import { REQUEST_EVENTS } from "./requests.js";
import { wants, writeAbout } from "./write.js";

export function queueSeen(
  tx: Tx,
  subscriptions: Subscriptions,
  arrivals: readonly { consumer: string; record: InboxRecord }[],
): Promise<void> {
  const seen = arrivals.filter(
    ({ consumer, record }) => wants(subscriptions, consumer, "seen") && REQUEST_EVENTS.includes(record.event),
  );
  return queueWrites(
    tx,
    seen.map(({ consumer, record }) => ({
      ...writeAbout(consumer, record),
      kind: "seen",
      key: `seen/${record.source}/${textColumn(record.key)}`,
    })),
  );
}
