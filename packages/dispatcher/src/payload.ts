import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import {
  InboxError,
  type IssueCheck,
  messageOf,
  toFault,
  type WakePayload,
  type WakeStop,
} from "@linear-inbox/core";
import type { NotCalled, Offer, Said, Wake } from "@linear-inbox/queue";
import type { Request } from "./client.js";
import { reasonNotToCall, withPresentTexts } from "./issue-check.js";
import { type Brief, promptOf } from "./prompt.js";
import { forOneIssue } from "./result.js";

// What a receiver is given.

function payloadOf(
  { wake, lane, records }: Offer,
  dir: string | undefined,
  brief: Brief,
  postsReply: boolean,
): WakePayload {
  const { instructions, context, contextError } = brief;
  const { id, consumer, attempt, issue, cut: resumed } = wake;
  return {
    id,
    consumer,
    attempt,
    ...(resumed && { resumed }),
    lane: {
      key: wake.lane,
      turn: wake.turn ?? 1,
      session: lane.session,
      ...(issue !== null && { issue }),
      ...(dir !== undefined && { dir }),
      ...(lane.previous !== null && { previous: lane.previous }),
    },
    records,
    ...(context && { context }),
    ...(contextError && { contextError }),
    ...(instructions && { instructions }),
    prompt: promptOf(id, attempt, records, { ...brief, postsReply, resumed }),
  };
}

async function makeFolder(dir: string): Promise<void> {
  try {
    await mkdir(dir, { recursive: true });
  } catch (error) {
    throw new InboxError("config", `the lane's folder cannot be made (${messageOf(error)})`, {
      fix: "Set wake.workdir to a folder that this user can write to",
    });
  }
}

function wentBack(notCalled: NotCalled): Said {
  return { state: "unavailable", error: "it went back before its receiver was called", notCalled };
}

/** What this process knows of a wake, just before its receiver is called. */
export type Knowledge = "held" | "acknowledged" | "outdated";

/** Makes what the wake needs, and calls its receiver. */
export async function deliver(
  offer: Offer<Request>,
  signal: AbortSignal,
  knowledge: () => Knowledge,
  onCall: () => void,
): Promise<Said> {
  const {
    receiver,
    rules: { workdir, timeoutMs, feedback },
  } = offer.claimant;
  const started = performance.now();
  const dir = workdir === undefined || offer.lane.dir === null ? undefined : join(workdir, offer.lane.dir);
  let brief: Brief & Partial<IssueCheck> = {};
  try {
    if (offer.claimant.brief) brief = await offer.claimant.brief(offer.records, signal);
    const notCalled = reasonNotToCall(offer, brief);
    if (notCalled) return wentBack(notCalled);
    if (dir !== undefined) await makeFolder(dir);
  } catch (error) {
    const { message, fix } = toFault(error, "config");
    if (!signal.aborted) return { state: "unavailable", error: fix ? `${message}. ${fix}` : message };
  }
  const known = knowledge();
  if (signal.aborted || known === "outdated") return wentBack({});
  // The brief can take seconds, in which an earlier attempt's acknowledgement may come.
  if (known === "acknowledged") return { state: "consumed" };
  const postsReply = feedback.includes("reply") && receiver.kind !== "session";
  const records = withPresentTexts(offer.records, brief);
  onCall();
  const receipt = await receiver.call(payloadOf({ ...offer, records }, dir, brief, postsReply), {
    signal,
    postsReply,
    leftMs: timeoutMs - (performance.now() - started),
  });
  return forOneIssue(receipt, records);
}

export function stopOf({ id, consumer, lane, issue, error = "" }: Wake): WakeStop {
  return { type: "stop", id, consumer, lane: { key: lane, ...(issue !== null && { issue }) }, reason: error };
}
