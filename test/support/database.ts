import { join } from "node:path";
import { type Clock, sleep, systemClock } from "@linear-inbox/core";
import { type ManualClock, manualClock } from "./manual-clock.js";
import { tempFolder } from "./temp-folder.js";

export type EngineName = "sqlite";

/** For `describe.each(engines)`. */
export const engines: readonly EngineName[] = ["sqlite"];

export interface TestDatabase<C extends Clock = ManualClock> {
  /** What the `database` option takes. */
  location: string;
  /** Give it to whatever opens the database. Move it only with `advance` and `jump` below. */
  clock: C;
  /** Moves the clock, which is also the database's, and fires the timers on the way. */
  advance(ms: number): Promise<void>;
  /** Moves the same clock either way in one step, and fires nothing. */
  jump(ms: number): Promise<void>;
}

/** An empty database, removed when the test ends. Share it with another process only in real time. */
export function newDatabase(engine: EngineName): Promise<TestDatabase>;
export function newDatabase(
  engine: EngineName,
  options: { realTime: true },
): Promise<Omit<TestDatabase<Clock>, "jump">>;
export async function newDatabase(_engine: EngineName, { realTime = false } = {}) {
  const location = join(tempFolder(), "inbox.db");
  if (realTime) return { location, clock: systemClock, advance: (ms: number) => sleep(systemClock, ms) };
  const clock = manualClock();
  return { location, clock, advance: clock.advance, jump: async (ms: number) => clock.jump(ms) };
}
