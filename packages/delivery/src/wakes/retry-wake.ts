import { InboxError, type WakeEntry } from "@linear-inbox/core";
import type { Store } from "@linear-inbox/store";
import { asSettledByHand, requireWake } from "./by-hand.js";
import { entryOf } from "./receipt.js";
import { deliveriesIn, saveWakes } from "./save.js";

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
    const after = { ...wake, maxAttempts: Math.max(wake.maxAttempts, wake.attempt + 1) };
    await saveWakes(tx, [{ before, after }]);
    return entryOf(after);
  });
}
