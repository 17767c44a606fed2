import type { RecordEvent } from "@linear-inbox/core";
import type { Command } from "commander";
import { wholeNumber } from "../arguments.js";
import { recordLines, relative, table } from "../format.js";
import { examples } from "../help.js";
import { withInbox } from "../session.js";

interface Flags {
  source?: string;
  event?: RecordEvent;
  issue?: string;
  since?: string;
  before?: number;
  limit?: number;
  full?: boolean;
}

export function addHistory(program: Command): void {
  program
    .command("history")
    .summary("list stored records, read or not")
    .description("browse stored records, newest first; moves no cursor")
    .option("--source <name>", "only from this source")
    .option("--event <event>", "only this event, such as mentioned or notice")
    .option("--issue <issue>", "only on this issue, such as ENG-123 or a link to it")
    .option(
      "--since <time>",
      "only what happened since then, such as 2h, 2026-01-31 or 2026-01-31T09:00Z; with no zone, local time",
    )
    .option("--before <seq>", "only below this seq, to page back", wholeNumber)
    .option("--limit <n>", "how many (default: 50, at most 1000)", wholeNumber)
    .option("--full", "show each record's content")
    .addHelpText(
      "after",
      examples(
        "history --since 2h",
        "history --issue ENG-123",
        "history --event notice --full",
        "history --before 100 --json",
      ),
    )
    .action(({ full, ...query }: Flags, command: Command) =>
      withInbox(command, async ({ inbox, output }) => {
        const records = await inbox.history(query);
        await output.result({ records }, () => {
          if (records.length === 0) return ["No records."];
          if (full) return records.flatMap(recordLines);
          const rows = records.map(({ seq, source, createdAt, summary }) => [
            seq,
            source,
            relative(createdAt),
            summary,
          ]);
          return table(["SEQ", "SOURCE", "WHEN", "SUMMARY"], rows);
        });
      }),
    );
}
