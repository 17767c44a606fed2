import type { RunResult } from "@linear-inbox/core";
import { requireDatabase } from "@linear-inbox/host";
import type { Command } from "commander";
import { failedWakeLine, hasFailed, progressLine, runLines, skippedLines, wakeLine } from "../format.js";
import { examples } from "../help.js";
import { skipOptimisingFetch } from "../quick-exit.js";
import { globalsOf, withInbox } from "../session.js";
import { explainWait, stopSignal } from "../signals.js";

interface Flags {
  assigned?: boolean;
  force?: boolean;
  since?: string;
  quiet?: boolean;
  requireDatabase?: boolean;
  wake: boolean;
}

const isFault = (run: RunResult): boolean => run.outcome === "failed" || run.health === "failing";

export function addSync(program: Command): void {
  program
    .command("sync")
    .summary("poll Linear once")
    .description("poll each source once, then offer due wakes and mark read; made for cron")
    .argument("[source]", "only this source")
    .option("--force", "ignore a backoff and another process's lease")
    .option("--since <time>", "also import what came since then, such as 3d or 2026-01-31 (at most 90d)")
    .option("--assigned", "also store each open issue that is assigned to the account and has no record")
    .option("--no-wake", "only poll; leave wakes and writes to Linear for a later `sync` or `run`")
    .option("--require-database", "fail if the inbox is missing, in place of taking a new baseline")
    .option("--quiet", "print only faults and warnings")
    .addHelpText(
      "after",
      examples("sync", "sync --assigned", "sync --since 3d --no-wake", "sync linear:work --force --json"),
    )
    .hook("preAction", async (command) => {
      if (command.opts<Flags>().requireDatabase) await requireDatabase(globalsOf(command).options);
    })
    .action((source: string | undefined, { assigned, force, since, quiet, wake }: Flags, command: Command) =>
      withInbox(command, async ({ inbox, output }) => {
        const signal = stopSignal("SIGHUP");
        explainWait({ inbox, output }, signal);
        skipOptimisingFetch();
        const result = await inbox.sync({
          source,
          force,
          since,
          assigned,
          wake,
          signal,
          onProgress: quiet ? undefined : (progress) => output.progress(progressLine(progress)),
        });
        const { runs, wakes } = result;
        if (runs.some(isFault)) process.exitCode = runs.some(({ error }) => error?.code === "config") ? 2 : 1;
        await output.result(result, () =>
          quiet
            ? []
            : [
                ...runs.filter((run) => !isFault(run)).flatMap(runLines),
                ...wakes.filter((one) => !hasFailed(one)).map(wakeLine),
              ],
        );
        for (const line of runs.filter(isFault).flatMap(runLines)) output.log(line);
        for (const run of runs)
          for (const line of skippedLines(run.skipped)) output.logger.warn(`${run.source}: ${line}`);
        for (const line of wakes.filter(hasFailed).map(failedWakeLine)) output.logger.warn(line);
      }),
    );
}
