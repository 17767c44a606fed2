import { messageOf, type Runtime } from "@linear-inbox/core";
import {
  type Answer,
  entryOf,
  type Interruptible,
  LEASE_MS,
  type Offer,
  type Wake,
} from "@linear-inbox/queue";
import { Call, type Outcome } from "./call.js";
import type { Client, Request } from "./client.js";
import { deliver, type Knowledge, stopOf } from "./payload.js";
import type { Attempt, Receipts } from "./receipts.js";

interface Running {
  attempt: number;
  client: Client;
  call: Call;
  /** Set while a new request would cut in on it. */
  interruptible: Interruptible | undefined;
  /** Someone has said that the work is done. */
  isAcknowledged?: boolean;
}

interface Options {
  holder: string;
  runtime: Runtime;
  receipts: Receipts;
  onAnswer(): void;
}

/** The receivers at work in this process, each until its last answer is stored. */
export class RunningWakes {
  readonly #options: Options;
  readonly #running = new Map<string, Running>();
  #lookedAt: number;

  constructor(options: Options) {
    this.#options = options;
    this.#lookedAt = options.runtime.clock.now();
  }

  /** `at` is when a step that has committed read the database. */
  noteLook(at: number): void {
    this.#lookedAt = at;
  }

  ids(): string[] {
    return [...this.#running.keys()];
  }

  start(offer: Offer<Request>): void {
    const { wake, claimant } = offer;
    const { client, receiver, rules } = claimant;
    const shutdown = client.service.signal;
    if (receiver.kind === "session" && shutdown.aborted) {
      this.giveBack(wake, "the session ended before it took the wake");
      return;
    }
    // An earlier attempt that was given up while this process was frozen may not have ended yet.
    this.#running.get(wake.id)?.call.cancelTimers();
    client.noteTaken(wake.id, wake.consumer);
    const call = new Call(
      (signal, onCall) => deliver(offer, signal, () => this.#knowledgeOf(wake.id), onCall),
      {
        clock: this.#options.runtime.clock,
        receiver,
        rules,
        shutdown,
        onOutcome: (outcome) => {
          if (outcome.receipt.state === "unavailable") client.noteUnavailable(wake, outcome.receipt);
          if (this.#attemptOf(wake.id) <= wake.attempt) this.#answer(wake, outcome);
        },
      },
    );
    const interruptible = rules.interrupts ? { ...wake, lastSeq: offer.lastSeq, rules } : undefined;
    this.#running.set(wake.id, { attempt: wake.attempt, client, call, interruptible });
  }

  /** For a wake that is this process's, and that no receiver has seen. */
  giveBack(wake: Attempt, why: string): void {
    if (Math.max(this.#attemptOf(wake.id), this.#options.receipts.attemptOf(wake.id)) < wake.attempt)
      this.#answer(wake, { receipt: { state: "unavailable", error: why } });
  }

  /** After the commit that stored these answers, and left these wakes. */
  noteStored(answers: readonly Answer[], wakes: readonly Wake[]): void {
    for (const { id, attempt, stillRunning, receipt } of answers) {
      const running = this.#running.get(id);
      if (!running || running.attempt > attempt) continue;
      if (!stillRunning) this.#running.delete(id);
      const wake = wakes.find((one) => one.id === id);
      if (!running.client.unsettled.delete(id) || !wake || receipt.notCalled) continue;
      try {
        running.client.service.onWake?.(entryOf(wake));
      } catch (error) {
        this.#options.runtime.logger.warn(`onWake failed: ${messageOf(error)}`);
      }
    }
  }

  /** Ends each of these receivers whose wake is stopped, or no longer this process's. */
  follow(ids: readonly string[], wakes: readonly Wake[]): void {
    for (const id of ids) {
      const running = this.#running.get(id);
      const wake = wakes.find((one) => one.id === id);
      if (wake?.holder !== this.#options.holder || wake.attempt !== running?.attempt)
        running?.call.cut("this process no longer holds the wake");
      else if (wake.state === "stopped") running.call.stop(stopOf(wake));
      else if (wake.state === "consumed") running.isAcknowledged = true;
    }
  }

  interruptible(): Interruptible[] {
    return [...this.#running.values()].flatMap(({ interruptible }) => interruptible ?? []);
  }

  interrupt(ids: readonly string[]): void {
    for (const running of ids.flatMap((id) => this.#running.get(id) ?? [])) {
      running.interruptible = undefined;
      running.call.interrupt();
    }
  }

  calls(): Call[] {
    return [...this.#running.values()].map(({ call }) => call);
  }

  /** After a freeze or a sleep, a rival may have stopped the wake or taken it up, and only the next step would tell. */
  #knowledgeOf(id: string): Knowledge {
    if (Math.abs(this.#options.runtime.clock.now() - this.#lookedAt) > LEASE_MS) return "outdated";
    return this.#running.get(id)?.isAcknowledged ? "acknowledged" : "held";
  }

  #attemptOf(id: string): number {
    return this.#running.get(id)?.attempt ?? 0;
  }

  #answer(wake: Attempt, outcome: Outcome): void {
    this.#options.receipts.add(wake, outcome);
    this.#options.onAnswer();
  }
}
