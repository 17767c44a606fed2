import { CONTEXT_MS, type InboxRecord, SECOND } from "@linear-inbox/core";
import type { Tx } from "@linear-inbox/store";
import { type NewWrite, queueWrites } from "../outbox/add.js";
import { cancelStarts, deleteStoppedMoves, releaseStarts } from "../outbox/cancel.js";
import { subscriptionsOf } from "../subscriptions/subscriptions.js";
import type { Wake } from "../wakes/wake.js";
import { issueQueue, wants, writeAbout } from "./write.js";

/** A receiver that is unavailable says so within this time, and its issue is then not moved. */
const START_AFTER_MS = 3 * SECOND;

export async function queueStarts(
  tx: Tx,
  offers: readonly {
    claimant: { rules: { context: boolean } };
    wake: Pick<Wake, "id" | "consumer">;
    records: readonly InboxRecord[];
  }[],
): Promise<void> {
  const subscriptions = await subscriptionsOf(tx);
  const writes = offers.flatMap(({ claimant, wake: { id, consumer }, records }) =>
    records.flatMap((record): NewWrite | [] =>
      record.event === "assigned" && record.scope?.issue && wants(subscriptions, consumer, "start")
        ? {
            ...writeAbout(consumer, record),
            kind: "start",
            key: `start/${consumer}/${record.seq}`,
            wake: id,
            retry_at: tx.now + START_AFTER_MS + (claimant.rules.context ? CONTEXT_MS : 0),
          }
        : [],
    ),
  );
  await queueWrites(tx, writes);
}

/** For wakes whose state has just changed: the move goes at once if the receiver took the wake, and else not at all. */
export async function settleStarts(tx: Tx, wakes: readonly Wake[]): Promise<void> {
  const subscriptions = await subscriptionsOf(tx);
  const moving = wakes.filter(({ consumer }) => wants(subscriptions, consumer, "start"));
  const wasTaken = ({ state }: Wake): boolean => state !== "unavailable" && state !== "stopped";
  await cancelStarts(
    tx,
    moving.filter((wake) => !wasTaken(wake)),
  );
  await releaseStarts(tx, moving.filter(wasTaken));
}

/** A stop drops the moves that are still unsent from before it, also those of a wake that has ended. */
export async function dropStarts(
  tx: Tx,
  stop: { consumer: string; source: string; issue_id: string; created_at: number },
): Promise<void> {
  await deleteStoppedMoves(tx, [{ ...stop, queue: issueQueue(stop.source, stop.issue_id) }]);
}
