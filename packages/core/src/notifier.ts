import { type Clock, MAX_TIMER_MS } from "./clock.js";

/** Wakes one waiting loop. A notification while the loop is busy is kept for its next wait, so none is lost. */
export class Notifier {
  #notified = false;
  #wake: (() => void) | undefined;

  readonly notify = (): void => {
    this.#notified = true;
    this.#wake?.();
  };

  /** Waits for a notification, `ms` or the signal, and tells whether it was notified. */
  async wait(clock: Clock, ms: number, signal?: AbortSignal): Promise<boolean> {
    if (!this.#notified && !signal?.aborted) {
      await new Promise<void>((resolve) => {
        const finish = (): void => {
          cancel();
          signal?.removeEventListener("abort", finish);
          this.#wake = undefined;
          resolve();
        };
        const cancel = clock.setTimer(finish, Math.min(ms, MAX_TIMER_MS));
        signal?.addEventListener("abort", finish);
        this.#wake = finish;
      });
    }
    const notified = this.#notified;
    this.#notified = false;
    return notified;
  }
}
