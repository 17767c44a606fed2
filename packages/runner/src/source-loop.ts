import {
  DEFAULT_SCHEDULE,
  messageOf,
  Notifier,
  parseSchedule,
  type RunProgress,
  type RunResult,
  SECOND,
  type Source,
} from "@linear-inbox/core";
import { sourceState } from "@linear-inbox/store";
import type { Runner } from "./admit.js";
import { keepListening } from "./listen.js";
import { type NextRun, nextRun } from "./next-run.js";
import { DEFAULT_QUOTA_SHARE, LIVELY_MS } from "./pace.js";
import { Prompts } from "./prompts.js";
import { syncSource } from "./sync-source.js";

interface LoopOptions {
  onRun?: ((run: RunResult) => void) | undefined;
  onProgress?: ((progress: RunProgress) => void) | undefined;
  /** With `false` it keeps no schedule and no socket, and only follows prompts. */
  poll?: boolean | undefined;
}

export interface SourceLoop {
  /** Asks for a poll soon, within the quota share. */
  prompt(): void;
  /** Undefined during a run. */
  nextRunAt(): number | undefined;
  stop(): Promise<void>;
}

// Timers stand still while a laptop sleeps, so the clock is read again this often.
const MAX_NAP_MS = 30 * SECOND;

/** Polls one source now and then on its schedule. Being one loop, its runs cannot overlap. */
export function startSourceLoop(runner: Runner, source: Source, options: LoopOptions): SourceLoop {
  const { clock, logger } = runner.runtime;
  const schedule = options.poll === false ? undefined : parseSchedule(source.schedule ?? DEFAULT_SCHEDULE);
  const share = source.quotaShare ?? DEFAULT_QUOTA_SHARE;
  // A reply by another process makes an adaptive schedule lively too.
  const napMs = schedule === "adaptive" ? LIVELY_MS : MAX_NAP_MS;
  const stopping = new AbortController();
  const { signal } = stopping;
  const notifier = new Notifier();
  const prompts = new Prompts();
  let lastStart = clock.now();
  let due: number | undefined;

  async function untilDue(): Promise<NextRun | undefined> {
    while (!signal.aborted) {
      const stored = await runner.store
        .read(async (tx) => ({ state: await sourceState(tx, source.name), now: tx.now }))
        .catch(() => undefined);
      const now = clock.now();
      // The clock was set back, which must not put the next run off.
      if (schedule && now < lastStart) return { at: now, prompted: false, paced: false };
      const next = nextRun({ schedule, share, lastStart, promptAt: prompts.dueAt(now), now, stored });
      due = next.at > now ? next.at : undefined;
      if (due === undefined) return next;
      await notifier.wait(clock, Math.min(due - now, napMs), signal);
    }
    return undefined;
  }

  async function runOnce({ prompted, paced }: NextRun): Promise<void> {
    lastStart = clock.now();
    const kind = prompted ? prompts.take() : undefined;
    const run = await syncSource(runner, source, { signal, paced, onProgress: options.onProgress });
    if (signal.aborted) return;
    prompts.after(kind, run, clock.now());
    try {
      options.onRun?.(run);
    } catch (error) {
      logger.error(`onRun threw: ${messageOf(error)}`);
    }
  }

  async function loop(): Promise<void> {
    if (schedule) await runOnce({ at: lastStart, prompted: false, paced: schedule === "adaptive" });
    for (let next = await untilDue(); next; next = await untilDue()) await runOnce(next);
  }

  function prompt(): void {
    if (prompts.add(clock.now())) notifier.notify();
  }

  const done = Promise.all([loop(), schedule && keepListening(runner, source, prompt, signal)]);
  return {
    prompt,
    nextRunAt: () => due,
    async stop() {
      stopping.abort();
      await done;
    },
  };
}
