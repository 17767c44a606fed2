import { type Clock, formatDuration, messageOf, type WakeRules } from "@linear-inbox/core";
import { promptOf } from "../prompt.js";
import type { Receiver } from "../receivers/receiver.js";
import type { Offer } from "../wakes/claim.js";
import type { Receipt } from "../wakes/receipt.js";

interface CallOptions {
  clock: Clock;
  receiver: Receiver;
  rules: WakeRules;
  /** Once it aborts, the receiver has the grace period to finish. */
  shutdown: AbortSignal;
  /** Called once, or twice if the first is `stillRunning`. */
  onReceipt(receipt: Receipt, stillRunning: boolean): void;
}

/** One call of a receiver. Its times are this process's timers, which no jump of the clock moves. */
export class Call {
  /** Resolves once the receiver no longer holds its lane. */
  readonly ended: Promise<void>;
  readonly #options: CallOptions;
  readonly #cutting = new AbortController();
  readonly #timers: (() => void)[] = [];
  #hasEnded = false;
  #end = (): void => {};

  constructor({ wake, records }: Pick<Offer, "wake" | "records">, options: CallOptions) {
    const { clock, receiver, rules, shutdown } = options;
    this.#options = options;
    const after = (ms: number, act: () => void): void => void this.#timers.push(clock.setTimer(act, ms));
    const onShutdown = (): void => after(rules.graceMs, () => this.cut("it was cut short by a shutdown"));
    this.ended = new Promise((resolve) => {
      this.#end = () => {
        this.cancelTimers();
        shutdown.removeEventListener("abort", onShutdown);
        resolve();
      };
    });
    after(rules.timeoutMs, () => this.#timeOut());
    if (shutdown.aborted) onShutdown();
    else shutdown.addEventListener("abort", onShutdown);

    const { id, consumer, attempt } = wake;
    const payload = { id, consumer, attempt, records, prompt: promptOf(id, attempt, records) };
    receiver.call(payload, this.#cutting.signal, rules.timeoutMs).then(
      (receipt) => this.#finish(receipt),
      (error: unknown) => this.#finish({ state: "uncertain", error: messageOf(error) }),
    );
  }

  /** Tells the receiver to end. Whatever it then answers, the wake is uncertain. */
  cut(why: string): void {
    if (this.#hasEnded || this.#cutting.signal.aborted) return;
    this.#cutting.abort(new Error(why));
    if (!this.#options.receiver.endsOnAbort)
      this.#options.onReceipt({ state: "uncertain", error: why }, true);
  }

  /** So that a function which never ends does not keep the process alive. */
  cancelTimers(): void {
    for (const cancel of this.#timers) cancel();
  }

  #timeOut(): void {
    const error = `it was not finished within ${formatDuration(this.#options.rules.timeoutMs)}`;
    this.#cutting.abort(new Error(error));
    if (!this.#options.receiver.endsOnAbort) this.#finish({ state: "uncertain", error });
  }

  #finish(receipt: Receipt): void {
    if (this.#hasEnded) return;
    this.#hasEnded = true;
    this.#end();
    // A command may well exit 0 when it is told to end.
    const { aborted, reason } = this.#cutting.signal;
    this.#options.onReceipt(
      aborted ? { ...receipt, state: "uncertain", error: messageOf(reason) } : receipt,
      false,
    );
  }
}
