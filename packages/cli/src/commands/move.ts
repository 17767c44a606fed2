import type { Command } from "commander";
import { wholeNumber } from "../arguments.js";
import { examples } from "../help.js";
import { withInbox } from "../session.js";

export function addMove(program: Command): void {
  program
    .command("move")
    .description("move a record's issue to another state")
    .argument("<seq>", "the record", wholeNumber)
    .argument("<state>", "the name of a state of the issue's team, or a type such as completed")
    .addHelpText("after", examples('move 42 "In Review"', "move 42 completed"))
    .action((seq: number, state: string, _flags: object, command: Command) =>
      withInbox(command, async ({ inbox, output }) => {
        const sent = await inbox.move(seq, state);
        await output.result(sent, () => [
          `${sent.moved ? "Moved to" : "The issue is already in"} ${sent.state}.`,
        ]);
      }),
    );
}
