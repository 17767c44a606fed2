import { join } from "node:path";
import { type LaneEnd, messageOf, withDeadline } from "@linear-inbox/core";
import {
  ENDING_MS,
  type EndedLane,
  nextEndedLane,
  settleEndedLane,
  takeEndedLane,
} from "@linear-inbox/queue";
import type { Target } from "./client.js";
import type { DispatcherContext } from "./loop.js";

/** A receiver that is told to end has the rest of the lane's hold to do so. */
const TELL_MS = ENDING_MS / 2;

function laneEndOf({ consumer, lane: key, issue, dir, reason }: EndedLane, workdir?: string): LaneEnd {
  const folder = workdir !== undefined && dir !== null && { dir: join(workdir, dir) };
  return { consumer, lane: { key, ...(issue !== null && { issue }), ...folder }, reason };
}

/** Tells a receiver of its lanes that have ended, one by one. It stops at the first failure. */
export async function tellLaneEnds(
  { store, runtime, redact }: DispatcherContext,
  { consumer, receiver, rules }: Target,
  signal: AbortSignal,
): Promise<void> {
  const { onLaneEnd } = receiver;
  if (!onLaneEnd || !rules.following) return;
  const expired = (): Error => new Error("it did not finish within a minute");
  while (!signal.aborted && (await store.read((tx) => nextEndedLane(tx, consumer)))) {
    const ended = await store.write((tx) => takeEndedLane(tx, consumer));
    if (!ended) return;
    const isTold = await withDeadline({ clock: runtime.clock, ms: TELL_MS, signal, expired }, (deadline) =>
      onLaneEnd(laneEndOf(ended, rules.workdir), deadline),
    ).then(
      () => true,
      (error: unknown) => {
        const why = redact(messageOf(error));
        runtime.logger.warn(
          `${consumer} is told again later that ${ended.issue ?? ended.lane} has ended: ${why}`,
        );
        return false;
      },
    );
    await store.write((tx) => settleEndedLane(tx, ended, isTold));
    if (!isTold) return;
  }
}
