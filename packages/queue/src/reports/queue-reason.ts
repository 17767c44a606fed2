import type { ConsumerStatus, QueueReason } from "./types.js";

/** What all the lanes of a consumer wait for. */
export interface SharedWaits extends Pick<ConsumerStatus, "following" | "attached" | "running" | "pause"> {
  /** Its receiver refuses every lane, and not just some. */
  isAway: boolean;
  isFull: boolean;
}

/** What a lane's own row says. */
export type OwnWait = Extract<QueueReason, "blocked" | "backoff" | "retry" | "coalescing" | "ready">;

/** Of all that a lane waits for, the one that most needs someone or will last longest. */
export function queueReason(shared: SharedWaits, own: OwnWait, lane?: string): QueueReason {
  const wake = shared.running.find((open) => open.lane === lane);
  if (!shared.following) return "following-off";
  if (wake?.state === "stopped") return "stopping";
  if (own === "blocked") return own;
  if (shared.isAway) return "backoff";
  if (wake) return "open-wake";
  if (shared.pause) return "paused";
  if (shared.isFull) return "concurrency";
  return shared.attached || own === "backoff" ? own : "no-receiver";
}
