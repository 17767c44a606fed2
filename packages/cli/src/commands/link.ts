import type { Command } from "commander";
import { targetCommand } from "../arguments.js";
import { examples } from "../help.js";
import { withInbox } from "../session.js";

export function addLink(program: Command): void {
  targetCommand(program, "link")
    .summary("attach a link to an issue")
    .description("attach a link to an issue, or to a record's issue")
    .argument("<url>", "an http or https URL")
    .option("--title <text>", "what Linear shows for it")
    .addHelpText("after", examples('link ENG-123 https://example.com/pull/7 --title "Pull request"'))
    .action(
      (target: number | string, url: string, flags: { source?: string; title?: string }, command: Command) =>
        withInbox(command, async ({ inbox, output }) => {
          const sent = await inbox.link(target, url, flags);
          await output.result(sent, () => [sent.created ? "Attached." : "That link was there already."]);
        }),
    );
}
