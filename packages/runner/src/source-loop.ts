import {
  DEFAULT_SCHEDULE,
  messageOf,
  type RunProgress,
  type RunResult,
  SECOND,
  type Source,
  sleep,
} from "@linear-inbox/core";
import type { Runner } from "./admit.js";
import { parseSchedule } from "./schedule.js";
import { syncSource } from "./sync-source.js";

export interface LoopEvents {
  onRun?: ((run: RunResult) => void) | undefined;
  onProgress?: ((progress: RunProgress) => void) | undefined;
}

export interface SourceLoop {
  /** Undefined during a run. */
  nextRunAt(): number | undefined;
  stop(): Promise<void>;
}

// Timers stand still while a laptop sleeps, so the clock is read again this often.
const MAX_NAP_MS = 30 * SECOND;

/** Polls one source now and then on its schedule. Being one loop, its runs cannot overlap. */
export function startSourceLoop(runner: Runner, source: Source, events: LoopEvents): SourceLoop {
  const { clock, logger } = runner.runtime;
  const schedule = parseSchedule(source.schedule ?? DEFAULT_SCHEDULE);
  const stopping = new AbortController();
  const { signal } = stopping;
  let due: number | undefined;

  async function loop(): Promise<void> {
    while (!signal.aborted) {
      const started = clock.now();
      const run = await syncSource(runner, source, { signal, onProgress: events.onProgress });
      if (signal.aborted) return;
      try {
        events.onRun?.(run);
      } catch (error) {
        logger.error(`onRun threw: ${messageOf(error)}`);
      }
      due = schedule(started);
      // A clock that was set back ends the wait too.
      while (!signal.aborted && clock.now() < due && clock.now() >= started) {
        await sleep(clock, Math.min(due - clock.now(), MAX_NAP_MS), signal);
      }
      due = undefined;
    }
  }

  const done = loop();
  return {
    nextRunAt: () => due,
    stop() {
      stopping.abort();
      return done;
    },
  };
}
