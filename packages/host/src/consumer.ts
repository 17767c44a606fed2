import { checkEachOptions } from "@linear-inbox/config";
import {
  acknowledge,
  countUnread,
  positionOf,
  read,
  readAndAcknowledge,
  recordLoop,
  resultOf,
  seek,
} from "@linear-inbox/delivery";
import type { Consumer } from "./api.js";
import { limitOf, oneOf, seqOf, sourceOf } from "./arguments.js";
import { each, waitForWake, waitForWork } from "./attach.js";
import type { Host } from "./host.js";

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
      seek(
        store,
        readerOf(options),
        typeof to === "string" ? oneOf(to, ["earliest", "latest"], "a place") : seqOf(to),
      ),
    async each(handler, options = {}) {
      checkEachOptions(options);
      return each(host, name, handler, options);
    },
    waitForWake: (options = {}) => waitForWake(host, name, options),
    waitForWork: ({ signal } = {}) => waitForWork(host, name, signal),
    records: (options = {}) => recordLoop(host, readerOf(options), options.signal),
  };
}
