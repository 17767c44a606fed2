import type { InboxRecord, Logger } from "@linear-inbox/core";
import { pageAt, type Store, selectEach, type Tx, updateEach } from "@linear-inbox/store";
import { addDeliveries } from "./deliveries/add.js";
import { removeDeliveries } from "./deliveries/transitions.js";
import { loadHolders } from "./holders.js";
import { type Subscriptions, subscriptionsOf } from "./subscriptions/subscriptions.js";

// The records of a lead that stays away move to the default.

const STEP = 500;
const MOVABLE = "consumer = @lead and state = 'pending' and can_move = 1 and shown <= @shown";

const selectLeads = selectEach<{
  name: string;
  seen_at: number;
  unavailable_since: number | null;
  oldest: number | null;
  open: number;
}>()(
  { lead: "text", shown: "int" },
  `select name, seen_at, unavailable_since,
     (select since from deliveries where ${MOVABLE} order by since limit 1) as oldest,
     (select count(*) from lanes where consumer = @lead and open_wake is not null) as open
   from consumers where name = @lead`,
);

const selectMovable = selectEach<{ seq: number }>()(
  { lead: "text", shown: "int", stored_by: "int" },
  `select seq from deliveries where ${MOVABLE} and since <= @stored_by order by since limit ${STEP}`,
);

const setRoute = updateEach(
  "records",
  { seq: "int", route: "text", lead: "text" },
  { set: "route = @route, routed_from = @lead", where: "seq = @seq" },
);

/** Takes waiting records from their lead for good. */
export async function moveToDefault(
  tx: Tx,
  subscriptions: Subscriptions,
  { lead, to, records }: { lead: string; to: string; records: readonly InboxRecord[] },
): Promise<void> {
  await removeDeliveries(
    tx,
    records.map(({ seq }) => ({ consumer: lead, seq })),
  );
  await setRoute(
    tx,
    records.map(({ seq }) => ({ seq, route: to, lead })),
  );
  const moved = records.map((record) => ({ ...record, route: to, routedFrom: lead }));
  // The default may have been shown later records, and acknowledging those must not take these.
  await addDeliveries(
    tx,
    subscriptions,
    moved.map((record) => ({ consumer: to, record, since: tx.now, unseen: 1 })),
  );
}

interface Rerouted {
  moves: { lead: string; to: string; count: number }[];
  /** Until more may move, if nothing else happens. */
  waitMs: number;
}

async function rerouteSome(tx: Tx): Promise<Rerouted> {
  const subscriptions = await subscriptionsOf(tx);
  const { router, byConsumer } = subscriptions;
  const result: Rerouted = { moves: [], waitMs: Number.POSITIVE_INFINITY };
  if (!router) return result;
  // A lead that reads may be at work on what it was shown. For any other, it was only someone looking.
  const argsOf = (lead: string) => ({ lead, shown: subscriptions.isCalled(lead) ? 1 : 0 });
  const following = router.leads.filter((lead) => byConsumer.get(lead)?.wake?.following !== false);
  const leads = (await selectLeads(tx, following.map(argsOf))).filter(
    (row) => row.oldest !== null && row.open === 0,
  );
  const holders = leads.length > 0 ? await loadHolders(tx) : undefined;

  for (const { name: lead, seen_at, unavailable_since, oldest } of leads) {
    const receiver = byConsumer.get(lead)?.wake?.receiver;
    const lastSeen = holders?.isAttached(lead) ? tx.now : Math.max(seen_at, holders?.lastBeat(lead) ?? 0);
    // Any `sync` calls a command or a URL, so nobody attached says nothing of those.
    const absentSince = receiver === "command" || receiver === "http" ? null : lastSeen;
    const awaySince = (subscriptions.isCalled(lead) ? unavailable_since : null) ?? absentSince;
    if (awaySince === null) continue;
    const leftMs = Math.max(awaySince, oldest ?? 0) + router.fallbackAfterMs - tx.now;
    result.waitMs = Math.min(result.waitMs, Math.max(0, leftMs));
    if (leftMs > 0) continue;
    const rows = await selectMovable(tx, [{ ...argsOf(lead), stored_by: tx.now - router.fallbackAfterMs }]);
    const records = await pageAt(
      tx,
      rows.map(({ seq }) => seq).sort((a, b) => a - b),
    );
    await moveToDefault(tx, subscriptions, { lead, to: router.default, records });
    if (records.length > 0) result.moves.push({ lead, to: router.default, count: records.length });
  }
  return result;
}

/** Moves all that is due, a step to a transaction. */
export async function rerouteToDefault(
  store: Store,
  logger: Logger,
): Promise<{ movedTo: string | undefined; waitMs: number }> {
  for (let movedTo: string | undefined; ; ) {
    const { moves, waitMs } = await store.write(rerouteSome);
    if (moves.length === 0) return { movedTo, waitMs };
    movedTo = moves[0]?.to;
    for (const { lead, to, count } of moves)
      logger.info(`${lead} is unavailable: ${count} of its records moved to ${to}`);
  }
}
