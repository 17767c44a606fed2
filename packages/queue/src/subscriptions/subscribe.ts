import { randomUUID } from "node:crypto";
import { InboxError, type LaneRules, type Match, type Routes, type Runtime, sleep } from "@linear-inbox/core";
import { insertEach, LOOK_AGAIN_MS, type Store, type Tx } from "@linear-inbox/store";
import { hasConsumer } from "../consumers.js";
import { markPaused } from "../cursors.js";
import { refreshQueue } from "../lanes.js";
import { unknownConsumer } from "../unknown-consumer.js";
import { reassignWaiting } from "./reassign.js";
import { compileRoutes } from "./routes.js";
import { type SharedWakeRules, type Subscription, Subscriptions, subscriptionsOf } from "./subscriptions.js";

/** A consumer as one config has it. */
interface Configured {
  match: Match;
  markRead: boolean;
  wake: SharedWakeRules | undefined;
  /** A variable under its `wake` is unset here, so what the database has of that stands. */
  incomplete: boolean;
}

export const PLAIN: Subscription = { match: {}, markRead: false };

const saveRules = insertEach(
  "subscriptions",
  { consumer: "text", rules: "text" },
  "on conflict (consumer) do update set rules = excluded.rules",
);

const isSame = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

/** The consumers for whom `after` may decide otherwise than `before`. */
function affected(before: Subscriptions, after: Subscriptions): string[] {
  const names = [...after.byConsumer.keys()];
  const changed = names.filter((name) => !isSame(before.byConsumer.get(name), after.byConsumer.get(name)));
  const isRouted = (name: string): boolean => before.isRouted(name) || after.isRouted(name);
  // What a lead can hand on depends on the default's match.
  const routingChanged =
    !isSame(before.routes, after.routes) || changed.includes(after.routes?.default ?? "");
  return names.filter((name) => changed.includes(name) || (routingChanged && isRouted(name)));
}

/** Stores new subscriptions, and applies them to all that has not been offered yet. */
export async function replaceSubscriptions(
  tx: Tx,
  before: Subscriptions,
  after: Subscriptions,
): Promise<void> {
  const { db } = tx;
  const consumers = affected(before, after);
  const rows = consumers.map((consumer) => ({
    consumer,
    rules: JSON.stringify(after.byConsumer.get(consumer)),
  }));
  await saveRules(tx, rows);
  for (const name of before.byConsumer.keys())
    if (!after.byConsumer.has(name))
      await db.deleteFrom("subscriptions").where("consumer", "=", name).execute();
  await db.deleteFrom("routes").execute();
  if (after.routes)
    await db
      .insertInto("routes")
      .values({ id: 1, rules: JSON.stringify(after.routes) })
      .execute();
  tx.subscriptionsId = randomUUID();
  await db.updateTable("meta").set({ subscriptions_id: tx.subscriptionsId }).execute();

  const isPaused = (name: string): boolean => after.byConsumer.get(name)?.wake?.following === false;
  for (const name of consumers.filter(isPaused)) await markPaused(tx, name, true);
  const unpolled = await db.selectFrom("sources").select("name").where("cursor", "is", null).execute();
  await reassignWaiting(tx, { before, after, consumers, unpolled: unpolled.map(({ name }) => name) });
  for (const name of consumers) {
    if (!isPaused(name)) await markPaused(tx, name, false);
    await refreshQueue(tx, name);
  }
  tx.changed = true;
}

/** Most calls find the database up to date, and write nothing. */
async function update(
  store: Store,
  change: (tx: Tx, now: Subscriptions) => Promise<Subscriptions>,
): Promise<void> {
  async function difference(tx: Tx): Promise<[Subscriptions, Subscriptions] | undefined> {
    const before = await subscriptionsOf(tx);
    const after = await change(tx, before);
    return affected(before, after).length > 0 ? [before, after] : undefined;
  }
  if (!(await store.read(difference))) return;
  await store.write(async (tx) => {
    const found = await difference(tx);
    if (found) await replaceSubscriptions(tx, ...found);
  });
}

function subscriptionOf(given: Configured, stored: Subscription | undefined): Subscription | undefined {
  const lists = Object.entries(given.match).filter(([, list]) => list?.length);
  // A config file cannot name a receiver that is in code, so its silence does not remove one.
  const inCode = stored?.wake?.receiver === "function" || stored?.wake?.receiver === "attached";
  const wake = (given.incomplete && stored?.wake) || (given.wake ?? (inCode ? stored?.wake : undefined));
  if (!stored && !wake && !given.markRead && lists.length === 0) return undefined;
  return { match: Object.fromEntries(lists.sort()), markRead: given.markRead, wake };
}

/** Makes the database agree with a config, for the consumers that the config names. They must exist. */
export function subscribe(
  store: Store,
  consumers: ReadonlyMap<string, Configured>,
  given: Routes | undefined,
): Promise<void> {
  return update(store, async (_, stored) => {
    const next = new Map(stored.byConsumer);
    for (const [name, configured] of consumers) {
      const subscription = subscriptionOf(configured, next.get(name));
      if (subscription) next.set(name, subscription);
    }
    // A config that names a routed consumer and has no routes has taken them out. Any other does not speak of them.
    const routes =
      given ?? ([...consumers.keys()].some((name) => stored.isRouted(name)) ? undefined : stored.routes);
    const routed = routes ? compileRoutes(routes).consumers : [];
    for (const name of routed) if (!next.has(name)) next.set(name, PLAIN);
    return new Subscriptions(next, routes);
  });
}

/**
 * For a receiver that attaches from code. A wake that a config has given the consumer stands, and `lanes` may not contradict it.
 * Like the wait that follows, it outlasts a database that is away.
 */
export async function subscribeAttached(
  { store, runtime }: { store: Store; runtime: Runtime },
  attachment: Attachment,
  signal: AbortSignal,
): Promise<void> {
  do {
    try {
      return await addAttached(store, attachment);
    } catch (error) {
      if (!(error instanceof InboxError) || error.code !== "storage") throw error;
      runtime.logger.warn(`${attachment.consumer} cannot attach yet: ${error.message}`);
      await sleep(runtime.clock, LOOK_AGAIN_MS, signal);
    }
  } while (!signal.aborted);
}

interface Attachment {
  consumer: string;
  lanes: LaneRules;
  /** Whether the caller asked for these lanes, and did not merely get the defaults. */
  isExplicit: boolean;
  /** Whether even the defaults replace what an earlier attachment asked for. */
  resets: boolean;
}

function addAttached(store: Store, { consumer, lanes, isExplicit, resets }: Attachment): Promise<void> {
  return update(store, async (tx, stored) => {
    const subscription = stored.byConsumer.get(consumer);
    const present = subscription?.wake;
    const replaces = isExplicit || (resets && present?.receiver === "attached");
    if (present && (!replaces || isSame(present.lanes, lanes))) return stored;
    if (present && present.receiver !== "attached") {
      throw new InboxError("usage", `consumer "${consumer}" has other lanes in its config`, {
        fix: `Set per, concurrency, order and stop_on under consumers.${consumer}.wake, and not in this call.`,
      });
    }
    if (!(await hasConsumer(tx, consumer))) throw unknownConsumer(consumer);
    const wake = { receiver: "attached" as const, following: true, lanes, feedback: [] };
    const next = new Map(stored.byConsumer).set(consumer, { ...(subscription ?? PLAIN), wake });
    return new Subscriptions(next, stored.routes);
  });
}
