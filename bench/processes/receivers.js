// A started inbox whose consumers all take what another process stores.
import { openInbox } from "linear-inbox";
import { now } from "../harness/measure.js";
import { serve } from "../harness/serve.js";

const calls = [];
let settled = 0;

serve({
  async start(database, count) {
    function handler({ consumer, attempt, records }) {
      for (const { key } of records) calls.push({ consumer, attempt, key, at: now() });
    }
    const wake = { handler, coalesce: 0, maxPerIssue: 1000 };
    const consumers = Object.fromEntries(Array.from({ length: count }, (_, n) => [`agent${n}`, { wake }]));
    const inbox = await openInbox({ database, consumers });
    inbox.start({ poll: false, onWake: ({ state }) => state === "consumed" && settled++ });
  },
  /** The calls since the last time, once so many are stored as consumed. */
  take(count) {
    if (settled < count) return undefined;
    settled -= count;
    return calls.splice(0);
  },
});
