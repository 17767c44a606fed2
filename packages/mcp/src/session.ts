import { setMaxListeners } from "node:events";
import { type Logger, linkAbort, messageOf, SECOND, sleep, type WakeEntry } from "@linear-inbox/core";
import type { Consumer, Inbox, WakePayload } from "@linear-inbox/host";
import { type Channel, takeWake } from "./channels/channel.js";

export interface SessionOptions {
  /** The default for every tool, and the only consumer that anything is pushed for. */
  consumer: string | undefined;
  logger: Logger;
}

const LOOK_AGAIN_MS = 2 * SECOND;
/** Older ones are forgotten, and then count as another session's. */
const MAX_REMEMBERED_WAKES = 1000;

/** One client's attachment to the inbox. When it ends, the wakes that it has not acknowledged are uncertain. */
export class Session {
  readonly inbox: Inbox;
  readonly #options: SessionOptions;
  readonly #ending = new AbortController();
  /** By consumer. */
  readonly #channels = new Map<string, { channel: Channel; stop(): void }>();
  /** By wake: the attempt that a call returned. A later attempt may have gone to another session. */
  readonly #given = new Map<string, number>();
  #openChannel: ((consumer: Consumer) => Channel) | undefined;

  constructor(inbox: Inbox, options: SessionOptions) {
    this.inbox = inbox;
    this.#options = options;
    setMaxListeners(0, this.#ending.signal);
  }

  reader(name: string | undefined): Promise<Consumer> {
    return this.inbox.consumer(name ?? this.#options.consumer, { create: false });
  }

  /** For wakes, the default is the one consumer that the config gives to MCP, if there is just one. */
  async wakeReader(name: string | undefined): Promise<Consumer> {
    const [only, another] = await this.#mcpConsumers();
    return this.reader(name ?? (another ? undefined : only));
  }

  /** Keeps a channel for each consumer with `mcp: true`, following reloads, until the session ends. */
  async push(openChannel: (consumer: Consumer) => Channel): Promise<void> {
    const { signal } = this.#ending;
    this.#openChannel = openChannel;
    while (!signal.aborted) {
      await this.#followConfig();
      await sleep(this.inbox.clock, LOOK_AGAIN_MS, signal);
    }
  }

  /** The next wake that this session has not yet been given as a result, or undefined after `ms`. */
  async wait(consumer: Consumer, ms: number, cancelled: AbortSignal): Promise<WakePayload | undefined> {
    // A channel that opened after this call could take the wake from under it.
    await this.#followConfig();
    const channel = this.#channels.get(consumer.name)?.channel;
    const wake = await (channel ? channel.wait(ms, cancelled) : takeWake(consumer, cancelled, ms));
    if (wake && !cancelled.aborted) this.#given.set(wake.id, wake.attempt);
    for (const old of [...this.#given.keys()].slice(0, -MAX_REMEMBERED_WAKES)) this.#given.delete(old);
    return wake;
  }

  /** What to do about a wake that is not settled. Acknowledging one that it never saw would lose the work. */
  adviceOn({ id, consumer, attempt }: WakeEntry): string {
    if (this.#given.get(id) === attempt) return `When its work is done, call ack_wake with {"id": "${id}"}.`;
    return this.#channels.get(consumer)?.channel.pushed?.(id)
      ? "It was pushed to this session. If you have not seen it, wait_for_wake returns it while it is open."
      : "This session was not given it, so leave it alone.";
  }

  end(): void {
    this.#ending.abort();
  }

  async #followConfig(): Promise<void> {
    const openChannel = this.#openChannel;
    if (!openChannel) return;
    try {
      const wanted = await this.#mcpConsumers();
      for (const [name, { stop }] of this.#channels) if (!wanted.includes(name)) stop();
      for (const name of wanted.filter((name) => !this.#channels.has(name))) {
        const consumer = await this.reader(name);
        // Another call may have opened it meanwhile.
        if (!this.#channels.has(name)) void this.#runChannel(name, openChannel(consumer));
      }
    } catch (error) {
      this.#options.logger.debug(`the consumers could not be read: ${messageOf(error)}`);
    }
  }

  async #mcpConsumers(): Promise<string[]> {
    const chosen = this.#options.consumer;
    const all = await this.inbox.consumers();
    return all
      .filter(({ name, receiver }) => receiver === "mcp" && name === (chosen ?? name))
      .map(({ name }) => name);
  }

  async #runChannel(name: string, channel: Channel): Promise<void> {
    const link = linkAbort(this.#ending.signal);
    this.#channels.set(name, { channel, stop: link.abort });
    while (!link.signal.aborted) {
      try {
        await channel.run(link.signal);
        break;
      } catch (error) {
        this.#options.logger.warn(`pushing to ${name} failed: ${messageOf(error)}`);
        await sleep(this.inbox.clock, LOOK_AGAIN_MS, link.signal);
      }
    }
    link.release();
    this.#channels.delete(name);
  }
}
