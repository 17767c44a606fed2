import { traceLines } from "@linear-inbox/host";
import type { Command } from "commander";
import { examples } from "../help.js";
import { withInbox } from "../session.js";

export function addTrace(program: Command): void {
  program
    .command("trace")
    .summary("explain what became of a notification")
    .description("show what became of an event, and why an agent did or did not wake")
    .argument("<target>", "an issue, a link from Linear, a wake's id, or a record's key or seq")
    .addHelpText(
      "after",
      examples("trace ENG-123", "trace 'https://linear.app/acme/issue/ENG-123#comment-3b781602'"),
    )
    .action((target: string, _flags: object, command: Command) =>
      withInbox(command, async ({ inbox, output }) => {
        const trace = await inbox.trace(target);
        await output.result(trace, () => traceLines(trace));
      }),
    );
}
