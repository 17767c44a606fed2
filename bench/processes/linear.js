// The simulator, in a process of its own.
import { startSimulator } from "linear-inbox/testing";
import { serve } from "../harness/serve.js";

let simulator;

serve({
  async start(options) {
    simulator = await startSimulator(options);
    return { apiUrl: simulator.url, apiKey: simulator.apiKey };
  },
  /** The requests since the last call. */
  takeRequests: () => simulator.requests.splice(0),
});
