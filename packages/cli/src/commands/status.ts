import type { SourceStatus } from "@linear-inbox/host";
import type { Command } from "commander";
import { faultLines, relative, skippedLines } from "../format.js";
import { examples } from "../help.js";
import { withInbox } from "../session.js";
import { consumerLines } from "./consumers.js";

const DELAYS = { backoff: ", after a backoff", quota: ", slowed to stay within the quota" };

/** `healthy` allows for one failed run, and says nothing of whether anyone polls. */
function headline({ health, polling, lastError, running }: SourceStatus): string {
  if (polling === "stopped") return "not polled";
  const state = health === "healthy" && lastError ? "last run failed" : health;
  return running ? `${state}, polling now` : state;
}

function nextRunLine(source: SourceStatus): string | undefined {
  const { polling, nextRunAt, nextRunDelayedBy, retryAt } = source;
  if (nextRunAt) {
    const when = relative(nextRunAt);
    return `next run ${when.startsWith("in ") ? when : "now"}${nextRunDelayedBy ? DELAYS[nextRunDelayedBy] : ""}`;
  }
  if (polling !== "unscheduled") return undefined;
  if (retryAt) return `backing off; next try ${relative(retryAt)} at the earliest`;
  return "no process polls it on a schedule; cron or `sync` may";
}

function sourceLines(source: SourceStatus): string[] {
  const { name, problem, lastError, quota, schedule, here } = source;
  if (!source.enabled) return [`Source ${name}: off`];
  if (problem && source.polling !== "stopped")
    return [`Source ${name}: cannot run ${faultLines(problem).join("\n")}`];
  const left = Object.entries({ requests: quota?.requests, points: quota?.complexity }).flatMap(
    ([unit, window]) => (window ? `${window.remaining} of ${window.limit} ${unit}` : []),
  );
  const details = [
    `last run ${relative(source.lastRunAt)}, last success ${relative(source.lastSuccessAt)}`,
    nextRunLine(source),
    left.length > 0 && `quota left: ${left.join(", ")}`,
    lastError && `last error ${faultLines(lastError).join("\n")}`,
    source.live && `live socket ${source.live.state}${source.live.detail ? ` (${source.live.detail})` : ""}`,
    source.live?.fix && `  ${source.live.fix}`,
    here.problem && `this command could not poll it: ${here.problem.message}`,
    ...skippedLines(source.skipped),
    ...(source.findings ?? []).map(({ message, fix }) => `${message}. ${fix}`),
  ];
  return [
    `Source ${name}: ${headline(source)}${schedule ? `; schedule ${schedule}` : ""}`,
    ...details.flatMap((line) => (line ? `  ${line}` : [])),
  ];
}

export function addStatus(program: Command): void {
  program
    .command("status")
    .summary("show the health of each source and consumer")
    .description("show each source's health and quota, and each consumer's lag, running wakes and queue")
    .addHelpText("after", examples("status", "status --json"))
    .action((_flags: object, command: Command) =>
      withInbox(command, async ({ inbox, output }) => {
        const status = await inbox.status();
        await output.result(status, () => [
          `Database: ${status.database}; newest seq ${status.lastSeq}`,
          ...(status.problem ? [`  error ${faultLines(status.problem).join("\n")}`] : []),
          "",
          ...status.sources.flatMap(sourceLines),
          "",
          ...consumerLines(status.consumers),
        ]);
      }),
    );
}
