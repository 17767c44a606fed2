import type { Logger } from "@linear-inbox/core";
import type { Answer, Wake } from "@linear-inbox/queue";
import type { Outcome } from "./call.js";
import { withoutSecrets } from "./result.js";

export type Attempt = Pick<Wake, "id" | "attempt" | "seqs">;

/** What receivers have answered, until it is stored. Of a wake, only the latest attempt's answer is kept. */
export class Receipts {
  readonly #holder: string;
  readonly #redact: (text: string) => string;
  readonly #logger: Logger;
  readonly #answers = new Map<string, Answer>();

  /** `redact` takes secrets out of what a receiver said. */
  constructor(holder: string, redact: (text: string) => string, logger: Logger) {
    this.#logger = logger;
    this.#holder = holder;
    this.#redact = redact;
  }

  all(): Answer[] {
    return [...this.#answers.values()];
  }

  /** 0 if the wake has no answer here. */
  attemptOf(id: string): number {
    return this.#answers.get(id)?.attempt ?? 0;
  }

  add({ id, attempt, seqs }: Attempt, outcome: Outcome): void {
    if (this.attemptOf(id) > attempt) return;
    const receipt = withoutSecrets(outcome.receipt, this.#redact);
    for (const why of new Set(receipt.leftOut))
      this.#logger.warn(`${id}: part of the result is left out: ${why}`);
    this.#answers.set(id, {
      ...outcome,
      id,
      attempt,
      holder: this.#holder,
      receipt,
      recordCount: seqs.length,
    });
  }

  /** An answer that came while these were being stored stays. */
  noteStored(answers: readonly Answer[]): void {
    for (const answer of answers)
      if (this.#answers.get(answer.id) === answer) this.#answers.delete(answer.id);
  }
}
