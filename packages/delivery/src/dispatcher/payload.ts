import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { messageOf, type WakePayload, type WakeStop } from "@linear-inbox/core";
import { promptOf } from "../prompt.js";
import type { Receiver } from "../receivers/receiver.js";
import type { Offer } from "../wakes/claim.js";
import type { Receipt } from "../wakes/receipt.js";
import type { Wake } from "../wakes/wake.js";

// What a receiver is given.

function payloadOf({ wake, lane, records }: Offer, dir: string | undefined): WakePayload {
  const { id, consumer, attempt, issue } = wake;
  return {
    id,
    consumer,
    attempt,
    lane: {
      key: wake.lane,
      turn: wake.turn ?? 1,
      session: lane.session,
      ...(issue !== null && { issue }),
      ...(dir !== undefined && { dir }),
      ...(lane.previous !== null && { previous: lane.previous }),
    },
    records,
    prompt: promptOf(id, attempt, records),
  };
}

/** Makes what the wake needs, and calls its receiver. */
export async function deliver(offer: Offer, receiver: Receiver, signal: AbortSignal): Promise<Receipt> {
  const { workdir, timeoutMs } = offer.claimant.rules;
  const dir = workdir === undefined || offer.lane.dir === null ? undefined : join(workdir, offer.lane.dir);
  if (dir !== undefined) {
    try {
      await mkdir(dir, { recursive: true });
    } catch (error) {
      const fix = "Set wake.workdir to a folder that this user can write to";
      return {
        state: "unavailable",
        error: `the lane's folder cannot be made (${messageOf(error)}). ${fix}`,
      };
    }
  }
  signal.throwIfAborted();
  return receiver.call(payloadOf(offer, dir), signal, timeoutMs);
}

export function stopOf({ id, consumer, lane, issue, error = "" }: Wake): WakeStop {
  return { type: "stop", id, consumer, lane: { key: lane, ...(issue !== null && { issue }) }, reason: error };
}

/** `unavailable` if the message must be sent again. */
export async function tell(wake: Wake, receiver: Receiver, signal: AbortSignal): Promise<Receipt> {
  try {
    await receiver.tell?.(stopOf(wake), signal);
    return { state: "consumed" };
  } catch (error) {
    return { state: "unavailable", error: messageOf(error) };
  }
}
