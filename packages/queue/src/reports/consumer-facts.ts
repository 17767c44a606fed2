import { isoTime, type ReceiverKind, type WakeRules } from "@linear-inbox/core";
import { fromJson, fromTime, type Tx } from "@linear-inbox/store";
import { DEFAULT_CONSUMER } from "../consumers.js";
import { type Holders, loadHolders } from "../holders.js";
import { perOf } from "../lane-key.js";
import { countUnread, positionOf } from "../reading/position.js";
import { readUnread } from "../reading/unread.js";
import { countAlsoEnded } from "../stops/also-ended.js";
import { subscriptionsOf } from "../subscriptions/subscriptions.js";
import type { Pause } from "../wakes/pause.js";
import { asOf, holdsLane, isUndecided } from "../wakes/receipt.js";
import { openWakes, type Wake } from "../wakes/wake.js";
import { failedWrites, withoutMended } from "./failed-writes.js";
import { heldIssues } from "./held-issues.js";
import { withIssues } from "./named-issues.js";
import { describeQueue, EMPTY_QUEUE, type Queue } from "./queue-status.js";
import type { ConsumerStatus, FailedWrite, RunningWake } from "./types.js";
import { isOpenState } from "./wake-entry.js";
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

/** How many wakes need a decision, and the oldest. `open` are as they stand now, which may not be written yet. */
async function undecidedOf(
  { db }: Tx,
  consumer: string,
  open: readonly Wake[],
): Promise<{ count: number; oldest: string | undefined }> {
  const stored = db
    .selectFrom("wakes")
    .where((eb) => eb.and({ consumer, state: "uncertain" }))
    .whereRef("attempt", ">=", "max_attempts")
    .where("id", "not in", db.selectFrom("lanes").select("open_wake").where("open_wake", "is not", null));
  const { count } = await stored
    .select((eb) => eb.fn.countAll<number>().as("count"))
    .executeTakeFirstOrThrow();
  const oldest = await stored.select("id").orderBy("n").limit(1).executeTakeFirst();
  const others = open.filter(isUndecided);
  return { count: count + others.length, oldest: (oldest ?? others[0])?.id };
}

/** The open wakes whose holder is neither beating nor known to be dead. */
function silentOf(open: readonly Wake[], holders: Holders): SilentWake[] {
  return open.flatMap(({ id, holder: holderId, deadline }) => {
    const holder = holders.find(holderId);
    return holder?.silent
      ? { id, process: holder.process, isAlive: holder.life === "alive", until: isoTime(deadline) }
      : [];
  });
}

function runningOf(wake: Wake, holders: Holders, stopEnds: RunningWake["stopEnds"]): RunningWake {
  const { id, lane, issue, turn, state, attempt, offeredAt, tellAt } = wake;
  const awaits = state === "delivered" ? "ack" : tellAt === null ? "end" : "stop-message";
  return {
    id,
    lane,
    issue: issue ?? undefined,
    turn: turn ?? 1,
    state,
    attempt,
    since: isoTime(offeredAt),
    awaits,
    ...(holders.find(wake.holder)?.silent && { silent: true }),
    ...(stopEnds && { stopEnds }),
  };
}

function pauseOf(stored: string | null): ConsumerStatus["pause"] {
  const pause: Pause | undefined = fromJson(stored);
  return (
    pause && { since: isoTime(pause.since), cause: pause.cause, nextTryAt: isoTime(pause.at + pause.waitMs) }
  );
}

/** The consumers that this process's config names. */
export type ConfiguredConsumers = ReadonlyMap<
  string,
  { receiver: ReceiverKind | undefined; wake?: { rules: WakeRules } | undefined }
>;

/** A wake whose holder has stopped its heartbeat. */
export interface SilentWake {
  id: string;
  process: string;
  isAlive: boolean;
  until: string;
}

export interface ConsumerFacts {
  status: Omit<ConsumerStatus, "findings">;
  queue: Queue;
  /** It is the default consumer, which exists whether or not anyone wants it, and only others are in use. */
  isUnused: boolean;
  silent: SilentWake[];
  /** The oldest uncertain wake that no retry is due for. */
  undecided: string | undefined;
  /** The failed writes whose cause still stands. */
  unmended: FailedWrite[];
}

/** `queuedLanes` is how many lanes of each queue to list. */
export async function consumerFacts(
  tx: Tx,
  configured: ConfiguredConsumers,
  queuedLanes?: number,
): Promise<ConsumerFacts[]> {
  const rows = await tx.db.selectFrom("consumers").selectAll().orderBy("name").execute();
  const subscriptions = await subscriptionsOf(tx);
  const allOpen = await openWakes(tx);
  const holders = await loadHolders(tx);
  const states: ConsumerFacts[] = [];
  for (const row of rows) {
    const { name } = row;
    const reader = { consumer: name };
    const position = await positionOf(tx, reader);
    const [oldest] = await readUnread(tx, reader, position, 1);
    const shared = subscriptions.byConsumer.get(name)?.wake;
    const stored = allOpen.filter(({ consumer }) => consumer === name);
    const current = stored.map((wake) => asOf(wake, holders, tx.now));
    const open = current.filter(({ state }) => isOpenState(state));
    const cutOff = current.filter(({ state }, at) => state === "uncertain" && stored[at]?.state !== state);
    // How a receiver last answered says nothing once a config has taken the wake away.
    const hasNoWake = !shared && (subscriptions.byConsumer.has(name) || configured.has(name));
    const since = hasNoWake ? undefined : fromTime(row.unavailable_since);
    const [refused] = since ? await listWakes(tx, { consumer: name, state: "unavailable", limit: 1 }) : [];
    const { per, concurrency } = subscriptions.lanesOf(name);
    const rules = configured.get(name)?.wake?.rules;
    const stopEnds = await countAlsoEnded(tx, open);
    const running = await withIssues(
      tx,
      current.filter(holdsLane).map((wake) => runningOf(wake, holders, stopEnds.get(wake.id))),
    );
    const waits = {
      name,
      following: shared?.following ?? true,
      attached: holders.isAttached(name),
      running,
      pause: !shared || rules?.pauseAfter === 0 ? undefined : pauseOf(row.pause),
    };
    const queue = {
      ...waits,
      rules,
      isAway: since !== undefined && (per === "consumer" || row.refusals > concurrency),
      // A lane made under another `per` runs alone.
      isFull:
        running.filter(({ silent }) => !silent).length >= concurrency ||
        running.some(({ lane }) => perOf(lane) !== per),
    };
    const held = await count(tx, "deliveries", { ...reader, state: "held" });
    const uncertain = (await count(tx, "wakes", { ...reader, state: "uncertain" })) + cutOff.length;
    const undecided = uncertain > 0 ? await undecidedOf(tx, name, current) : undefined;
    const facts = {
      ...waits,
      configured: configured.has(name),
      receiver:
        configured.get(name)?.receiver ?? (shared?.receiver === "attached" ? undefined : shared?.receiver),
      ...countUnread(position),
      oldestUnreadAt: oldest && (await storedAt(tx, oldest.seq)),
      missed: row.missed,
      waiting: await count(tx, "deliveries", { ...reader, state: "pending" }),
      held,
      heldIssues: held > 0 ? await heldIssues(tx, name, rules?.maxPerIssue) : [],
      marksDue: await count(tx, "outbox", { ...reader, state: "due", kind: "read" }),
      failedWrites: await failedWrites(tx, name),
      lastSeenAt: isoTime(Math.max(row.seen_at, holders.lastBeat(name))),
      lastConsumedAt: fromTime(row.consumed_at),
      cursors: Object.fromEntries(position.cursors.map(({ source, seq }) => [source, seq])),
      uncertain,
      undecided: undecided?.count ?? 0,
      openWake: open[0]?.id,
      concurrency,
      queued: shared ? await describeQueue(tx, queue, queuedLanes) : EMPTY_QUEUE,
      unavailable: since ? { since, error: refused?.error } : undefined,
    };
    states.push({
      status: facts,
      queue,
      isUnused: name === DEFAULT_CONSUMER && rows.length > 1 && !facts.lastConsumedAt && !facts.configured,
      silent: silentOf(current, holders),
      undecided: undecided?.oldest,
      unmended: await withoutMended(tx, name, facts.failedWrites),
    });
  }
  return states;
}
