import { join } from "node:path";
import { type Clock, sleep, systemClock } from "@linear-inbox/core";
import { type ManualClock, manualClock } from "./manual-clock.js";
import { newSchema, POSTGRES_URL, withServerClock } from "./postgres.js";
import { tempFolder } from "./temp-folder.js";

export type EngineName = "sqlite" | "postgres";

/** For `describe.each(engines)`. Postgres joins when `TEST_DATABASE_URL` is set. */
export const engines: readonly EngineName[] = POSTGRES_URL ? ["sqlite", "postgres"] : ["sqlite"];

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
export async function newDatabase(engine: EngineName, { realTime = false } = {}) {
  const location = engine === "sqlite" ? join(tempFolder(), "inbox.db") : newSchema();
  if (realTime) return { location, clock: systemClock, advance: (ms: number) => sleep(systemClock, ms) };
  const clock = engine === "sqlite" ? manualClock() : await withServerClock(location);
  return { location, clock, advance: clock.advance, jump: clock.jump };
}
