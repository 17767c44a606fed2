import { linkAbort, type StopHandler, sleep } from "@linear-inbox/core";
import type { Consumer, Inbox, WakePayload } from "@linear-inbox/host";
import { wakeText } from "../wake-text.js";
import { type Channel, type Send, takeWake } from "./channel.js";

/** Takes each wake and pushes it whole. A push can be dropped in silence, so `wait` gives it too, once. */
export function wakeChannel(inbox: Inbox, consumer: Consumer, send: Send, onStop: StopHandler): Channel {
  const waiters = new Set<() => void>();
  /** By id, oldest first. Each lane may have one. */
  const pushed = new Map<string, WakePayload>();

  async function forgetSettled(): Promise<void> {
    // One that is pushed during the read may not be in its answer.
    const known = [...pushed.values()];
    if (known.length === 0) return;
    const open = await inbox.wakes({ consumer: consumer.name, state: "delivered", limit: 1000 });
    for (const wake of known) {
      const isOpen = open.some(({ id, attempt }) => id === wake.id && attempt === wake.attempt);
      if (!isOpen && pushed.get(wake.id) === wake) pushed.delete(wake.id);
    }
  }

  async function takePushed(cancelled: AbortSignal): Promise<WakePayload | undefined> {
    await forgetSettled();
    const [wake] = cancelled.aborted ? [] : pushed.values();
    if (wake) pushed.delete(wake.id);
    return wake;
  }

  return {
    async run(signal) {
      const take = () => takeWake(consumer, onStop, signal);
      for (let wake = await take(); wake; wake = await take()) {
        pushed.set(wake.id, wake);
        for (const notify of waiters) notify();
        await send({
          // The host wraps the content in a <channel> tag, which is a fence too.
          content: wakeText(wake).replace(/<(?=\s*\/?\s*channel)/gi, "&lt;"),
          meta: { wake_id: wake.id, consumer: wake.consumer, attempt: String(wake.attempt) },
        });
        await forgetSettled();
      }
    },
    async wait(ms, cancelled) {
      const ready = await takePushed(cancelled);
      if (ready || cancelled.aborted) return ready;
      const link = linkAbort(cancelled);
      waiters.add(link.abort);
      if (pushed.size === 0) await sleep(inbox.clock, ms, link.signal);
      waiters.delete(link.abort);
      link.release();
      return takePushed(cancelled);
    },
    pushed: (id) => pushed.has(id),
  };
}
