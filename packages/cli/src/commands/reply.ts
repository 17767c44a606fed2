import { text as readAll } from "node:stream/consumers";
import type { Command } from "commander";
import { wholeNumber } from "../arguments.js";
import { examples } from "../help.js";
import { withInbox } from "../session.js";

export function addReply(program: Command): void {
  program
    .command("reply")
    .description("comment in a record's thread; the same call twice makes one comment")
    .argument("<seq>", "the record", wholeNumber)
    .argument("<text>", "Markdown, or - to read it from standard input")
    .addHelpText("after", examples('reply 42 "On it."', "reply 42 - < answer.md"))
    .action((seq: number, text: string, _flags: object, command: Command) =>
      withInbox(command, async ({ inbox, output }) => {
        const sent = await inbox.reply(seq, text === "-" ? await readAll(process.stdin) : text);
        await output.result(sent, () => [
          `${sent.created ? "Commented" : "That comment was there already"}: ${sent.url ?? sent.id}`,
        ]);
      }),
    );
}
