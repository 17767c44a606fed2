import { plain } from "@linear-inbox/command";
import { messageOf, type Receipt, type Runtime } from "@linear-inbox/core";
import type { Offer } from "../wakes/claim.js";
import { type Answer, entryOf } from "../wakes/receipt.js";
import type { Wake } from "../wakes/wake.js";
import { Call, type Outcome } from "./call.js";
import type { Client, Request } from "./client.js";
import { deliver, stopOf, tell } from "./payload.js";

interface Held {
  attempt: number;
  client: Client;
  call: Call;
  /** It only carries word of a stop. */
  isMessage: boolean;
  /** Someone has said that the work is done. */
  isAcknowledged?: boolean;
}

interface Options {
  holder: string;
  runtime: Runtime;
  /** Takes secrets out of what a receiver said, before it is stored. */
  redact(text: string): string;
  onAnswer(): void;
}

type Attempt = Pick<Wake, "id" | "attempt">;

/** The receivers at work in this process, and their answers until those are stored. */
export class HeldWakes {
  readonly #options: Options;
  readonly #held = new Map<string, Held>();
  readonly #answers = new Map<string, Answer>();

  constructor(options: Options) {
    this.#options = options;
  }

  get size(): number {
    return this.#held.size;
  }

  ids(): string[] {
    return [...this.#held.keys()];
  }

  answers(): Answer[] {
    return [...this.#answers.values()];
  }

  start(offer: Offer<Request>): void {
    const { wake, claimant } = offer;
    const { client, receiver } = claimant;
    if (receiver.kind === "session" && client.service.signal.aborted) {
      this.giveBack(wake, "the session ended before it took the wake");
      return;
    }
    // An earlier attempt that was given up while this process was frozen may not have ended yet.
    this.#held.get(wake.id)?.call.cancelTimers();
    const call = this.#call(
      claimant,
      wake,
      (signal) => deliver(offer, signal, () => this.#held.get(wake.id)?.isAcknowledged === true),
      (outcome) => {
        if (outcome.receipt.state === "unavailable") client.noteRefused(wake);
        return outcome;
      },
    );
    this.#held.set(wake.id, { attempt: wake.attempt, client, call, isMessage: false });
  }

  /** Tells the place where a stopped wake's work goes on. */
  startMessage(claimant: Request, wake: Wake): void {
    const call = this.#call(
      claimant,
      wake,
      (signal) => tell(wake, claimant.receiver, signal),
      (outcome) => {
        const { receipt } = outcome;
        if ("error" in receipt)
          this.#options.runtime.logger.warn(
            `${wake.consumer} has not been told that ${wake.id} is stopped: ${this.#options.redact(receipt.error)}`,
          );
        return { ...outcome, goesOnElsewhere: receipt.state !== "consumed" };
      },
    );
    this.#held.set(wake.id, { attempt: wake.attempt, client: claimant.client, call, isMessage: true });
  }

  /** For a wake that is this process's, and that no receiver has seen. */
  giveBack(wake: Attempt & Pick<Wake, "tellAt">, why: string): void {
    if (this.#latestAttempt(wake.id) >= wake.attempt) return;
    this.#answer(wake, {
      receipt: { state: "unavailable", error: why },
      goesOnElsewhere: Boolean(wake.tellAt),
    });
  }

  /** After the commit that stored these answers, and left these wakes. */
  noteStored(answers: readonly Answer[], wakes: readonly Wake[]): void {
    for (const answer of answers) {
      const { id } = answer;
      const held = this.#held.get(id);
      if (this.#answers.get(id) === answer) this.#answers.delete(id);
      if (held && held.attempt > answer.attempt) continue;
      if (!answer.stillRunning) this.#held.delete(id);
      const wake = wakes.find((one) => one.id === id);
      if (!held?.client.unsettled.delete(id) || !wake || held.isMessage) continue;
      try {
        held.client.service.onWake?.(entryOf(wake));
      } catch (error) {
        this.#options.runtime.logger.warn(`onWake failed: ${messageOf(error)}`);
      }
    }
  }

  /** Ends each of these receivers whose wake is stopped, or no longer this process's. */
  follow(ids: readonly string[], wakes: readonly Wake[]): void {
    for (const id of ids) {
      const held = this.#held.get(id);
      const wake = wakes.find((one) => one.id === id);
      if (wake?.holder !== this.#options.holder || wake.attempt !== held?.attempt)
        held?.call.cut("this process no longer holds the wake");
      else if (wake.state === "stopped" && !held.isMessage) held.call.stop(stopOf(wake));
      else if (wake.state === "consumed") held.isAcknowledged = true;
    }
  }

  /** Stops waiting for a client's receipts. They are still stored if the database returns in time. */
  abandon(client: Client): void {
    for (const id of client.unsettled) {
      if (!this.#answers.has(id)) continue;
      this.#options.runtime.logger.warn(
        `the receipt of ${id} was not stored, so that wake will be uncertain`,
      );
      client.unsettled.delete(id);
    }
  }

  /** What has not ended, or has no stored receipt, when the dispatcher stops. */
  unfinished(): Promise<unknown>[] {
    const calls = [...this.#held.values()].map(({ call }) => call);
    for (const call of calls) call.cancelTimers();
    return [...calls.map(({ ended }) => ended), ...this.answers().map(() => Promise.resolve())];
  }

  #call(
    { client, receiver, rules, consumer }: Request,
    wake: Attempt,
    work: (signal: AbortSignal) => Promise<Receipt>,
    read: (outcome: Outcome) => Outcome,
  ): Call {
    client.noteTaken(wake.id, consumer);
    const onOutcome = (outcome: Outcome): void => this.#answer(wake, read(outcome));
    return new Call(work, {
      clock: this.#options.runtime.clock,
      receiver,
      rules,
      shutdown: client.service.signal,
      onOutcome,
    });
  }

  #latestAttempt(id: string): number {
    return Math.max(this.#held.get(id)?.attempt ?? 0, this.#answers.get(id)?.attempt ?? 0);
  }

  #answer({ id, attempt }: Attempt, outcome: Outcome): void {
    if (this.#latestAttempt(id) > attempt) return;
    const { holder, redact, onAnswer } = this.#options;
    const { reply } = outcome.receipt;
    const given = reply ? { ...outcome.receipt, reply: redact(reply) } : outcome.receipt;
    const receipt = "error" in given ? { ...given, error: messageOf(redact(plain(given.error))) } : given;
    this.#answers.set(id, { ...outcome, id, attempt, holder, receipt });
    onAnswer();
  }
}
