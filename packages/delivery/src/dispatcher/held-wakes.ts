import { messageOf, type Runtime } from "@linear-inbox/core";
import type { Offer } from "../wakes/claim.js";
import { type Answer, entryOf, type Receipt } from "../wakes/receipt.js";
import type { Wake } from "../wakes/wake.js";
import { Call } from "./call.js";
import type { Client, Request } from "./client.js";

interface Held {
  attempt: number;
  client: Client;
  call: Call;
}

interface Options {
  holder: string;
  runtime: Runtime;
  /** Takes secrets out of what a receiver said, before it is stored. */
  redact(text: string): string;
  onAnswer(): void;
}

const MAX_ERROR_LENGTH = 1000;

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
    const { id, attempt, consumer } = offer.wake;
    const { client, receiver, rules } = offer.claimant;
    const { signal: shutdown, mode } = client.service;
    if (mode === "session" && shutdown.aborted) {
      this.giveBack(offer.wake, "the session ended before it took the wake");
      return;
    }
    client.noteTaken(id, consumer);
    const onReceipt = (receipt: Receipt, stillRunning: boolean): void => {
      if (receipt.state === "unavailable") client.noteRefused(consumer);
      this.#answer({ id, attempt }, receipt, stillRunning);
    };
    const call = new Call(offer, {
      clock: this.#options.runtime.clock,
      receiver,
      rules,
      shutdown,
      onReceipt,
    });
    this.#held.set(id, { attempt, client, call });
  }

  /** For a wake that is this process's, and that no receiver has seen. */
  giveBack(wake: Pick<Wake, "id" | "attempt">, why: string): void {
    if (!this.#held.has(wake.id) && !this.#answers.has(wake.id))
      this.#answer(wake, { state: "unavailable", error: why }, false);
  }

  /** After the commit that stored these answers, and left these wakes. */
  noteStored(answers: readonly Answer[], wakes: readonly Wake[]): void {
    for (const answer of answers) {
      const { id } = answer;
      const client = this.#held.get(id)?.client;
      if (this.#answers.get(id) === answer) this.#answers.delete(id);
      if (!answer.stillRunning) this.#held.delete(id);
      const wake = wakes.find((one) => one.id === id);
      if (!client?.unsettled.delete(id) || !wake) continue;
      try {
        client.service.onWake?.(entryOf(wake));
      } catch (error) {
        this.#options.runtime.logger.warn(`onWake failed: ${messageOf(error)}`);
      }
    }
  }

  /** Ends each of these receivers whose wake the database no longer gives to this process. */
  endLost(ids: readonly string[], wakes: readonly Wake[]): void {
    for (const id of ids) {
      const held = this.#held.get(id);
      const wake = wakes.find((one) => one.id === id);
      if (wake?.holder !== this.#options.holder || wake.attempt !== held?.attempt)
        held?.call.cut("this process no longer holds the wake");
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

  #answer({ id, attempt }: Pick<Wake, "id" | "attempt">, given: Receipt, stillRunning: boolean): void {
    const { holder, redact, onAnswer } = this.#options;
    const receipt =
      "error" in given ? { ...given, error: redact(given.error).slice(0, MAX_ERROR_LENGTH) } : given;
    this.#answers.set(id, { id, attempt, holder, receipt, stillRunning });
    onAnswer();
  }
}
