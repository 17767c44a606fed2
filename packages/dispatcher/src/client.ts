import {
  InboxError,
  type InboxRecord,
  type IssueCheck,
  type Receiver,
  type WakeRules,
} from "@linear-inbox/core";
import type { Claimant, Said, WakeEntry } from "@linear-inbox/queue";
import type { Brief } from "./prompt.js";

/** A consumer, with the receiver that this process has for it. */
export interface Target {
  consumer: string;
  rules: WakeRules;
  receiver: Receiver;
  /** Gathers what a wake has besides its records. If it throws, the wake is `unavailable`. */
  brief?:
    | ((records: readonly InboxRecord[], signal: AbortSignal) => Promise<Brief & Partial<IssueCheck>>)
    | undefined;
  /** A wake takes no further record once their JSON is this long. */
  maxLength?: number | undefined;
}

export interface Service {
  /**
   * - `continuous`: until the signal aborts.
   * - `once`: until nothing is left or the receivers are unavailable, with no wait for the coalescing window.
   * - `session`: takes one wake as `delivered`, and holds it until it is settled or the signal aborts.
   */
  mode: "continuous" | "once" | "session";
  /** Asked anew each time, so that a reload applies at once. */
  targets(): readonly Target[];
  signal: AbortSignal;
  /** Once it aborts, a session that has had a look and found nothing ends. */
  giveUp?: AbortSignal | undefined;
  /** Whether it fails when its consumer is removed. Otherwise the other targets go on. */
  isOwnConsumer?: boolean | undefined;
  onWake?: ((wake: WakeEntry) => void) | undefined;
}

export type Request = Claimant & Pick<Target, "receiver" | "brief"> & { client: Client };

const MAX_WAKE_LENGTH = 20_000_000;

/** One caller's use of the dispatcher. */
export class Client {
  readonly service: Service;
  readonly done: Promise<void>;
  /** Its wakes that have no stored receipt yet. */
  readonly unsettled = new Set<string>();
  /** Ends `done`, with the error if there is one. */
  finish = (): void => {};
  error: unknown;
  /** Failed steps since its signal aborted. */
  triesAtShutdown = 0;
  /** A receiver that has just come need not sit out an earlier one's backoff. */
  readonly #known = new Set<string>();
  /** In a one-shot call, a lane that has been refused is not offered again. */
  readonly #refused: { consumer: string; lane: string }[] = [];
  #hasTaken = false;
  #foundNothing = false;

  constructor(service: Service) {
    this.service = service;
    this.done = new Promise((resolve, reject) => {
      this.finish = () => (this.error === undefined ? resolve() : reject(this.error));
    });
  }

  get #wantsMore(): boolean {
    const { mode, signal, giveUp } = this.service;
    if (signal.aborted || this.error !== undefined) return false;
    return mode !== "session" || !(this.#hasTaken || (giveUp?.aborted && this.#foundNothing));
  }

  get isFinished(): boolean {
    if (this.unsettled.size > 0) return false;
    return !this.#wantsMore || (this.service.mode === "once" && this.#foundNothing);
  }

  requests(): Request[] {
    const { mode } = this.service;
    // While it waits for its last receivers, it still passes stops on to them.
    if (!this.#wantsMore && (mode === "session" || this.unsettled.size === 0)) return [];
    const slots = mode === "session" ? 1 : Number.POSITIVE_INFINITY;
    return this.service
      .targets()

      .map(({ maxLength = MAX_WAKE_LENGTH, ...target }) => ({
        ...target,
        maxLength,
        client: this,
        slots: this.#wantsMore ? slots : 0,
        state: mode === "session" ? "delivered" : "offered",
        skipsWindow: mode === "once",
        refused: this.#refused.flatMap(({ consumer, lane }) => (consumer === target.consumer ? lane : [])),
        tells: mode !== "session" && target.receiver.tell !== undefined,
        skipsBackoff: mode === "once" || !this.#known.has(target.consumer),
      }));
  }

  /** After a claim for these requests, which left nothing more to claim at once. */
  noteLook(requests: readonly Request[]): void {
    for (const { consumer } of requests) this.#known.add(consumer);
    this.#foundNothing = this.unsettled.size === 0;
  }

  /** After a failed step. With no receipt to store, a one-shot call does not wait for the database. */
  noteFailure(error: unknown): void {
    if (error instanceof InboxError && error.code === "usage") this.error = error;
    this.#foundNothing = this.unsettled.size === 0;
  }

  noteTaken(id: string, consumer: string): void {
    this.unsettled.add(id);
    this.#known.add(consumer);
    this.#hasTaken = true;
    this.#foundNothing = false;
  }

  noteUnavailable(wake: { consumer: string; lane: string }, { notCalled }: Said): void {
    if (this.service.mode === "once" && !notCalled) this.#refused.push(wake);
    // A session never saw it, and goes on waiting.
    this.#hasTaken = false;
  }
}
