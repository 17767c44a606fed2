import { Client, type Service } from "./client.js";
import { type DispatcherContext, Loop } from "./loop.js";

/** Serves all the receivers of one open inbox from one loop, which runs only while it has a caller. */
export class Dispatcher {
  readonly #context: DispatcherContext;
  #loop: Loop | undefined;

  constructor(context: DispatcherContext) {
    this.#context = context;
  }

  /** Resolves when the service has ended and its receipts are stored. */
  async serve(service: Service): Promise<void> {
    const client = new Client(service);
    const isRunning = this.#loop !== undefined;
    const loop = this.#loop ?? new Loop(this.#context);
    this.#loop = loop;
    loop.add(client);
    if (!isRunning) {
      void loop.run(() => {
        this.#loop = undefined;
      });
    }
    const signals = [service.signal, service.giveUp];
    const onAbort = (): void => loop.notify();
    for (const signal of signals) signal?.addEventListener("abort", onAbort);
    try {
      await client.done;
    } finally {
      for (const signal of signals) signal?.removeEventListener("abort", onAbort);
    }
  }

  /** Call it when a service's targets have changed. */
  lookAgain(): void {
    this.#loop?.lookAgain();
  }
}
