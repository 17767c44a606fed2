import type { Command } from "commander";
import { portNumber } from "../arguments.js";
import { examples } from "../help.js";
import { withInbox } from "../session.js";
import { aborted, stopSignal } from "../signals.js";

export function addWeb(program: Command): void {
  program
    .command("web")
    .description("serve the page, /healthz and /metrics until stopped; polls only on “Sync now”")
    .option("--port <n>", "the port; 0 takes a free one (default: web.port, else 8788)", portNumber)
    .option("--host <address>", "any but loopback needs web.token (default: web.host, else 127.0.0.1)")
    .addHelpText("after", examples("web", "web --port 9000"))
    .action((flags: { port?: number; host?: string }, command: Command) => {
      const signal = stopSignal();
      return withInbox(command, async ({ inbox, output }) => {
        const { serveWeb } = await import("@linear-inbox/web");
        const { url, close } = await serveWeb(inbox, { ...inbox.webConfig(), ...flags });
        try {
          await output.result({ url }, () => [`The page is at ${url}. Ctrl-C stops.`]);
          await aborted(signal);
        } finally {
          await close();
        }
      });
    });
}
