import { InboxError, type WakeEntry } from "@linear-inbox/core";
import { hasConsumer, type Store, unknownConsumer } from "@linear-inbox/store";
import { loadHolders } from "../holders.js";
import { asSettledByHand, requireWake } from "./by-hand.js";
import { asOf, entryOf } from "./receipt.js";
import { deliveriesIn, saveWakes } from "./save.js";
import { findWakes, type Wake } from "./wake.js";

function withRetry(wake: Wake): Wake {
  return { ...wake, maxAttempts: Math.max(wake.maxAttempts, wake.attempt + 1) };
}

/** Allows an uncertain wake one more attempt. */
export function retryWake(store: Store, id: string): Promise<WakeEntry> {
  return store.write(async (tx) => {
    const before = await requireWake(tx, id);
    const wake = await asSettledByHand(tx, before);
    if (wake.state !== "uncertain") {
      throw new InboxError("usage", `wake ${wake.id} is ${wake.state}`, {
        fix: "Only an uncertain wake can be retried.",
      });
    }
    if ((await deliveriesIn(tx, [wake])).length === 0) {
      throw new InboxError("usage", `the records of wake ${wake.id} were purged`, {
        fix: "Acknowledge it instead.",
      });
    }
    const after = withRetry(wake);
    await saveWakes(tx, [{ before, after }]);
    return entryOf(after);
  });
}

/** The same for every uncertain wake that still has its records, oldest first. It also ends a pause. */
export function retryAllWakes(store: Store, consumer?: string): Promise<WakeEntry[]> {
  return store.write(async (tx) => {
    const { db } = tx;
    if (consumer !== undefined && !(await hasConsumer(tx, consumer))) throw unknownConsumer(consumer);
    const rows = await db
      .selectFrom("deliveries")
      .select("wake")
      .distinct()
      .where(
        "consumer",
        "in",
        db
          .selectFrom("consumers")
          .select("name")
          .where((eb) => eb.and({ name: consumer })),
      )
      .where("state", "=", "in-wake")
      .execute();
    const holders = await loadHolders(tx);
    const wakes = (
      await findWakes(
        tx,
        rows.flatMap(({ wake }) => wake ?? []),
      )
    ).sort((a, b) => a.n - b.n);
    const changes = wakes.flatMap((before) => {
      const wake = asOf(before, holders, tx.now);
      return wake.state === "uncertain" ? { before, after: withRetry(wake) } : [];
    });
    await saveWakes(tx, changes);
    await db
      .updateTable("consumers")
      .set({ quick_failures: 0, pause: null })
      .where((eb) => eb.and({ name: consumer }))
      .execute();
    tx.changed = true;
    return changes.map(({ after }) => entryOf(after));
  });
}
