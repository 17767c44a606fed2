import { InboxError, pasteable } from "@linear-inbox/core";
import type { Store } from "@linear-inbox/store";
import { hasConsumer } from "../consumers.js";
import type { SeenWake, WakeEntry } from "../reports/wake-entry.js";
import { unknownConsumer } from "../unknown-consumer.js";
import { asSettledByHand, requireAsSeen, requireWake } from "./by-hand.js";
import { afterAck, entryOf } from "./receipt.js";
import { saveWakes } from "./save.js";
import { attemptOf, finishAttempts, saveAttempts } from "./settle.js";

/** Settles a wake as consumed, however late. With `consumer`, only if the wake is that consumer's. */
export function ackWake(store: Store, id: string, consumer?: string, seen?: SeenWake): Promise<WakeEntry> {
  return store.write(async (tx) => {
    if (consumer !== undefined && !(await hasConsumer(tx, consumer))) throw unknownConsumer(consumer);
    await requireAsSeen(tx, id, seen);
    const before = await requireWake(tx, id);
    if (consumer !== undefined && consumer !== before.consumer) {
      throw new InboxError("usage", `wake ${before.id} is for ${before.consumer}, not ${consumer}`, {
        fix: "Give the id of a wake that this consumer took.",
      });
    }
    if (before.state === "unavailable") {
      throw new InboxError("usage", `wake ${before.id} was never taken`, {
        fix: `Its records are offered again in a new wake. ${pasteable(`linear-inbox read --ack --consumer ${before.consumer}`)} takes them instead.`,
      });
    }
    const wake = await asSettledByHand(tx, before);
    const after = afterAck(wake, tx.now);
    if (wake.state === "uncertain") {
      await saveAttempts(tx, [attemptOf(wake, tx.now)]);
      if (consumer !== undefined) await finishAttempts(tx, [after]);
    }
    await saveWakes(tx, [{ before, after }]);
    return entryOf(after);
  });
}
