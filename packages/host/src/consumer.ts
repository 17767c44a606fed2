import { checkEachOptions } from "@linear-inbox/config";
import { countUnread, positionOf, requireSource, seek } from "@linear-inbox/store";
import { scan } from "@linear-inbox/wake";
import type { Consumer } from "./api.js";
import { limitOf, oneOf, seqOf, sourceOf } from "./arguments.js";
import type { Host } from "./host.js";
import { ackIn, peek, resultOf, take, unreadOf } from "./reading.js";
import { recordLoop } from "./record-loop.js";
import { each, waitForWake } from "./wakes/attach.js";
import { policyOf } from "./wakes/policies.js";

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
      const limit = limitOf(options.limit);
      const page = await (ack === true ? take : peek)(host, reader, limit);
      const result = resultOf(page, reader, Boolean(ack));
      if (typeof ack !== "function") return result;
      const last = page.records.at(-1);
      await ack(result);
      if (last) await store.write((tx) => ackIn(tx, host, reader, last.seq));
      return result;
    },
    unread: async (options) => unreadOf(host, readerOf(options)),
    ack: (seq, options) =>
      store.write(async (tx) => {
        const reader = readerOf(options);
        await ackIn(tx, host, reader, seqOf(seq));
        return countUnread(await positionOf(tx, reader));
      }),
    seek: (to, options) =>
      store.write(async (tx) => {
        const reader = readerOf(options);
        await requireSource(tx, reader.source);
        const ends = { earliest: 0, latest: tx.lastSeq };
        const seq = typeof to === "string" ? ends[oneOf(to, ["earliest", "latest"], "a place")] : seqOf(to);
        await seek(tx, reader, seq);
        const policy = policyOf(host.settings, name);
        if (policy) await scan(tx, policy);
        return countUnread(await positionOf(tx, reader));
      }),
    async each(handler, options = {}) {
      checkEachOptions(options);
      await each(host, name, handler, options);
    },
    waitForWake: (options = {}) => waitForWake(host, name, options),
    records: (options = {}) => recordLoop(host, readerOf(options), options.signal),
  };
}
