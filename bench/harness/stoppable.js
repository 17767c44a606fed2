import { once } from "node:events";
import { openInbox } from "linear-inbox";
import { now } from "./measure.js";

/** Starts a receiver that notes when it is called and when its signal aborts. `take` gives the oldest note, if any. */
export async function startStoppable(options) {
  const notes = [];
  async function handler(_, { signal }) {
    notes.push({ event: "woken", at: now() });
    await once(signal, "abort");
    notes.push({ event: "stopped", at: now() });
  }
  const inbox = await openInbox({
    ...options,
    consumers: {
      coder: { wake: { handler, per: "issue", coalesce: 0, onUncertain: "resume", onMessage: "interrupt" } },
    },
  });
  inbox.start({ poll: false });
  return { inbox, take: () => notes.shift() };
}
