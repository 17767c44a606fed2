import type { Command } from "commander";
import { wholeNumber } from "../arguments.js";
import { examples } from "../help.js";
import { withInbox } from "../session.js";

export function addReact(program: Command): void {
  program
    .command("react")
    .description("react to a record's comment, or else to its issue; the same call twice makes one reaction")
    .argument("<seq>", "the record", wholeNumber)
    .argument("<emoji>", "an emoji, or its name")
    .addHelpText("after", examples("react 42 👀", "react 42 white_check_mark"))
    .action((seq: number, emoji: string, _flags: object, command: Command) =>
      withInbox(command, async ({ inbox, output }) => {
        const sent = await inbox.react(seq, emoji);
        await output.result(sent, () => [sent.created ? "Reacted." : "That reaction was there already."]);
      }),
    );
}
