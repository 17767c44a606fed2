import { setImmediate as nextTurn } from "node:timers/promises";
import type { Clock } from "@linear-inbox/core";

export interface ManualClock extends Clock {
  /** Moves forward, stopping at each timer on the way to fire it. */
  advance(ms: number): Promise<void>;
  /** Moves either way in one step, as a laptop that wakes. Timers keep the wait that they had left. */
  jump(ms: number): Promise<void>;
  /** How long each timer has left, soonest first. Poll it to know that a loop has gone to sleep. */
  pending(): number[];
}

interface Timer {
  at: number;
  callback(): void;
}

/** The SQLite engine gives up a turn every 20 ms, so turns that take nearly as long may have left work undone. */
const CALM_MS = 15;

/** Lets promise chains run out. Work that waits for a socket needs `expect.poll` as well. */
async function fewTurns(): Promise<void> {
  let start: number;
  do {
    start = performance.now();
    for (let turn = 0; turn < 3; turn++) await nextTurn();
  } while (performance.now() - start > CALM_MS);
}

/** For a database that has a clock of its own. */
interface Follower {
  settle(): Promise<void>;
  moving?(to: number): Promise<void>;
}

export function manualClock(
  start = Date.parse("2026-01-05T09:00:00Z"),
  { settle, moving }: Follower = { settle: fewTurns },
): ManualClock {
  let now = start;
  const timers = new Set<Timer>();
  const inOrder = (): Timer[] => [...timers].sort((a, b) => a.at - b.at);
  const fire = (timer: Timer): void => {
    if (timers.delete(timer)) timer.callback();
  };

  return {
    now: () => now,
    setTimer(callback, ms) {
      const timer = { at: now + Math.max(ms, 0), callback };
      timers.add(timer);
      if (ms <= 0) setImmediate(fire, timer);
      return () => void timers.delete(timer);
    },
    async advance(ms) {
      const end = now + ms;
      for (;;) {
        await settle();
        const [next] = inOrder();
        if (!next || next.at > end) break;
        if (moving && next.at > now) await moving(next.at);
        now = Math.max(now, next.at);
        fire(next);
      }
      if (moving && end > now) await moving(end);
      now = Math.max(now, end);
    },
    async jump(ms) {
      if (moving) await moving(now + ms);
      now += ms;
      for (const timer of timers) timer.at += ms;
    },
    pending: () => inOrder().map(({ at }) => at - now),
  };
}
