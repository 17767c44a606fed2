import type { StopHandler } from "@linear-inbox/core";
import type { Consumer, WakePayload } from "@linear-inbox/host";
import { MAX_RESULT_LENGTH } from "../results.js";

/** Sends a Claude Code channel message. Nothing says whether it arrived. */
export type Send = (message: { content: string; meta: Record<string, string> }) => Promise<void>;

/** How one session hears of one consumer's work without asking. */
export interface Channel {
  /** Pushes until the signal aborts or the inbox closes. It is called again after a throw. */
  run(signal: AbortSignal): Promise<void>;
  /** Serves a call of `wait_for_wake`. */
  wait(ms: number, cancelled: AbortSignal): Promise<WakePayload | undefined>;
  /** Whether that wake was pushed, and no call has returned it since. */
  pushed?(id: string): boolean;
}

/** The inbox ends the wake's session itself when it closes. */
export function takeWake(
  consumer: Consumer,
  onStop: StopHandler,
  signal: AbortSignal,
  timeout?: number,
): Promise<WakePayload | undefined> {
  return consumer.waitForWake({ signal, timeout, onStop, maxLength: MAX_RESULT_LENGTH });
}
