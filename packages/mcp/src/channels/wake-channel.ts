import { linkAbort, sleep } from "@linear-inbox/core";
import type { Consumer, Inbox, WakePayload } from "@linear-inbox/host";
import { wakeText } from "../results.js";
import { type Channel, type Send, takeWake } from "./channel.js";

/** Takes each wake and pushes it whole. A push can be dropped in silence, so `wait` gives it too, once. */
export function wakeChannel(inbox: Inbox, consumer: Consumer, send: Send): Channel {
  const waiters = new Set<() => void>();
  let pushed: WakePayload | undefined;

  async function takePushed(): Promise<WakePayload | undefined> {
    const wake = pushed;
    pushed = undefined;
    const open = wake ? await inbox.wakes({ consumer: consumer.name, state: "delivered" }) : [];
    return open.some(({ id }) => id === wake?.id) ? wake : undefined;
  }

  return {
    async run(signal) {
      for (let wake = await takeWake(consumer, signal); wake; wake = await takeWake(consumer, signal)) {
        pushed = wake;
        for (const notify of waiters) notify();
        await send({
          // The host wraps the content in a <channel> tag, which is a fence too.
          content: wakeText(wake).replace(/<(?=\s*\/?\s*channel)/gi, "&lt;"),
          meta: { wake_id: wake.id, consumer: wake.consumer, attempt: String(wake.attempt) },
        });
      }
    },
    async wait(ms, cancelled) {
      const ready = await takePushed();
      if (ready) return ready;
      const link = linkAbort(cancelled);
      waiters.add(link.abort);
      if (!pushed) await sleep(inbox.clock, ms, link.signal);
      waiters.delete(link.abort);
      link.release();
      return cancelled.aborted ? undefined : takePushed();
    },
    pushed: (id) => pushed?.id === id,
  };
}
