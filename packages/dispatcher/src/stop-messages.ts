import { messageOf, type Receipt, type Runtime } from "@linear-inbox/core";
import type { MessageResult, Wake } from "@linear-inbox/queue";
import { Call } from "./call.js";
import type { Client, Request } from "./client.js";
import { stopOf } from "./payload.js";

interface Options {
  runtime: Runtime;
  redact(text: string): string;
  onResult(): void;
}

/** Word to the places where the work of stopped wakes goes on, each until its result is stored. */
export class StopMessages {
  readonly #options: Options;
  readonly #sending = new Map<string, { client: Client; call: Call }>();
  readonly #results = new Map<string, MessageResult>();

  constructor(options: Options) {
    this.#options = options;
  }

  ids(): string[] {
    return [...this.#sending.keys()];
  }

  calls(): Call[] {
    return [...this.#sending.values()].map(({ call }) => call);
  }

  results(): MessageResult[] {
    return [...this.#results.values()];
  }

  send({ client, receiver, rules }: Request, wake: Wake): void {
    const { runtime, redact, onResult } = this.#options;
    const { id, consumer } = wake;
    client.noteTaken(id, consumer);
    const tell = async (signal: AbortSignal, onCall: () => void): Promise<Receipt> => {
      onCall();
      await receiver.tell?.(stopOf(wake), signal);
      return { state: "consumed" };
    };
    const call = new Call(tell, {
      clock: runtime.clock,
      receiver,
      rules,
      shutdown: client.service.signal,
      onOutcome: ({ receipt, stillRunning }) => {
        if ("error" in receipt)
          runtime.logger.warn(
            `${consumer} has not been told that ${id} is stopped: ${redact(messageOf(receipt.error))}`,
          );
        if (stillRunning) client.unsettled.delete(id);
        else this.#results.set(id, { id, isTold: receipt.state === "consumed" });
        onResult();
      },
    });
    this.#sending.set(id, { client, call });
  }

  /** For a message that is this process's to send, though the answer to its claim was lost. */
  giveBack(id: string): void {
    if (this.#sending.has(id) || this.#results.has(id)) return;
    this.#results.set(id, { id, isTold: false });
    this.#options.onResult();
  }

  noteStored(results: readonly MessageResult[]): void {
    for (const { id } of results) {
      this.#sending.get(id)?.client.unsettled.delete(id);
      this.#sending.delete(id);
      this.#results.delete(id);
    }
  }
}
