import type { Tx } from "@linear-inbox/store";
import { blockLane } from "../blockers.js";
import { takeOutOfWake, withdrawDeliveries } from "../deliveries/transitions.js";
import { refreshLanes } from "../lanes.js";
import { cancelFeedback } from "../outbox/cancel.js";
import { WITHDRAWAL_TEXTS } from "../stops/withdrawal.js";
import { afterStop, type NotCalled } from "./receipt.js";
import { saveWakes } from "./save.js";
import { deliveriesIn, type Wake } from "./wake.js";

// What the check before a wake found.

/** Call it once the wake has gone back: its records to their lane, or a later attempt to `uncertain`. */
export async function settleNotCalled(
  tx: Tx,
  wake: Wake,
  { lapsed = [], blockers }: NotCalled,
): Promise<void> {
  const { consumer } = wake;
  const { now } = tx;
  const rows = lapsed.map((row) => ({ ...row, consumer, now }));
  await takeOutOfWake(tx, rows);
  await withdrawDeliveries(tx, rows);
  await cancelFeedback(tx, rows);
  const reason = lapsed[0]?.reason;
  if (reason && wake.state === "uncertain" && (await deliveriesIn(tx, [wake])).length === 0)
    await saveWakes(tx, [{ before: wake, after: afterStop(wake, WITHDRAWAL_TEXTS[reason], now) }]);
  if (blockers) await blockLane(tx, wake, blockers);
  await refreshLanes(tx, [wake]);
}
