import { type DeliveryRow, selectEach, type Tx, type Withdrawal } from "@linear-inbox/store";
import { takeOutOfWake, withdrawDeliveries } from "../deliveries/transitions.js";
import { refreshLanes } from "../lanes.js";
import { reassignReturned } from "../subscriptions/reassign.js";
import { subscriptionsOf } from "../subscriptions/subscriptions.js";
import { asSettledByHand } from "../wakes/by-hand.js";
import { afterStop } from "../wakes/receipt.js";
import { saveWakes } from "../wakes/save.js";
import { attemptOf, saveAttempts } from "../wakes/settle.js";
import { findWakes, type Wake } from "../wakes/wake.js";
import { WITHDRAWAL_TEXTS } from "./withdrawal.js";

export type Unfinished = Pick<
  DeliveryRow,
  "consumer" | "seq" | "source" | "lane" | "state" | "issue_id" | "created_at" | "wake"
>;

interface Ending {
  consumer: string;
  /** Where its waiting records are. */
  lane: string;
  reason: Withdrawal;
  covers(delivery: Unfinished): boolean;
  byHand?: boolean;
}

const COLUMNS = "consumer, seq, source, lane, state, issue_id, created_at, wake";

// A wake may be in another lane, if `per` has changed since it was offered.
const selectUnfinished = selectEach<Unfinished>()(
  { consumer: "text", lane: "text" },
  `select ${COLUMNS} from deliveries where consumer = @consumer and lane = @lane and state = 'pending'
   union all
   select ${COLUMNS} from deliveries where consumer = @consumer and state = 'held'
   union all
   select ${COLUMNS} from deliveries where consumer = @consumer and state = 'in-wake'`,
);

/**
 * Withdraws the waiting records that a stop covers, and stops each unsettled wake that has one.
 * What else such a wake holds, being newer or another issue's, is offered again.
 */
export async function endWork(tx: Tx, ending: Ending): Promise<{ wakes: Wake[]; withdrawn: number }> {
  const { reason, covers, byHand } = ending;
  const { now } = tx;
  const rows = await selectUnfinished(tx, [ending]);
  const covered = rows.filter(covers);
  if (covered.length === 0) return { wakes: [], withdrawn: 0 };
  const wakes = await findWakes(
    tx,
    covered.flatMap(({ wake }) => wake ?? []),
  );
  const spared = rows.filter((row) => !covers(row) && wakes.some(({ id }) => id === row.wake));
  await withdrawDeliveries(
    tx,
    covered.map((row) => ({ ...row, reason, now })),
  );
  await takeOutOfWake(tx, spared);
  await reassignReturned(
    tx,
    await subscriptionsOf(tx),
    spared.map(({ seq }) => seq),
  );

  const changes = [];
  for (const before of wakes) {
    const wake = byHand ? await asSettledByHand(tx, before) : before;
    if (wake.state === "uncertain") await saveAttempts(tx, [attemptOf(wake, now)]);
    changes.push({ before, after: afterStop(wake, WITHDRAWAL_TEXTS[reason], now) });
  }
  await saveWakes(tx, changes);
  await refreshLanes(tx, covered);
  tx.changed = true;
  return {
    wakes: changes.map(({ after }) => after),
    withdrawn: covered.filter(({ wake }) => wake === null).length,
  };
}
