import { now } from "./measure.js";

/** Waits in `records()` until the inbox closes. The returned function takes the oldest arrival, if any. */
export async function startWaiter(inbox, name) {
  const consumer = await inbox.consumer(name);
  const arrivals = [];
  void (async () => {
    for await (const { key } of consumer.records()) arrivals.push({ key, at: now() });
  })();
  return () => arrivals.shift();
}
