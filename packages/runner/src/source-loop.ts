import {
  DEFAULT_SCHEDULE,
  messageOf,
  Notifier,
  parseSchedule,
  type RunResult,
  SECOND,
  type Source,
} from "@linear-inbox/core";
import { sourceState } from "@linear-inbox/store";
import type { Runner } from "./admit.js";
import { keepListening } from "./listen.js";
import { type NextRun, nextRun } from "./next-run.js";
import { ACTIVE_MS, DEFAULT_QUOTA_SHARE } from "./pace.js";
import { PollRequests } from "./poll-requests.js";
import type { RunProgress } from "./progress.js";
import { syncSource } from "./sync-source.js";

interface LoopOptions {
  onRun?: ((run: RunResult) => void) | undefined;
  onProgress?: ((progress: RunProgress) => void) | undefined;
  /** With `false` it keeps no schedule and no socket, and only polls on request. */
  poll?: boolean | undefined;
}

export interface SourceLoop {
  /** Asks for a poll soon, within the quota share. */
  requestPoll(): void;
  /** Undefined during a run. */
  nextRunAt(): number | undefined;
  stop(): Promise<void>;
}

// Timers stand still while a laptop sleeps, so the clock is read again this often.
const MAX_SLEEP_MS = 30 * SECOND;

/** Polls one source now and then on its schedule. Being one loop, its runs cannot overlap. */
export function startSourceLoop(runner: Runner, source: Source, options: LoopOptions): SourceLoop {
  const { clock, logger } = runner.runtime;
  const schedule = options.poll === false ? undefined : parseSchedule(source.schedule ?? DEFAULT_SCHEDULE);
  const share = source.quotaShare ?? DEFAULT_QUOTA_SHARE;
  // A reply by another process makes an adaptive schedule lively too.
  const sleepMs = schedule === "adaptive" ? ACTIVE_MS : MAX_SLEEP_MS;
  const stopping = new AbortController();
  const { signal } = stopping;
  const notifier = new Notifier();
  const requests = new PollRequests();
  let lastStart = clock.now();
  let due: number | undefined;

  async function untilDue(): Promise<NextRun | undefined> {
    while (!signal.aborted) {
      const stored = await runner.store
        .read(async (tx) => ({ state: await sourceState(tx, source.name), now: tx.now }))
        .catch(() => undefined);
      const now = clock.now();
      // The clock was set back, which must not put the next run off.
      if (schedule && now < lastStart) return { at: now, requested: false, paced: false };
      const next = nextRun({ schedule, share, lastStart, requestAt: requests.dueAt(now), now, stored });
      due = next.at > now ? next.at : undefined;
      if (due === undefined) return next;
      await notifier.wait(clock, Math.min(due - now, sleepMs), signal);
    }
    return undefined;
  }

  async function runOnce({ requested, paced }: NextRun): Promise<void> {
    lastStart = clock.now();
    const kind = requested ? requests.take() : undefined;
    const run = await syncSource(runner, source, { signal, paced, onProgress: options.onProgress });
    if (signal.aborted) return;
    requests.after(kind, run, clock.now());
    try {
      options.onRun?.(run);
    } catch (error) {
      logger.error(`onRun threw: ${messageOf(error)}`);
    }
  }

  async function loop(): Promise<void> {
    if (schedule) await runOnce({ at: lastStart, requested: false, paced: schedule === "adaptive" });
    for (let next = await untilDue(); next; next = await untilDue()) await runOnce(next);
  }

  function requestPoll(): void {
    if (requests.add(clock.now())) notifier.notify();
  }

  const done = Promise.all([loop(), schedule && keepListening(runner, source, requestPoll, signal)]);
  return {
    requestPoll,
    nextRunAt: () => due,
    async stop() {
      stopping.abort();
      await done;
    },
  };
}
