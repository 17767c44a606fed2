import type { Command } from "commander";
import { portNumber } from "../arguments.js";
import { examples } from "../help.js";
import { servePage } from "../serve-page.js";
import { type Session, withInbox } from "../session.js";
import { aborted, reloadOnHangUp, stopSignal } from "../signals.js";

interface Flags {
  port?: number;
  host?: string;
}

async function serve(session: Session, flags: Flags, signal: AbortSignal): Promise<void> {
  const { inbox, output } = session;
  inbox.watchConfig();
  reloadOnHangUp(session);
  let announced = false;
  const closePage = await servePage(session, {
    settings: () => ({ ...inbox.webConfig(), ...flags }),
    required: true,
    async onServed({ url, signInUrl }) {
      const line = `The page is at ${signInUrl ?? url} (Ctrl-C stops)`;
      // With --json, standard output has one document.
      if (announced) return output.say(line);
      announced = true;
      await output.result({ url, signInUrl }, () => [line]);
    },
  });
  await aborted(signal);
  await closePage();
}

export function addWeb(program: Command): void {
  program
    .command("web")
    .summary("serve the inbox as a web page")
    .description(
      "serve the page, /healthz and /metrics until stopped; polls only on “Sync now”; reloads as run does",
    )
    .option("--port <n>", "the port; 0 takes a free one (default: web.port, else 8788)", portNumber)
    .option("--host <address>", "any but loopback needs web.token (default: web.host, else 127.0.0.1)")
    .addHelpText("after", examples("web", "web --port 9000"))
    .action((flags: Flags, command: Command) => {
      const signal = stopSignal();
      return withInbox(command, (session) => serve(session, flags, signal));
    });
}
