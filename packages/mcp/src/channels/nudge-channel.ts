import { linkAbort, MINUTE, SECOND, type StopHandler, sleep } from "@linear-inbox/core";
import type { Consumer, Inbox } from "@linear-inbox/host";
import { type Channel, type Send, takeWake } from "./channel.js";

/** A nudge can be dropped in silence. */
const REPEAT_MS = 3 * MINUTE;
const MIN_GAP_MS = 2 * SECOND;

/** Pushes only that work is waiting, and takes nothing, so a session that never answers loses nothing. */
export function nudgeChannel({ clock }: Inbox, consumer: Consumer, send: Send, onStop: StopHandler): Channel {
  const { name } = consumer;
  const content = `Work is waiting for ${name}. Call wait_for_wake with {"consumer": "${name}"} to take it.`;
  let openCalls = 0;
  let onCallEnd = (): void => {};

  return {
    async run(signal) {
      while (!signal.aborted) {
        const answered = linkAbort(signal);
        onCallEnd = answered.abort;
        try {
          if (!(await consumer.waitForWork({ signal }))) return;
          // An open call takes the work by itself, and one that has just ended may have.
          if (openCalls === 0 && !answered.signal.aborted) {
            await send({ content, meta: { consumer: name } });
            await sleep(clock, MIN_GAP_MS, signal);
          }
          await sleep(clock, REPEAT_MS - MIN_GAP_MS, answered.signal);
        } finally {
          answered.release();
        }
      }
    },
    async wait(ms, cancelled) {
      openCalls++;
      try {
        return await takeWake(consumer, onStop, cancelled, ms);
      } finally {
        openCalls--;
        onCallEnd();
      }
    },
  };
}
