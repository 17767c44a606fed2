import type { Clock } from "@linear-inbox/core";

/** A due time that is kept both ways: by a timer, which a jump of the clock leaves alone, and by the clock, which goes on in sleep. */
export class Alarm {
  readonly #clock: Clock;
  readonly #onDue: () => void;
  #at = Number.POSITIVE_INFINITY;
  #hasFired = false;
  #cancel = (): void => {};

  constructor(clock: Clock, onDue: () => void) {
    this.#clock = clock;
    this.#onDue = onDue;
  }

  /** Makes it due in `ms`, unless it is due sooner. */
  within(ms: number): void {
    const at = this.#clock.now() + ms;
    if (this.#hasFired || (ms > 0 && at >= this.#at)) return;
    this.#cancel();
    this.#at = at;
    const fire = (): void => {
      this.#hasFired = true;
      this.#onDue();
    };
    if (ms > 0) this.#cancel = this.#clock.setTimer(fire, ms);
    else fire();
  }

  /** Whether it was due. If so, it is now unset. */
  take(): boolean {
    const isDue = this.#hasFired || this.#clock.now() >= this.#at;
    if (isDue) this.clear();
    return isDue;
  }

  clear(): void {
    this.#cancel();
    this.#at = Number.POSITIVE_INFINITY;
    this.#hasFired = false;
  }
}
