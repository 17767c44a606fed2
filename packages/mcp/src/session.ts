import { setMaxListeners } from "node:events";
import { type Logger, linkAbort, messageOf, SECOND, sleep, systemClock } from "@linear-inbox/core";
import type { Consumer, Inbox, WakePayload } from "@linear-inbox/host";
import { MAX_RESULT_LENGTH } from "./results.js";

export interface SessionOptions {
  /** The default for every tool, and the only consumer whose wakes are pushed. */
  consumer: string | undefined;
  logger: Logger;
}

type Send = (wake: WakePayload) => Promise<void>;

const LOOK_AGAIN_MS = 2 * SECOND;

/** One client's attachment to the inbox. When it ends, the wakes that it has not acknowledged are uncertain. */
export class Session {
  readonly inbox: Inbox;
  readonly #options: SessionOptions;
  readonly #ending = new AbortController();
  /** By consumer: what stops its push loop. */
  readonly #loops = new Map<string, { abort(): void }>();
  /** By consumer: the wake that was pushed. A push can be dropped in silence, so `wait` gives it too, once. */
  readonly #pushed = new Map<string, WakePayload>();
  readonly #waiters = new Set<() => void>();
  #send: Send | undefined;

  constructor(inbox: Inbox, options: SessionOptions) {
    this.inbox = inbox;
    this.#options = options;
    setMaxListeners(0, this.#ending.signal);
  }

  reader(name: string | undefined): Promise<Consumer> {
    return this.inbox.consumer(name ?? this.#options.consumer, { create: false });
  }

  /** For wakes, the default is the one consumer that the config gives to MCP, if there is just one. */
  async waker(name: string | undefined): Promise<Consumer> {
    const [only, another] = await this.#mcpConsumers();
    return this.reader(name ?? (another ? undefined : only));
  }

  /** Pushes the wakes of each consumer with `mcp: true`, following reloads, until the session ends. */
  async push(send: Send): Promise<void> {
    const { signal } = this.#ending;
    this.#send = send;
    while (!signal.aborted) {
      await this.#followConfig();
      await sleep(systemClock, LOOK_AGAIN_MS, signal);
    }
  }

  /** The next wake that this session has not yet been given as a result, or undefined after `ms`. */
  async wait(consumer: Consumer, ms: number, cancelled: AbortSignal): Promise<WakePayload | undefined> {
    const { name } = consumer;
    // A push loop that started after this call would take the wake from under it.
    await this.#followConfig();
    // The inbox ends the wake's session itself when it closes.
    if (!this.#loops.has(name))
      return consumer.waitForWake({ signal: cancelled, timeout: ms, maxLength: MAX_RESULT_LENGTH });
    const link = linkAbort(cancelled);
    let wake = await this.#unclaimed(name);
    if (!wake) {
      const notice = (): void => void (this.#pushed.has(name) && link.abort());
      this.#waiters.add(notice);
      notice();
      await sleep(systemClock, ms, link.signal);
      this.#waiters.delete(notice);
      wake = cancelled.aborted ? undefined : await this.#unclaimed(name);
    }
    link.release();
    return wake;
  }

  end(): void {
    this.#ending.abort();
  }

  async #followConfig(): Promise<void> {
    const send = this.#send;
    if (!send) return;
    const wanted = await this.#mcpConsumers().catch(() => [...this.#loops.keys()]);
    for (const [name, loop] of this.#loops) if (!wanted.includes(name)) loop.abort();
    for (const name of wanted) if (!this.#loops.has(name)) void this.#pushLoop(name, send);
  }

  async #mcpConsumers(): Promise<string[]> {
    const chosen = this.#options.consumer;
    const all = await this.inbox.consumers();
    return all
      .filter(({ name, receiver }) => receiver === "mcp" && name === (chosen ?? name))
      .map(({ name }) => name);
  }

  async #unclaimed(consumer: string): Promise<WakePayload | undefined> {
    const wake = this.#pushed.get(consumer);
    this.#pushed.delete(consumer);
    const open = wake ? await this.inbox.wakes({ consumer, state: "delivered" }) : [];
    return open.some(({ id }) => id === wake?.id) ? wake : undefined;
  }

  async #pushLoop(name: string, send: Send): Promise<void> {
    const link = linkAbort(this.#ending.signal);
    const { signal } = link;
    this.#loops.set(name, link);
    while (!signal.aborted) {
      try {
        const wake = await (await this.reader(name)).waitForWake({ signal, maxLength: MAX_RESULT_LENGTH });
        if (!wake) break;
        this.#pushed.set(name, wake);
        for (const notice of this.#waiters) notice();
        await send(wake);
      } catch (error) {
        this.#options.logger.warn(`pushing to ${name} failed: ${messageOf(error)}`);
        await sleep(systemClock, LOOK_AGAIN_MS, signal);
      }
    }
    link.release();
    this.#loops.delete(name);
  }
}
