import type { Clock } from "./clock.js";

interface LinkedAbort {
  readonly signal: AbortSignal;
  abort(reason?: unknown): void;
  /** Lets go of the parents. Call it when the work is over. */
  release(): void;
}

/** A controller that also aborts with any parent. `AbortSignal.any` leaks on long-lived parents in Node 20. */
export function linkAbort(...parents: (AbortSignal | undefined)[]): LinkedAbort {
  const controller = new AbortController();
  const follow = (): void => {
    const aborted = parents.find((parent) => parent?.aborted);
    if (aborted) controller.abort(aborted.reason);
  };
  for (const parent of parents) parent?.addEventListener("abort", follow);
  follow();
  return {
    signal: controller.signal,
    abort: (reason) => controller.abort(reason),
    release() {
      for (const parent of parents) parent?.removeEventListener("abort", follow);
    },
  };
}

/** Settles as `work` does, or rejects with the signal's reason first. For work that may ignore its signal. */
export function untilAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    else signal.addEventListener("abort", abort);
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

interface Deadline {
  clock: Clock;
  ms: number;
  signal?: AbortSignal | undefined;
  /** Makes the error to reject with when the time is up. */
  expired(): Error;
}

/** Runs `work` with a signal that aborts at the deadline, and rejects then even if `work` goes on. */
export async function withDeadline<T>(
  deadline: Deadline,
  work: (signal: AbortSignal) => T | Promise<T>,
): Promise<T> {
  const link = linkAbort(deadline.signal);
  const cancel = deadline.clock.setTimer(() => link.abort(deadline.expired()), deadline.ms);
  try {
    link.signal.throwIfAborted();
    return await untilAborted(Promise.resolve(work(link.signal)), link.signal);
  } finally {
    cancel();
    link.release();
  }
}
