import { InboxError, type RunResult } from "@linear-inbox/core";
import type { WakeEntry } from "@linear-inbox/host";
import type { Command } from "commander";
import { failedWakeLine, faultLines, hasFailed, progressLine, runLines, wakeLine } from "../format.js";
import { examples } from "../help.js";
import { servePage } from "../serve-page.js";
import { type Session, withInbox } from "../session.js";
import { aborted, explainWait, reloadOnHangUp, stopSignal } from "../signals.js";

async function announce({ inbox, output }: Session): Promise<void> {
  const { database, sources } = await inbox.status();
  const enabled = sources.flatMap(({ name, here }) => (here.enabled ? { name, ...here } : []));
  const problem = enabled[0]?.problem;
  if (problem && enabled.every((source) => source.problem)) {
    throw new InboxError(problem.code, problem.message, { fix: problem.fix });
  }
  output.say(`Storing in ${database}. Ctrl-C stops.`);
  if (enabled.length === 0)
    output.logger.warn("no source is enabled; enable one in the config, and it starts");
  for (const { name, schedule, problem } of enabled) {
    if (problem) output.logger.error(faultLines(problem).join("\n"));
    else output.say(`${name}: polling on schedule ${schedule}`);
  }
}

async function serve(session: Session, signal: AbortSignal): Promise<void> {
  const { inbox, output } = session;
  const outcomes = new Map<string, RunResult["outcome"]>();
  const totals = { runs: 0, stored: 0 };

  function onRun(run: RunResult): void {
    const last = outcomes.get(run.source);
    outcomes.set(run.source, run.outcome);
    totals.runs++;
    totals.stored += run.stored;
    const nothingNew = run.outcome === "backing-off" ? last !== undefined : last === run.outcome;
    if (nothingNew && run.outcome !== "failed" && run.fetched + run.stored === 0) return;
    const text = `${new Date().toISOString()} ${runLines(run).join("\n")}`;
    if (run.outcome === "failed") output.log(text);
    else output.say(text);
  }

  function onWake(wake: WakeEntry): void {
    const time = new Date().toISOString();
    if (hasFailed(wake)) output.log(`${time} ${failedWakeLine(wake)}`);
    else output.say(`${time} ${wakeLine(wake)}`);
  }

  reloadOnHangUp(session);
  explainWait(session, signal);
  await announce(session);
  inbox.start({ onRun, onWake, onProgress: (progress) => output.progress(progressLine(progress)) });
  const closePage = await servePage(session, {
    settings: inbox.webConfig,
    required: false,
    onServed: ({ url, signInUrl }) => output.say(`The page is at ${signInUrl ?? url}`),
  });
  await aborted(signal);
  await Promise.all([inbox.stop(), closePage()]);
  await output.result(totals, () => ["Stopped."]);
}

export function addRun(program: Command): void {
  program
    .command("run")
    .summary("poll on a schedule and wake agents, until stopped")
    .description(
      "poll on each source's schedule and wake the receivers until stopped; reloads on a config change or SIGHUP",
    )
    .addHelpText("after", examples("run", "run --config /etc/linear-inbox/config.yaml"))
    .action((_flags: object, command: Command) => {
      const signal = stopSignal();
      return withInbox(command, (session) => serve(session, signal));
    });
}
