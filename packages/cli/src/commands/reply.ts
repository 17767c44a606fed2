import type { Command } from "commander";
import { targetCommand } from "../arguments.js";
import { chosenRecord } from "../format.js";
import { examples } from "../help.js";
import { readReplyText } from "../reply-text.js";
import { withInbox } from "../session.js";

export function addReply(program: Command): void {
  targetCommand(program, "reply")
    .summary("comment in the thread of a record or an issue")
    .description(
      "comment in the thread of a record, or of an issue's latest record; the same record and text make one comment",
    )
    .argument("<text>", "Markdown, or - to read it from standard input")
    .addHelpText("after", examples('reply 42 "On it."', 'reply ENG-123 "Fixed."', "reply 42 - < answer.md"))
    .action((target: number | string, text: string, flags: { source?: string }, command: Command) =>
      withInbox(command, async ({ inbox, output }) => {
        const sent = await inbox.reply(
          target,
          text === "-" ? await readReplyText(process.stdin) : text,
          flags,
        );
        await output.result(sent, () => [
          `${sent.created ? "Commented" : "That comment was there already"}: ${sent.url ?? sent.id}`,
          ...chosenRecord(target, sent.seq),
        ]);
      }),
    );
}
