import { InboxError } from "@linear-inbox/core";
import type { Command } from "commander";
import { count } from "../format.js";
import { examples } from "../help.js";
import { withInbox } from "../session.js";

export function addPurge(program: Command): void {
  program
    .command("purge")
    .summary("remove every stored record")
    .description(
      "remove every stored record, read or not; they are not fetched again, and later ones arrive as usual",
    )
    .option("--yes", "really do it")
    .option("--source <name>", "only this source's")
    .addHelpText("after", examples("purge --yes", "purge --yes --source linear:work"))
    .action(({ yes, source }: { yes?: boolean; source?: string }, command: Command) => {
      if (!yes) {
        throw new InboxError("usage", "purge removes unread records too, and they are not fetched again", {
          fix: "Add --yes to go ahead.",
        });
      }
      return withInbox(command, async ({ inbox, output }) => {
        const result = await inbox.purge({ source });
        await output.result(result, () => [`Removed ${count(result.removed, "record")}.`]);
      });
    });
}
