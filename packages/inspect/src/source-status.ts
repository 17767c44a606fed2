import {
  DEFAULT_SCHEDULE,
  type Fault,
  type Finding,
  HOUR,
  isoTime,
  type NextPoll,
  pasteable,
  toFault,
} from "@linear-inbox/core";
import {
  describeHealth,
  describeLive,
  listSchedulers,
  type Scheduler,
  type SourceHealth,
  type SourceState,
  sourceStates,
  type Tx,
} from "@linear-inbox/store";
import type { Setup } from "./inspected.js";
import { renameFindings } from "./sources.js";

export interface SourceStatus extends SourceHealth {
  /** False for a source that no process schedules, and that is switched off or only the database knows. */
  enabled: boolean;
  /**
   * `scheduled`: some process polls it on a schedule. `stopped`: the last such process has gone, and nothing
   * has polled it since. `unscheduled`: only a sync polls it, as from cron.
   */
  polling: "scheduled" | "stopped" | "unscheduled";
  /** That of the process which polls it, else that of this config. */
  schedule?: string;
  /** When the source will next be asked, by any process. Absent during a run, and unless it is `scheduled`. */
  nextRunAt?: string;
  /** Why that is later than the schedule says: `backoff` or `quota`. */
  nextRunDelayedBy?: NextPoll["delayedBy"];
  /** Why an enabled source cannot run, such as an unset key. Absent while another process polls it. */
  problem?: Fault;
  /** What this process's own config and environment say, whoever else polls it. */
  here: { enabled: boolean; schedule?: string; problem?: Fault };
  /** Warns if polling has stopped, or if it seems to be another source under a new name. */
  findings?: Finding[];
}

export type ExpectRun = (scheduler: Scheduler, state: SourceState, now: number) => NextPoll | undefined;

/** Cron leaves no trace but its runs. This outlasts an hourly job that has skipped a run for a backoff. */
const RECENT_RUN_MS = 2 * HOUR;

const NEVER_HELD = { state: "disconnected", detail: "no process has held it yet" } as const;

function stoppedFinding({ source, seenAt }: Scheduler, { lastRunAt = 0 }: SourceState): Finding {
  return {
    level: "warn",
    message: `Nothing polls source ${source}: the process that did was last seen at ${isoTime(Math.max(seenAt, lastRunAt))}`,
    fix: `Start ${pasteable("linear-inbox run")} again. It goes on from where it stopped.`,
  };
}

function nextRunOf(polls: NextPoll[]): Pick<SourceStatus, "nextRunAt" | "nextRunDelayedBy"> {
  const [first] = polls.filter(({ at }) => Number.isFinite(at)).sort((a, b) => a.at - b.at);
  return { nextRunAt: first && isoTime(first.at), nextRunDelayedBy: first?.delayedBy };
}

function liveOf(state: SourceState, now: number, stopped: boolean): SourceHealth["live"] {
  return describeLive(state, now, stopped) ?? { ...NEVER_HELD, at: isoTime(now) };
}

/** A source's status, and its findings by what they are about. */
export interface SourceReport {
  status: SourceStatus;
  stopped: Finding | undefined;
  renames: Finding[];
}

/** Each source as all the processes on this database see it, and not only this one, which may lack the key. */
export async function describeSources(tx: Tx, setup: Setup, expectRun?: ExpectRun): Promise<SourceReport[]> {
  const { now } = tx;
  const names = setup.sources.map(({ name }) => name);
  const allRenames = await renameFindings(tx, setup, names);
  const schedulers = await listSchedulers(tx);

  return (await sourceStates(tx)).map((state): SourceReport => {
    const source = setup.sources.find(({ name }) => name === state.name);
    const unable = setup.idleSources.find(({ name }) => name === state.name)?.problem;
    const here = {
      enabled: Boolean(source ?? unable),
      schedule: source && (source.schedule ?? DEFAULT_SCHEDULE),
      problem: unable && toFault(unable, "config"),
    };

    const known = schedulers.filter((scheduler) => scheduler.source === state.name);
    const active = known.filter(({ goneBy }) => goneBy === undefined);
    const plan = active[0]?.plan;
    const stopped =
      here.enabled && !plan ? known.find(({ goneBy = 0 }) => (state.startedAt ?? 0) <= goneBy) : undefined;
    const isSynced = !stopped && now - (state.startedAt ?? Number.NEGATIVE_INFINITY) <= RECENT_RUN_MS;
    const problem = plan || isSynced ? undefined : here.problem;
    const listens = plan ? active.some(({ plan }) => plan.listens) : source?.listen;
    const stop = stopped && stoppedFinding(stopped, state);
    const renames = allRenames.get(state.name) ?? [];
    const findings = stop ? [stop, ...renames] : renames;

    const status: SourceStatus = {
      ...describeHealth(state),
      live: listens ? liveOf(state, now, stopped !== undefined) : undefined,
      ...(problem && { health: "failing" }),
      enabled: here.enabled || plan !== undefined,
      polling: plan ? "scheduled" : stopped ? "stopped" : "unscheduled",
      schedule: plan?.schedule ?? here.schedule,
      ...nextRunOf(
        state.running ? [] : active.flatMap((scheduler) => expectRun?.(scheduler, state, now) ?? []),
      ),
      problem,
      here,
      findings: findings.length > 0 ? findings : undefined,
    };
    return { status, stopped: stop, renames };
  });
}
