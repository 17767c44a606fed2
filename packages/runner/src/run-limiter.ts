import type { Clock } from "@linear-inbox/core";

const AT_ONCE = 8;
/** So that sources which hang hold up no other. */
const MAX_WAIT_MS = 100;

/** Spreads out the runs of many sources that fall due together, which would all need a socket and memory at once. */
export class RunLimiter {
  readonly #clock: Clock;
  readonly #waiting: (() => void)[] = [];
  #running = 0;
  #cancel = (): void => {};

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  async run<T>(work: () => Promise<T>): Promise<T> {
    if (this.#running < AT_ONCE) this.#running++;
    else {
      await new Promise<void>((resolve) => {
        if (this.#waiting.push(resolve) === 1)
          this.#cancel = this.#clock.setTimer(this.#startNext, MAX_WAIT_MS);
      });
    }
    try {
      return await work();
    } finally {
      this.#running--;
      this.#startNext();
    }
  }

  readonly #startNext = (): void => {
    this.#cancel();
    const next = this.#waiting.shift();
    if (!next) return;
    this.#running++;
    next();
    if (this.#waiting.length > 0) this.#cancel = this.#clock.setTimer(this.#startNext, MAX_WAIT_MS);
  };
}
