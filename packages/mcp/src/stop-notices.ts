import type { WakeStop } from "@linear-inbox/core";

const MAX_PER_RESULT = 50;

/** It holds no text from Linear: the id and the reason are the inbox's own. */
export function stopText({ id, consumer, reason }: WakeStop): string {
  return `Stop: wake ${id} for ${consumer} was stopped, because ${reason}. End its work now, and do not finish it.`;
}

/** The stops of this session's wakes, until a tool result has carried them. A push may be dropped, so it does not count. */
export class StopNotices {
  readonly #untold: { stop: WakeStop; onTold(): void }[] = [];
  readonly #listeners = new Set<() => void>();

  get isEmpty(): boolean {
    return this.#untold.length === 0;
  }

  /** Resolves once the notice has been taken, which frees the wake's lane. */
  add(stop: WakeStop): Promise<void> {
    return new Promise((onTold) => {
      this.#untold.push({ stop, onTold });
      for (const notify of this.#listeners) notify();
    });
  }

  /** For a result that is about to be sent. */
  take(): WakeStop[] {
    const taken = this.#untold.splice(0, MAX_PER_RESULT);
    for (const { onTold } of taken) onTold();
    return taken.map(({ stop }) => stop);
  }

  /** Returns a function that unsubscribes. */
  onAdd(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }
}
