import { type Inbox, type InboxOptions, openInbox } from "@linear-inbox/host";
import type { Command } from "commander";
import { Output, type OutputOptions } from "./output.js";

export interface Session {
  inbox: Inbox;
  output: Output;
}

export function globalsOf(command: Command): { output: Output; options: InboxOptions } {
  const { config, ...flags } = command.optsWithGlobals<OutputOptions & { config?: string }>();
  const output = new Output(flags);
  return { output, options: { config: config ?? true, logger: output.logger } };
}

/** Opens the inbox that the command line names, for as long as `work` takes. */
export async function withInbox(command: Command, work: (session: Session) => Promise<void>): Promise<void> {
  const { output, options } = globalsOf(command);
  const inbox = await openInbox(options);
  try {
    await work({ inbox, output });
  } finally {
    await inbox.close();
  }
}

/** Aborts on SIGINT or SIGTERM. A second one ends the process at once. */
export function stopSignal(): AbortSignal {
  const stopping = new AbortController();
  for (const name of ["SIGINT", "SIGTERM"]) {
    let firstAt: number | undefined;
    process.on(name, () => {
      firstAt ??= Date.now();
      // Under npm, one Ctrl-C arrives twice.
      if (Date.now() - firstAt > 500) process.exit(1);
      stopping.abort();
    });
  }
  return stopping.signal;
}

export function aborted(signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    if (signal.aborted) resolve();
    else signal.addEventListener("abort", () => resolve());
  });
}
