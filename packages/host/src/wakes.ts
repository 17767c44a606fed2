import { InboxError, WAKE_STATES } from "@linear-inbox/core";
import { requireIssue, resolveIssue } from "@linear-inbox/inspect";
import {
  ackWake,
  describeWake,
  listWakes,
  MAX_READ,
  releaseIssue,
  retryAllWakes,
  retryWake,
  type SeenWake,
  stopWake,
  wakesByState,
} from "@linear-inbox/queue";
import type { Inbox } from "./api.js";
import { consumerNameOf, flagOf, issueOf, limitOf, oneOf, seqOf } from "./arguments.js";
import type { Host } from "./host.js";
import { inspected } from "./inspected.js";

type WakeMethods = Pick<
  Inbox,
  | "wakes"
  | "wakeCounts"
  | "describeWake"
  | "ackWake"
  | "retryWake"
  | "retryAllWakes"
  | "stopWake"
  | "releaseIssue"
>;

function positionOf(position: number | undefined): number | undefined {
  if (position === undefined || (Number.isSafeInteger(position) && position >= 0)) return position;
  throw new InboxError("usage", `${position} is not a position`, {
    fix: "Give the whole number that a wake has as position.",
  });
}

function seenWakesOf(only: readonly SeenWake[] | undefined): readonly SeenWake[] | undefined {
  if (
    only === undefined ||
    (Array.isArray(only) && only.length <= MAX_READ && only.every((wake) => wake?.id))
  )
    return only;
  throw new InboxError("usage", "only is not a short list of wakes", {
    fix: `Give at most ${MAX_READ} entries of inbox.wakes().`,
  });
}

async function namedIssue(host: Host, given: string, offline: boolean) {
  const name = issueOf(given);
  const { issues } = await resolveIssue(inspected(host), name, { ask: offline ? "never" : "once-a-minute" });
  return { name, issues };
}

/** The part of the inbox that lists and settles wakes. */
export function wakeMethods(host: Host): WakeMethods {
  const { store } = host;
  return {
    async wakes({ consumer, state, undecided, issue, offline, before, after, limit } = {}) {
      const query = {
        consumer: consumerNameOf(consumer),
        state: state && oneOf(state, WAKE_STATES, "a wake's state"),
        undecided: flagOf(undecided, "undecided"),
        before: positionOf(before),
        after: positionOf(after),
        limit: limitOf(limit),
        issue: issue === undefined ? undefined : await namedIssue(host, issue, flagOf(offline, "offline")),
      };
      return store.read((tx) => listWakes(tx, query));
    },
    wakeCounts: () => store.read(wakesByState),
    describeWake: (id) => store.read((tx) => describeWake(tx, id)),
    ackWake: async (id, { consumer, seen } = {}) => ackWake(store, id, consumerNameOf(consumer), seen),
    retryWake: (id, { seen } = {}) => retryWake(store, id, seen),
    async retryAllWakes({ consumer, only } = {}) {
      const { retried, leftOut } = await retryAllWakes(store, consumerNameOf(consumer), seenWakesOf(only));
      for (const { id, issue, lane } of leftOut)
        host.runtime.logger.warn(
          `${id} is not retried, since a later turn on ${issue ?? lane} has finished. Acknowledge it, or retry it by its id.`,
        );
      return retried;
    },
    async stopWake(target, { consumer, seen, upTo } = {}) {
      const options = {
        consumer: consumerNameOf(consumer),
        seen,
        upTo: upTo === undefined ? undefined : seqOf(upTo),
      };
      const text = String(target).trim();
      const isWake = seen !== undefined || text.startsWith("wake_");
      return stopWake(store, isWake ? text : await requireIssue(inspected(host), text), options);
    },
    async releaseIssue(issue, { consumer } = {}) {
      const only = consumerNameOf(consumer);
      return releaseIssue(store, await requireIssue(inspected(host), issue), only);
    },
  };
}
