import { createHash } from "node:crypto";
import type { Happening } from "./happenings.js";
import type { Scheduler } from "./scheduler.js";

export type Invariant =
  | "stored once"
  | "stored or noticed"
  | "only what is wanted"
  | "cursor never moves back"
  | "unread counts are true"
  | "consumed or listed"
  | "kept until consumed"
  | "only to whom it is for"
  | "only when addressed"
  | "nothing withdrawn starts a receiver"
  | "every request is answered"
  | "a blocked assignment waits"
  | "only a request cuts in"
  | "never offered again by itself"
  | "resumed only once it has ended"
  | "one at work in a lane"
  | "no more than concurrency"
  | "order within a lane"
  | "no lane starves"
  | "nothing stopped comes again"
  | "nothing newer is withdrawn"
  | "a stop reaches its receiver"
  | "a receipt is stored"
  | "loop guard holds"
  | "not marked read early"
  | "no uncaught error"
  | "settles";

export interface Breach {
  invariant: Invariant;
  detail: string;
}

/** The history as text, how often each kind of thing happened, and the first invariant that broke. */
export class Journal {
  readonly lines: string[] = [];
  readonly counts: Partial<Record<Happening, number>> = {};
  breach: Breach | undefined;
  /** Whether the outcome has been taken from it. */
  isClosed = false;
  readonly #scheduler: Scheduler;
  readonly #wakeNames = new Map<string, string>();

  constructor(scheduler: Scheduler) {
    this.#scheduler = scheduler;
  }

  say(text: string): void {
    this.lines.push(`${(this.#scheduler.elapsed / 1000).toFixed(3).padStart(11)}  ${this.#replayable(text)}`);
  }

  count(what: Happening, text?: string): void {
    this.counts[what] = (this.counts[what] ?? 0) + 1;
    if (text !== undefined) this.say(`${what}: ${text}`);
  }

  /** It does not throw, since the product would catch that. */
  check(holds: unknown, invariant: Invariant, detail: string): void {
    if (holds || this.breach) return;
    this.breach = { invariant, detail: this.#replayable(detail) };
    this.say(`BROKEN ${invariant}: ${detail}`);
  }

  digest(): string {
    return createHash("sha256").update(this.lines.join("\n")).digest("hex").slice(0, 16);
  }

  /** Wake ids are the one thing that the seed does not decide, so they are numbered. UUIDs are cut short. */
  #replayable(text: string): string {
    return text.replace(/(?<=[0-9a-f]{8})-[0-9a-f-]{27}/g, "").replace(/wake_[0-9a-f]{16}/g, (id) => {
      const name = this.#wakeNames.get(id) ?? `wake ${this.#wakeNames.size + 1}`;
      this.#wakeNames.set(id, name);
      return name;
    });
  }
}
