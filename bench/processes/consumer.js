// A consumer that waits for what another process stores.
import { openInbox } from "linear-inbox";
import { serve } from "../harness/serve.js";
import { startWaiter } from "../harness/waiter.js";

let take;

serve({
  async start(database) {
    take = await startWaiter(await openInbox({ database }), "waiter");
  },
  take: () => take(),
});
