import { type ConsumerStatus, isoTime } from "@linear-inbox/core";
import {
  asOf,
  countUnread,
  type Holders,
  loadHolders,
  openWakes,
  positionOf,
  readUnread,
  subscriptionsOf,
  type Wake,
} from "@linear-inbox/delivery";
import { fromTime, isLive, type Tx } from "@linear-inbox/store";
import { findingsOf } from "./consumer-findings.js";
import type { Setup } from "./inspected.js";
import { listWakes } from "./wake-log.js";

async function storedAt(tx: Tx, seq: number): Promise<string | undefined> {
  const row = await tx.db.selectFrom("records").select("stored_at").where("seq", "=", seq).executeTakeFirst();
  return fromTime(row?.stored_at ?? null);
}

async function count(
  { db }: Tx,
  table: "deliveries" | "wakes" | "outbox",
  where: { consumer: string; state: "pending" | "held" | "uncertain" | "due"; kind?: "read" },
): Promise<number> {
  const query = db.selectFrom(table).select((eb) => eb.fn.countAll<number>().as("count"));
  return (await query.where((eb) => eb.and(where)).executeTakeFirstOrThrow()).count;
}

/** The open wakes whose holder is neither beating nor known to be dead. */
function silentOf(open: readonly Wake[], holders: Holders) {
  return open.flatMap(({ id, holder: holderId, deadline }) => {
    const holder = holders.find(holderId);
    return holder?.silent
      ? { id, process: holder.process, isAlive: holder.life === "alive", until: isoTime(deadline) }
      : [];
  });
}

export async function describeConsumers(tx: Tx, setup: Pick<Setup, "consumers">): Promise<ConsumerStatus[]> {
  const rows = await tx.db.selectFrom("consumers").selectAll().orderBy("name").execute();
  const { byConsumer } = await subscriptionsOf(tx);
  const allOpen = await openWakes(tx);
  const holders = await loadHolders(tx);
  const statuses: ConsumerStatus[] = [];
  for (const row of rows) {
    const { name } = row;
    const reader = { consumer: name };
    const position = await positionOf(tx, reader);
    const [oldest] = await readUnread(tx, reader, position, 1);
    const shared = byConsumer.get(name)?.wake;
    const stored = allOpen.filter(({ consumer }) => consumer === name);
    const current = stored.map((wake) => asOf(wake, holders, tx.now));
    const open = current.filter(({ state }) => state === "offered" || state === "delivered");
    const cutOff = current.filter(({ state }, at) => state === "uncertain" && stored[at]?.state !== state);
    const since = fromTime(row.unavailable_since);
    const [refused] = since ? await listWakes(tx, { consumer: name, state: "unavailable", limit: 1 }) : [];
    const facts = {
      name,
      configured: setup.consumers.has(name),
      receiver:
        setup.consumers.get(name)?.receiver ??
        (shared?.receiver === "attached" ? undefined : shared?.receiver),
      following: shared?.following ?? true,
      ...countUnread(position),
      oldestUnreadAt: oldest && (await storedAt(tx, oldest.seq)),
      missed: row.missed,
      waiting: await count(tx, "deliveries", { ...reader, state: "pending" }),
      held: await count(tx, "deliveries", { ...reader, state: "held" }),
      marksDue: await count(tx, "outbox", { ...reader, state: "due", kind: "read" }),
      attached: isLive(row.lease_until, tx.now) || holders.isAttached(name),
      lastSeenAt: isoTime(Math.max(row.seen_at, holders.lastBeat(name))),
      lastConsumedAt: fromTime(row.consumed_at),
      cursors: Object.fromEntries(position.cursors.map(({ source, seq }) => [source, seq])),
      uncertain: (await count(tx, "wakes", { ...reader, state: "uncertain" })) + cutOff.length,
      openWake: open[0]?.id,
      unavailable: since ? { since, error: refused?.error } : undefined,
    };
    const context = { othersRead: rows.length > 1, silent: silentOf(current, holders) };
    statuses.push({ ...facts, findings: findingsOf(facts, context) });
  }
  return statuses;
}
