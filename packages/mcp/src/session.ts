import { setMaxListeners } from "node:events";
import {
  type Logger,
  linkAbort,
  MAX_TIMER_MS,
  messageOf,
  Notifier,
  SECOND,
  sleep,
  type WakeStop,
} from "@linear-inbox/core";
import type { Consumer, Inbox, WakeEntry, WakePayload } from "@linear-inbox/host";
import { type Channel, type Send, takeWake } from "./channels/channel.js";
import { StopNotices, stopText } from "./stop-notices.js";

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
  readonly stops = new StopNotices();
  readonly #options: SessionOptions;
  readonly #ending = new AbortController();
  /** By consumer. */
  readonly #channels = new Map<string, { channel: Channel; stop(): void }>();
  /** By wake: the attempt that a call returned. A later attempt may have gone to another session. */
  readonly #given = new Map<string, number>();
  #openChannel: ((consumer: Consumer) => Channel) | undefined;
  #send: Send | undefined;

  constructor(inbox: Inbox, options: SessionOptions) {
    this.inbox = inbox;
    this.#options = options;
    setMaxListeners(0, this.#ending.signal);
  }

  readonly onStop = (stop: WakeStop): Promise<void> => {
    const content = `${stopText(stop)} Then call ack_wake with {"id": "${stop.id}"}.`;
    this.#send?.({ content, meta: { stopped_wake_id: stop.id, consumer: stop.consumer } }).catch((error) =>
      this.#options.logger.warn(`pushing the stop of ${stop.id} failed: ${messageOf(error)}`),
    );
    return this.stops.add(stop);
  };

  reader(name: string | undefined): Promise<Consumer> {
    return this.inbox.consumer(name ?? this.#options.consumer, { create: false });
  }

  /** For wakes, the default is the one consumer that the config gives to MCP, if there is just one. */
  async wakeReader(name: string | undefined): Promise<Consumer> {
    const [only, another] = await this.#mcpConsumers();
    return this.reader(name ?? (another ? undefined : only));
  }

  /** Keeps a channel for each consumer with `mcp: true`, following reloads, until the session ends. */
  async push(send: Send, openChannel: (consumer: Consumer) => Channel): Promise<void> {
    const { signal } = this.#ending;
    this.#openChannel = openChannel;
    this.#send = send;
    const changes = new Notifier();
    const unwatch = this.inbox.onChange(changes.notify);
    while (!signal.aborted) {
      const isCurrent = await this.#followConfig();
      await sleep(this.inbox.clock, LOOK_AGAIN_MS, signal);
      if (isCurrent) await changes.wait(this.inbox.clock, MAX_TIMER_MS, signal);
    }
    unwatch();
  }

  /** The next wake that this session has not yet been given as a result, or undefined after `ms` or at a stop. */
  async wait(consumer: Consumer, ms: number, cancelled: AbortSignal): Promise<WakePayload | undefined> {
    // A channel that opened after this call could take the wake from under it.
    await this.#followConfig();
    const channel = this.#channels.get(consumer.name)?.channel;
    if (!this.stops.isEmpty) return undefined;
    // A wake that is taken lives on this signal, so a stop aborts it only during the wait.
    const { signal, abort } = linkAbort(cancelled);
    const waiting = channel ? channel.wait(ms, signal) : takeWake(consumer, this.onStop, signal, ms);
    const wake = await waiting.finally(this.stops.onAdd(abort));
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

  /** False if it must be tried again. */
  async #followConfig(): Promise<boolean> {
    const openChannel = this.#openChannel;
    if (!openChannel) return true;
    try {
      const wanted = await this.#mcpConsumers();
      for (const [name, { stop }] of this.#channels) if (!wanted.includes(name)) stop();
      for (const name of wanted.filter((name) => !this.#channels.has(name))) {
        const consumer = await this.reader(name);
        // Another call may have opened it meanwhile.
        if (!this.#channels.has(name)) void this.#runChannel(name, openChannel(consumer));
      }
      return true;
    } catch (error) {
      this.#options.logger.debug(`the consumers could not be read: ${messageOf(error)}`);
      return false;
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
    setMaxListeners(0, link.signal);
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
