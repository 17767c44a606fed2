import type { Scheduler } from "./scheduler.js";

/** Where processes run. Times are the scheduler's. All machines have the same clock, the database's. */
export class Machine {
  asleepUntil = 0;
  /** Until then, each read and write from here fails. */
  cutOffUntil = 0;
  readonly #scheduler: Scheduler;
  #sleptMs = 0;

  constructor(
    readonly name: string,
    scheduler: Scheduler,
  ) {
    this.#scheduler = scheduler;
  }

  /** The time that its timers go by, which stands still in sleep. */
  get awakeMs(): number {
    return Math.max(this.#scheduler.elapsed, this.asleepUntil) - this.#sleptMs;
  }

  /** Call it only while the machine is awake. */
  sleep(ms: number): void {
    this.asleepUntil = this.#scheduler.elapsed + ms;
    this.#sleptMs += ms;
  }
}
