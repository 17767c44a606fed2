import { DAY, InboxError, MAX_IMPORT_DAYS, type RunResult, toFault } from "@linear-inbox/core";
import { adopt, syncSource } from "@linear-inbox/runner";
import { adoptableOf, requireAdopting } from "./adopting.js";
import type { SyncOptions, SyncResult } from "./api.js";
import { sourceOf } from "./arguments.js";
import type { Host } from "./host.js";
import { nothingToPoll } from "./nothing-to-poll.js";
import { removeOldRecords } from "./retention.js";
import { warnIfRenamed } from "./stored-sources.js";
import { inTheFuture, timeOf } from "./time.js";
import { wakeOnce } from "./waking.js";

function sinceOf({ since }: SyncOptions, now: number): number | undefined {
  if (since === undefined) return undefined;
  const time = timeOf(since, now);
  if (time > now) throw inTheFuture(time);
  const ms = now - time;
  if (ms <= MAX_IMPORT_DAYS * DAY) return ms;
  throw new InboxError("usage", `since: ${since} is further back than ${MAX_IMPORT_DAYS} days`, {
    fix: `Give ${MAX_IMPORT_DAYS}d or less.`,
  });
}

export async function sync(host: Host, options: SyncOptions, signal: AbortSignal): Promise<SyncResult> {
  const { settings } = host;
  if (settings.problem && options.wake !== false) throw settings.problem;
  const only = sourceOf(options.source);
  const sinceMs = sinceOf(options, host.runtime.clock.now());
  const chosen = ({ name }: { name: string }): boolean => only === undefined || name === only;
  const sources = settings.sources.filter(chosen);
  if (sources.length === 0) throw nothingToPoll(settings, only);

  const { assigned, force, onProgress } = options;
  if (assigned) requireAdopting(sources);
  const runs = await Promise.all(
    sources.map(async (source): Promise<RunResult> => {
      const run = await syncSource(host, source, { force, sinceMs, signal, onProgress });
      await warnIfRenamed(host, source, run);
      if (assigned && source.assigned) return adopt(host, source, run, { signal, onProgress });
      const adoptable = run.outcome === "baseline" && (await adoptableOf(host, source, signal));
      return adoptable ? { ...run, adoptable } : run;
    }),
  );
  const unable = settings.idleSources.filter(chosen).flatMap(({ name, problem }): RunResult[] => {
    const nothing = { fetched: 0, stored: 0, dropped: 0, notices: [] };
    const error = toFault(problem, "config");
    return problem ? [{ source: name, outcome: "failed", ...nothing, health: "failing", error }] : [];
  });
  const wakes = options.wake === false ? [] : await wakeOnce(host, signal);
  if (!signal.aborted) await removeOldRecords(host);
  return { runs: [...runs, ...unable], wakes };
}
