import { unknownConsumer } from "../consumers/register.js";
import type { Tx } from "../store.js";

/** What the database knows of a consumer's receiver. Times are epoch milliseconds. */
interface ReceiverState {
  seenAt: number;
  attachedUntil: number | null;
  unavailableSince: number | null;
  /** `unavailable` receipts in a row. */
  refusals: number;
  retryAt: number | null;
}

export async function receiverState(tx: Tx, consumer: string): Promise<ReceiverState> {
  const row = await tx.db
    .selectFrom("consumers")
    .select([
      "seen_at as seenAt",
      "attached_until as attachedUntil",
      "unavailable_since as unavailableSince",
      "refusals",
      "retry_at as retryAt",
    ])
    .where("name", "=", consumer)
    .executeTakeFirst();
  if (!row) throw unknownConsumer(consumer);
  return row;
}

export async function updateReceiver(
  tx: Tx,
  consumer: string,
  change: Partial<ReceiverState & { consumedAt: number }>,
): Promise<void> {
  await tx.db
    .updateTable("consumers")
    .set({
      seen_at: change.seenAt,
      attached_until: change.attachedUntil,
      consumed_at: change.consumedAt,
      missed: change.consumedAt ? 0 : undefined,
      unavailable_since: change.unavailableSince,
      refusals: change.refusals,
      retry_at: change.retryAt,
    })
    .where("name", "=", consumer)
    .execute();
}
