import { HOUR } from "@linear-inbox/core";
import type { SourceState } from "./state.js";

/** What a request other than a poll is for. */
export type Purpose = "answer" | "other";

/** The part of each quota that such a request leaves alone. Polls slow down only well below both. */
export const RESERVES: Record<Purpose, number> = { answer: 0.2, other: 0.3 };

/** How long until both quotas, which refill steadily, have more left than the reserve. */
export function reserveWaitMs({ quota }: SourceState, purpose: Purpose, now: number): number {
  const passed = now - (quota?.at ?? 0);
  // The clock was set back, so only a request can tell what is left.
  if (passed < 0) return 0;
  const waits = [quota?.requests, quota?.complexity].map((window) =>
    window?.limit ? (RESERVES[purpose] - (window.remaining - 1) / window.limit) * HOUR - passed : 0,
  );
  return Math.ceil(Math.max(0, ...waits));
}
