import { DAY } from "@linear-inbox/core";
import { insertSource, type Store, sourceNames, type Tx } from "@linear-inbox/store";
import { addConsumerCursors, addSourceCursors, markPaused } from "./cursors.js";
import { subscriptionsOf } from "./subscriptions/subscriptions.js";

export const DEFAULT_CONSUMER = "inbox";

export async function hasConsumer(tx: Tx, name: string): Promise<boolean> {
  return !!(await tx.db.selectFrom("consumers").select("name").where("name", "=", name).executeTakeFirst());
}

/** One that exists is left as it is. True if it is new, and there are older records that it does not get. */
export async function addConsumer(tx: Tx, name: string, from: "earliest" | "latest"): Promise<boolean> {
  if (await hasConsumer(tx, name)) return false;
  await tx.db.insertInto("consumers").values({ name, seen_at: tx.now }).execute();
  await addConsumerCursors(tx, name, from === "latest" ? tx.lastSeq : 0);
  return from === "latest" && !!(await tx.db.selectFrom("records").select("seq").limit(1).executeTakeFirst());
}

/** Gives every consumer a cursor on a new source before it can store anything, so its first records are unread. */
export async function addSource(tx: Tx, name: string): Promise<void> {
  if (!(await insertSource(tx, name))) return;
  await addSourceCursors(tx, name);
  for (const [consumer, { wake }] of (await subscriptionsOf(tx)).byConsumer)
    if (wake?.following === false) await markPaused(tx, consumer, true);
}

export interface Names {
  sources: readonly string[];
  consumers: readonly string[];
}

/** Makes what a config names exist. Most starts find it all in place, and write nothing. Gives the new consumers that start after stored records. */
export async function register(store: Store, { sources, consumers }: Names): Promise<string[]> {
  const inPlace = await store.read(async (tx) => {
    const known = await sourceNames(tx);
    const rows = await tx.db.selectFrom("consumers").select(["name", "configured_at"]).execute();
    const configuredAt = new Map(rows.map((row) => [row.name, row.configured_at]));
    return (
      configuredAt.has(DEFAULT_CONSUMER) &&
      sources.every((name) => known.includes(name)) &&
      consumers.every((name) => (configuredAt.get(name) ?? 0) > tx.now - DAY)
    );
  });
  if (inPlace) return [];
  return store.write(async (tx) => {
    const late: string[] = [];
    for (const name of [DEFAULT_CONSUMER, ...consumers])
      if (await addConsumer(tx, name, "latest")) late.push(name);
    for (const name of sources) await addSource(tx, name);
    if (consumers.length === 0) return late;
    // Retention in a process with another config sees by this that they are still wanted.
    await tx.db
      .updateTable("consumers")
      .set({ configured_at: tx.now })
      .where("name", "in", consumers)
      .execute();
    return late;
  });
}
