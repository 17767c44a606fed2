import { SECOND } from "@linear-inbox/core";
import { selectEach, type Tx, updateEach } from "@linear-inbox/store";
import { saveWakes } from "../wakes/save.js";
import { findWakes, type StoredWake, toWake, WAKE_COLUMNS, type Wake } from "../wakes/wake.js";

// A stopped wake whose work goes on elsewhere holds its lane until that place has been told.

const TELL_AGAIN_MS = 10 * SECOND;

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

export interface MessageResult {
  id: string;
  isTold: boolean;
}

/** A message that did not arrive is sent again after a while. */
export async function settleMessages(
  tx: Tx,
  results: readonly MessageResult[],
  holder: string,
): Promise<void> {
  const wakes = await findWakes(
    tx,
    results.map(({ id }) => id),
  );
  const changes = wakes.flatMap((before) => {
    const isTold = results.some(({ id, isTold }) => id === before.id && isTold);
    const after = { ...before, holder: null, tellAt: isTold ? null : tx.now + TELL_AGAIN_MS };
    return before.holder === holder ? { before, after } : [];
  });
  await saveWakes(tx, changes);
}
