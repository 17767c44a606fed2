import { randomInt } from "node:crypto";
import { InboxError } from "@linear-inbox/core";
import type { Command } from "commander";
import { portNumber } from "../arguments.js";
import { examples } from "../help.js";
import { globalsOf } from "../session.js";
import { aborted, stopSignal } from "../signals.js";

export function addSimulate(program: Command): void {
  program
    .command("simulate")
    .summary("serve a simulated Linear to test against")
    .description("serve a simulated Linear on loopback until stopped, to test against from any language")
    .option("--port <n>", "the port (default: a free one)", portNumber)
    .addHelpText(
      "after",
      "\nWith --json: {url, apiKey, teammateKey}. Each start has new keys and ids, and no quota is enforced.",
    )
    .addHelpText("after", examples("simulate", "simulate --port 4000 --json"))
    .action(async ({ port }: { port?: number }, command: Command) => {
      const { output } = globalsOf(command);
      const signal = stopSignal();
      const { startSimulator } = await import("@linear-inbox/simulator");
      // With a fixed seed, an inbox that outlives a restart would take the new events for ones that it has.
      const seed = randomInt(2 ** 31);
      const simulator = await startSimulator({ port, seed, quota: false }).catch(
        (error: NodeJS.ErrnoException) => {
          if (error.syscall !== "listen") throw error;
          throw new InboxError("usage", `cannot listen on port ${port} (${error.code})`, {
            fix: "Give another --port, or leave it out to take a free one.",
          });
        },
      );
      // Nobody can read this log, and it would grow for as long as the command runs.
      simulator.onRequest(() => simulator.requests.splice(0));
      try {
        const { url, apiKey, teammateKey } = simulator;
        await output.result({ url, apiKey, teammateKey }, () => [
          "# A simulated Linear with the team ENG: its URL, the agent's key and a teammate's. Ctrl-C stops.",
          `export LINEAR_API_URL=${url}`,
          `export LINEAR_API_KEY=${apiKey}`,
          `export LINEAR_TEST_KEY=${teammateKey}`,
        ]);
        await aborted(signal);
      } finally {
        await simulator.close();
      }
    });
}
