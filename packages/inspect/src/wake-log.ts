import { WAKE_STATES, type WakeEntry, type WakeState } from "@linear-inbox/core";
import { asOf, entryOf, findWakes, loadHolders } from "@linear-inbox/delivery";
import { hasConsumer, type Tx, unknownConsumer } from "@linear-inbox/store";

interface WakeQuery {
  consumer?: string | undefined;
  state?: WakeState | undefined;
  limit: number;
}

/** These wakes as they stand now. */
export async function entriesOf(tx: Tx, ids: readonly string[]): Promise<WakeEntry[]> {
  const wakes = await findWakes(tx, ids);
  const holders = wakes.some(({ holder }) => holder) ? await loadHolders(tx) : { hasLost: () => false };
  return wakes.map((wake) => entryOf(asOf(wake, holders, tx.now)));
}

/** Newest first. */
export async function listWakes(tx: Tx, { consumer, state, limit }: WakeQuery): Promise<WakeEntry[]> {
  if (consumer !== undefined && !(await hasConsumer(tx, consumer))) throw unknownConsumer(consumer);
  // An open wake whose holder has gone is uncertain, though nobody has written that yet.
  const stored: readonly WakeState[] =
    state === "uncertain" ? [state, "offered", "delivered"] : state ? [state] : WAKE_STATES;
  const rows = await tx.db
    .selectFrom("wakes")
    .select("id")
    .where((eb) => eb.and({ consumer }))
    .where("state", "in", stored)
    .orderBy("n", "desc")
    .limit(limit)
    .execute();
  const entries = await entriesOf(
    tx,
    rows.map(({ id }) => id),
  );
  return entries.filter((entry) => entry.state === (state ?? entry.state));
}
