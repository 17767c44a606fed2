import type { Draft, Merge } from "@linear-inbox/core";
import {
  acknowledge,
  addConsumer,
  countUnread,
  positionOf,
  readUnread,
  register,
  seek,
  storeAndDistribute,
} from "@linear-inbox/queue";
import { history, openStore } from "@linear-inbox/store";
import { onTestFinished } from "vitest";
import { type EngineName, newDatabase } from "../../../test/support/database.js";
import { draft } from "../../../test/support/feed.js";
import { addSource } from "../src/index.js";

/** A mention replaces what has its key, and a reply amends it. */
function merge(stored, incoming): Merge | undefined {
  if (incoming.event === stored.event) return undefined;
  if (incoming.event === "mentioned") return { action: "replace", record: incoming };
  return incoming.event === "replied"
    ? { action: "amend", record: { ...stored, data: incoming.data } }
    : undefined;
}

export async function connect({ location, clock }) {
  const store = await openStore(location, clock);
  onTestFinished(() => store.close());
  return store;
}

/** A store with the consumer `inbox` and the sources `a` and `b`. */
export async function newStore(engine: EngineName) {
  const database = await newDatabase(engine);
  const store = await connect(database);
  await register(store, { sources: ["a", "b"], consumers: [] });
  return {
    ...database,
    store,
    put: (name: string, ...events: (string | Draft)[]) =>
      store.write((tx) => {
        const drafts = events.map((event) => (typeof event === "string" ? draft(event) : event));
        return storeAndDistribute(tx, { source: { name, merge }, drafts, origin: "test" });
      }),
    addSource: (name: string) => store.write((tx) => addSource(tx, name)),
    addConsumer: (name: string, from: "earliest" | "latest" = "latest") =>
      store.write((tx) => addConsumer(tx, name, from)),
    read: (consumer = "inbox", source?: string) =>
      store.read(async (tx) => {
        const reader = { consumer, source };
        const position = await positionOf(tx, reader);
        const records = await readUnread(tx, reader, position, 1000);
        return {
          keys: records.map(({ key }) => key),
          records,
          missed: position.missed,
          ...countUnread(position),
        };
      }),
    ack: (seq: number, consumer = "inbox", source?: string) => acknowledge(store, { consumer, source }, seq),
    seek: (seq: number, consumer = "inbox", source?: string) => seek(store, { consumer, source }, seq),
    /** Oldest first. */
    all: async () => (await store.read((tx) => history(tx, { limit: 1000 }))).reverse(),
  };
}

export function numbered(count: number): string[] {
  return Array.from({ length: count }, (_, at) => `k${at}`);
}
