import type { Clock } from "./clock.js";

/** Wakes one waiting loop. A ring while the loop is busy is kept for its next wait, so none is lost. */
export class Bell {
  #rung = false;
  #wake: (() => void) | undefined;

  readonly ring = (): void => {
    this.#rung = true;
    this.#wake?.();
  };

  /** Waits for a ring, `ms` or the signal, and tells whether it rang. */
  async wait(clock: Clock, ms: number, signal?: AbortSignal): Promise<boolean> {
    if (!this.#rung && !signal?.aborted) {
      await new Promise<void>((resolve) => {
        const finish = (): void => {
          cancel();
          signal?.removeEventListener("abort", finish);
          this.#wake = undefined;
          resolve();
        };
        const cancel = clock.setTimer(finish, ms);
        signal?.addEventListener("abort", finish);
        this.#wake = finish;
      });
    }
    const rung = this.#rung;
    this.#rung = false;
    return rung;
  }
}
