import { setImmediate } from "node:timers/promises";

/** With no socket in play, work that is not waiting for the clock can only be waiting for the next turn. */
async function settle() {
  do await setImmediate();
  while (process.getActiveResourcesInfo().includes("Immediate"));
}

/** A clock that jumps to its next timer whenever the process has nothing left to do. */
export function virtualClock(start) {
  let now = start;
  const timers = new Set();
  return {
    now: () => now,
    setTimer(callback, ms) {
      const timer = { at: now + Math.max(ms, 0), callback };
      timers.add(timer);
      return () => void timers.delete(timer);
    },
    async runTo(end) {
      for (;;) {
        await settle();
        let next;
        for (const timer of timers) if (!next || timer.at < next.at) next = timer;
        if (!next || next.at > end) break;
        timers.delete(next);
        now = next.at;
        next.callback();
      }
      now = end;
    },
  };
}
