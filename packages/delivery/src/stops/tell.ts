import { SECOND } from "@linear-inbox/core";
import { selectEach, type Tx, updateEach } from "@linear-inbox/store";
import { type StoredWake, toWake, WAKE_COLUMNS, type Wake } from "../wakes/wake.js";

// A stopped wake whose work goes on elsewhere holds its lane until that place has been told.

export const TELL_AGAIN_MS = 10 * SECOND;

const selectUntold = selectEach<StoredWake>()(
  { consumer: "text" },
  `select ${WAKE_COLUMNS} from wakes where consumer = @consumer and tell_at is not null and holder is null`,
);

const hold = updateEach(
  "wakes",
  { id: "text", holder: "text" },
  { set: "holder = @holder", where: "id = @id" },
);

/** Takes the stop messages that are due for these consumers. */
export async function claimMessages(
  tx: Tx,
  consumers: readonly { consumer: string }[],
  holder: string,
): Promise<{ wakes: Wake[]; waitMs: number }> {
  const untold = (await selectUntold(tx, consumers)).map(toWake);
  const waitOf = ({ tellAt }: Wake): number => {
    const ms = (tellAt ?? 0) - tx.now;
    return ms > 0 && ms <= TELL_AGAIN_MS ? ms : 0;
  };
  const wakes = untold.filter((wake) => waitOf(wake) === 0).map((wake) => ({ ...wake, holder }));
  await hold(tx, wakes);
  if (wakes.length > 0) tx.changed = true;
  return { wakes, waitMs: Math.min(...untold.map((wake) => waitOf(wake) || Number.POSITIVE_INFINITY)) };
}
