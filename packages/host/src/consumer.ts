import { checkEachOptions } from "@linear-inbox/config";
import { recordLoop } from "@linear-inbox/dispatcher";
import {
  acknowledge,
  countUnread,
  offer,
  positionOf,
  read,
  readAndAcknowledge,
  resultOf,
  seek,
} from "@linear-inbox/queue";
import { firstSince } from "@linear-inbox/store";
import type { Consumer } from "./api.js";
import { flagOf, limitOf, oneOf, seqOf, sourceOf } from "./arguments.js";
import { each, waitForWake, waitForWork } from "./attach.js";
import type { Host } from "./host.js";
import { recordAt } from "./records.js";
import { inTheFuture, timeOf } from "./time.js";

async function placeOf(
  { store, runtime }: Host,
  to: Parameters<Consumer["seek"]>[0],
  source: string | undefined,
): Promise<number | "earliest" | "latest"> {
  if (typeof to === "string") return oneOf(to, ["earliest", "latest"], "a place");
  if (typeof to !== "object" || to === null) return seqOf(to);
  const now = runtime.clock.now();
  const since = timeOf(to.since, now);
  return store.read(async (tx) => {
    const first = await firstSince(tx, source, since);
    if (first !== undefined) return first - 1;
    if (since > now) throw inTheFuture(since);
    // Not `latest`, which would pass over what is stored between this and the move.
    return tx.lastSeq;
  });
}

export function consumerOf(host: Host, name: string): Consumer {
  const { store } = host;
  const readerOf = (options: { source?: string | undefined } = {}) => ({
    consumer: name,
    ...(options.source !== undefined && { source: sourceOf(options.source) }),
  });

  return {
    name,

    async read(options = {}) {
      const { ack } = options;
      const reader = readerOf(options);
      const page = await (ack === true ? readAndAcknowledge : read)(store, reader, limitOf(options.limit));
      const result = resultOf(page, reader, Boolean(ack));
      if (typeof ack !== "function") return result;
      const last = page.records.at(-1);
      await ack(result);
      if (last) await acknowledge(store, reader, last.seq);
      return result;
    },

    unread: (options) => store.read(async (tx) => countUnread(await positionOf(tx, readerOf(options)))),
    ack: async (seq, options) => acknowledge(store, readerOf(options), seqOf(seq)),
    seek: async (to, options) =>
      seek(store, readerOf(options), await placeOf(host, to, sourceOf(options?.source))),
    offer: (seq) => store.write(async (tx) => offer(tx, name, await recordAt(tx, seq))),
    async each(handler, options = {}) {
      checkEachOptions(options);
      return each(host, name, handler, options);
    },
    waitForWake: (options = {}) => waitForWake(host, name, options),
    waitForWork: ({ signal } = {}) => waitForWork(host, name, signal),
    records: ({ signal, source, ack = true } = {}) =>
      recordLoop(host, readerOf({ source }), { stop: signal, ack: flagOf(ack, "ack") }),
  };
}
