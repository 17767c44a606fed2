import { shellWords } from "@linear-inbox/core";
import type { ReadResult } from "@linear-inbox/host";
import type { Command } from "commander";
import { wholeNumber } from "../arguments.js";
import { follow, type ReadFlags } from "../follow.js";
import { count, recordLines, unreadOf } from "../format.js";
import { examples } from "../help.js";
import { type Session, withInbox } from "../session.js";
import { stopSignal } from "../signals.js";

function ackCommand({ ack }: ReadResult, config: string | undefined): string | undefined {
  if (!ack) return undefined;
  return [
    `linear-inbox ack ${ack.seq}`,
    ack.consumer !== "inbox" && `--consumer ${ack.consumer}`,
    ack.source && `--source ${ack.source}`,
    config && `--config ${shellWords(config)}`,
  ]
    .filter(Boolean)
    .join(" ");
}

function lines(result: ReadResult, command: string | undefined): string[] {
  const { records, missed } = result;
  const lost =
    missed > 0 ? [`${count(missed, "record")} had been removed before this consumer read them.`] : [];
  if (records.length === 0) return [...lost, "Nothing unread."];
  const footer = command
    ? `Showing ${records.length} of ${unreadOf(result)}. Acknowledge them with: ${command}`
    : `Acknowledged ${count(records.length, "record")}; ${unreadOf(result)}.`;
  return [...records.flatMap(recordLines), ...lost, footer];
}

async function readOnce(
  { inbox, output }: Session,
  flags: ReadFlags,
  config: string | undefined,
): Promise<void> {
  const { source, limit, ack } = flags;
  const print = (result: ReadResult): Promise<void> => {
    const how = ackCommand(result, config);
    const document = { ...result, ack: result.ack && { ...result.ack, command: how } };
    return output.result(document, () => lines(result, how));
  };
  const consumer = await inbox.consumer(flags.consumer, { create: false });
  if (ack) await consumer.read({ source, limit, ack: print });
  else await print(await consumer.read({ source, limit }));
}

export function addRead(program: Command): void {
  program
    .command("read")
    .summary("show unread records")
    .description("show unread records, oldest first; reading does not consume")
    .option("--consumer <name>", "whose records (default: inbox)")
    .option("--source <name>", "only from this source")
    .option("--limit <n>", "how many (default: 50, at most 1000; with --follow, no limit)", wholeNumber)
    .option("--ack", "acknowledge exactly what is shown, once it has been printed; not safe with a pipe")
    .option(
      "--follow",
      "keep printing records as they are stored, until stopped or --limit is reached; with --json, one a line",
    )
    .addHelpText(
      "after",
      examples("read", "read --consumer coder --limit 10 --json", "read --ack", "read --follow --ack --json"),
    )
    .action((flags: ReadFlags & { follow?: boolean }, command: Command) => {
      const { config } = command.optsWithGlobals<{ config?: string }>();
      const stop = flags.follow && stopSignal("SIGHUP");
      return withInbox(command, (session) =>
        stop ? follow(session, flags, stop) : readOnce(session, flags, config),
      );
    });
}
