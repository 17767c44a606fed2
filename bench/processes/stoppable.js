// A consumer whose wakes go on until they are stopped, in another process than the one that stores.
import { serve } from "../harness/serve.js";
import { startStoppable } from "../harness/stoppable.js";

let take;

serve({
  async start(database) {
    ({ take } = await startStoppable({ database }));
  },
  take: () => take(),
});
