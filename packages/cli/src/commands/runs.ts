import { pasteable } from "@linear-inbox/core";
import type { RunEntry } from "@linear-inbox/host";
import type { Command } from "commander";
import { wholeNumber } from "../arguments.js";
import { table } from "../format.js";
import { examples } from "../help.js";
import { withInbox } from "../session.js";

const HEADER = ["RUN", "SOURCE", "STARTED", "OUTCOME", "FETCHED", "STORED", "DROPPED", "ERROR"];

function row({ error, ...run }: RunEntry): (string | number)[] {
  const failure = error ? `${error.code}: ${error.message}` : "";
  return [run.id, run.source, run.startedAt, run.outcome, run.fetched, run.stored, run.dropped, failure];
}

export function addRuns(program: Command): void {
  program
    .command("runs")
    .summary("list the polls")
    .description("show the run log, newest first")
    .option("--source <name>", "only this source")
    .option("--limit <n>", "how many (default: 50, at most 1000)", wholeNumber)
    .addHelpText("after", examples("runs --limit 5", "runs --source linear --json"))
    .action((flags: { source?: string; limit?: number }, command: Command) =>
      withInbox(command, async ({ inbox, output }) => {
        const runs = await inbox.runs(flags);
        await output.result({ runs }, () =>
          runs.length > 0
            ? table(HEADER, runs.map(row))
            : [`No runs yet. Start one with ${pasteable("linear-inbox sync")}.`],
        );
      }),
    );
}
