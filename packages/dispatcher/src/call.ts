import {
  type Clock,
  type Cut,
  formatDuration,
  messageOf,
  type Receiver,
  type WakeRules,
  type WakeStop,
} from "@linear-inbox/core";
import type { Answer, Said } from "@linear-inbox/queue";

export type Outcome = Omit<Answer, "id" | "attempt" | "holder">;

interface CallOptions {
  clock: Clock;
  receiver: Receiver;
  rules: WakeRules;
  /** Once it aborts, the receiver has the grace period to finish. */
  shutdown: AbortSignal;
  /** Called once, or twice if the first is `stillRunning`. */
  onOutcome(outcome: Outcome): void;
}

/** One call of a receiver. Its times are this process's timers, which no jump of the clock moves. */
export class Call {
  /** Resolves once the receiver has returned, which a function may do long after its timeout. */
  readonly ended: Promise<void>;
  readonly #options: CallOptions;
  readonly #cutting = new AbortController();
  readonly #timers: (() => void)[] = [];
  #state: "running" | "cut" | "ended" = "running";
  #isCalled = false;
  #isStopped = false;
  #hasTimedOut = false;
  #cut: Cut | undefined;
  readonly #end: () => void;

  /** `work` calls `onCall` just before it calls the receiver. */
  constructor(work: (signal: AbortSignal, onCall: () => void) => Promise<Said>, options: CallOptions) {
    const { clock, rules, shutdown } = options;
    this.#options = options;
    const after = (ms: number, act: () => void): void => void this.#timers.push(clock.setTimer(act, ms));
    const onShutdown = (): void =>
      after(rules.graceMs, () => this.cut("it was cut short by a shutdown", "shutdown"));
    this.#end = () => {
      this.cancelTimers();
      shutdown.removeEventListener("abort", onShutdown);
    };
    after(rules.timeoutMs, () => this.#timeOut());
    if (shutdown.aborted) onShutdown();
    else shutdown.addEventListener("abort", onShutdown);
    const onCall = (): void => {
      this.#isCalled = true;
    };
    this.ended = work(this.#cutting.signal, onCall).then(
      (receipt) => this.#finish(receipt),
      (error: unknown) => this.#finish({ state: "uncertain", error: messageOf(error) }),
    );
  }

  /** Tells the receiver to end. If it has been called, the wake is uncertain whatever it then answers. */
  cut(why: string, cut?: Cut): void {
    if (this.#state !== "running") return;
    if (!this.#cutting.signal.aborted) this.#cut = cut;
    this.#state = "cut";
    this.#cutting.abort(new Error(why));
    // Only a function can ignore its signal.
    if (this.#options.receiver.kind === "function" && this.#isCalled)
      this.#options.onOutcome({
        receipt: { state: "uncertain", error: why },
        wasCut: true,
        cut: this.#cut,
        stillRunning: true,
      });
  }

  /** Tells the receiver to end, so that its work can be taken up again with a new request. */
  interrupt(): void {
    if (this.#cutting.signal.aborted) return;
    this.#cut = "interrupted";
    this.#cutting.abort(new Error("it was interrupted by a new request"));
  }

  /** The wake is stopped. A session goes on holding its lane until it has taken that in. */
  stop(message: WakeStop): void {
    if (this.#isStopped) return;
    this.#isStopped = true;
    const { receiver } = this.#options;
    const abort = (): void => this.#cutting.abort(new Error(`the wake was stopped: ${message.reason}`));
    if (receiver.kind !== "session") abort();
    else receiver.tell?.(message, this.#cutting.signal).then(abort, () => {});
  }

  /** So that a function which never ends does not keep the process alive. */
  cancelTimers(): void {
    for (const cancel of this.#timers) cancel();
  }

  #timeOut(): void {
    const error = `it was not finished within ${formatDuration(this.#options.rules.timeoutMs)}`;
    this.#hasTimedOut = !this.#cutting.signal.aborted;
    this.#cutting.abort(new Error(error));
    if (this.#options.receiver.kind !== "function") return;
    this.#cut = undefined;
    this.#finish({ state: "uncertain", error });
  }

  #finish(given: Said): void {
    if (this.#state === "ended") return;
    this.#state = "ended";
    this.#end();
    const { receiver, rules, shutdown, onOutcome } = this.#options;
    const { aborted, reason } = this.#cutting.signal;
    // A signal to a whole service reaches its commands too.
    const wasCut = aborted || (shutdown.aborted && given.state === "uncertain");
    const hasFailed =
      receiver.kind === "command" && (this.#hasTimedOut || (given.state === "uncertain" && !wasCut));
    const goesOnElsewhere =
      given.state === "delivered" || (receiver.kind === "http" && given.state === "uncertain");
    const cut = aborted ? this.#cut : "shutdown";
    onOutcome({
      // A command may well exit 0 when it is told to end.
      receipt:
        aborted && (!given.notCalled || this.#hasTimedOut)
          ? { ...given, state: "uncertain", error: messageOf(reason), notCalled: undefined }
          : given,
      wasCut,
      cut: wasCut && !goesOnElsewhere ? cut : undefined,
      goesOnElsewhere,
      ...(hasFailed && rules.pauseAfter > 0 && { pauseAfter: rules.pauseAfter }),
    });
  }
}
