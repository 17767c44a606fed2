import type { Clock } from "@linear-inbox/core";

const AT_ONCE = 8;
/** So that sources which hang hold up no other. */
const PATIENCE_MS = 100;

/** Spreads out the runs of many sources that fall due together, which would all need a socket and memory at once. */
export class Turnstile {
  readonly #clock: Clock;
  readonly #waiting: (() => void)[] = [];
  #inside = 0;
  #cancel = (): void => {};

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  async pass<T>(run: () => Promise<T>): Promise<T> {
    if (this.#inside < AT_ONCE) this.#inside++;
    else {
      await new Promise<void>((resolve) => {
        if (this.#waiting.push(resolve) === 1) this.#cancel = this.#clock.setTimer(this.#admit, PATIENCE_MS);
      });
    }
    try {
      return await run();
    } finally {
      this.#inside--;
      this.#admit();
    }
  }

  readonly #admit = (): void => {
    this.#cancel();
    const next = this.#waiting.shift();
    if (!next) return;
    this.#inside++;
    next();
    if (this.#waiting.length > 0) this.#cancel = this.#clock.setTimer(this.#admit, PATIENCE_MS);
  };
}
