import type { Clock, Logger } from "@linear-inbox/core";
import { type Inbox, type InboxOptions, openInbox } from "@linear-inbox/host";
import { onTestFinished } from "vitest";

/** Opens an inbox on a test's database, and closes it when the test ends. */
export async function newInbox(
  { location, clock }: { location: string; clock?: Clock },
  options: InboxOptions = {},
): Promise<Inbox> {
  const inbox = await openInbox({ database: location, clock, shutdownGrace: 0, ...options });
  onTestFinished(() => inbox.close());
  return inbox;
}

/** Keeps each message as `level: text`. */
export function recordingLogger(): Logger & { lines: string[] } {
  const lines: string[] = [];
  const at = (level: string) => (message: string) => void lines.push(`${level}: ${message}`);
  return { lines, debug: at("debug"), info: at("info"), warn: at("warn"), error: at("error") };
}
