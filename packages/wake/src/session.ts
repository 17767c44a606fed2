import { Notifier } from "@linear-inbox/core";
import { RENEW_MS } from "@linear-inbox/store";
import { renew, saveReceipt, type Waker } from "./deliver.js";
import type { Offer } from "./offer.js";
import { settle } from "./settle.js";

// For a receiver that comes for its wakes, and is not called.

/** For an offer that was committed just as its session ended, and that nobody has seen. */
export function giveBack(waker: Waker, offer: Offer): Promise<unknown> {
  return saveReceipt(waker, offer, {
    state: "unavailable",
    error: "the session ended before it took the wake",
  });
}

/** Marks a wake as handed to a session in this process, which `holdOpen` must then vouch for. */
export function handOver({ store }: Waker, offer: Offer): Promise<unknown> {
  return store.write(
    async (tx) => (await settle(tx, offer.wake, { state: "delivered" })) && renew(tx, offer),
  );
}

/** Keeps a delivered wake open until it is acknowledged. If the session ends first, nobody is left to do so. */
export async function holdOpen(waker: Waker, offer: Offer, session: AbortSignal): Promise<void> {
  const { store, runtime } = waker;
  const notifier = new Notifier();
  const unwatch = store.watch(notifier.notify);
  let open = true;
  while (open && !session.aborted) {
    await notifier.wait(runtime.clock, RENEW_MS, session);
    open = await store
      .write(async (tx) => tx.now < offer.wake.deadline && renew(tx, offer))
      .catch(() => true);
  }
  unwatch();
  if (open)
    await saveReceipt(waker, offer, {
      state: "uncertain",
      error: "the session ended without acknowledging it",
    });
}
