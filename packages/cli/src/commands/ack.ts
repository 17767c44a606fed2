import { pasteable } from "@linear-inbox/core";
import { unsettledWakes } from "@linear-inbox/host";
import type { Command } from "commander";
import { wholeNumber } from "../arguments.js";
import { unreadOf } from "../format.js";
import { examples } from "../help.js";
import { withInbox } from "../session.js";

export function addAck(program: Command): void {
  program
    .command("ack")
    .summary("acknowledge every record up to a seq")
    .description("acknowledge every record up to a seq, except those in an open or uncertain wake")
    .argument("<seq>", "the last record that was dealt with", wholeNumber)
    .option("--consumer <name>", "for whom (default: inbox)")
    .option("--source <name>", "only on this source; give it after `read --source`")
    .addHelpText(
      "after",
      "\nWith --json: {consumer, seq, unread, unreadCapped}, and in `unsettled` the wakes that it left out.",
    )
    .addHelpText("after", examples("ack 42", "ack 42 --consumer coder --source linear"))
    .action(
      (seq: number, { consumer: name, source }: { consumer?: string; source?: string }, command: Command) =>
        withInbox(command, async ({ inbox, output }) => {
          const consumer = await inbox.consumer(name, { create: false });
          const left = await consumer.ack(seq, { source });
          const wakes = await unsettledWakes(inbox, consumer.name, seq);
          const unsettled = wakes.length > 0 ? wakes.map(({ id }) => id) : undefined;
          await output.result({ consumer: consumer.name, seq, ...left, unsettled }, () => [
            `Acknowledged up to #${seq} for ${consumer.name}; ${unreadOf(left)}.`,
            ...wakes.map(
              ({ id, state }) =>
                `Not the records in ${id}, which is ${state}. Settle it with ${pasteable(`linear-inbox wakes ack ${id}`)}.`,
            ),
          ]);
        }),
    );
}
