import { type DeliveryRow, deleteEach, type Tx, updateEach } from "@linear-inbox/store";
import type { Reader } from "../reading/position.js";
import { namesSource, type Renaming, renamedIn } from "../sources/renaming.js";

// Every change of a delivery's state.
//
//     pending ◄─► held        pending ◄─► in-wake ─► done
//     pending, held ─► done   pending, held, in-wake ─► withdrawn

export const WAITING = ["pending", "held"] as const;

const ROW = { consumer: "text", seq: "int" } as const;
const ONE = "seq = @seq and consumer = @consumer";

export const putInWake = updateEach(
  "deliveries",
  { ...ROW, wake: "text" },
  { set: "state = 'in-wake', wake = @wake", where: ONE },
);

export const takeOutOfWake = updateEach("deliveries", ROW, {
  set: "state = 'pending', wake = null",
  where: ONE,
});

export const finishWakeDeliveries = updateEach(
  "deliveries",
  { id: "text", settledAt: "int" },
  { set: "state = 'done', done_at = @settledAt", where: "wake = @id" },
);

export const withdrawDeliveries = updateEach(
  "deliveries",
  { ...ROW, reason: "text", now: "int" },
  { set: "state = 'withdrawn', reason = @reason, done_at = @now", where: ONE },
);

/** A reader has acknowledged up to `seq`. What no read has shown it stays. */
export function finishWaitingDeliveries(
  { db, now }: Tx,
  { consumer, source }: Reader,
  seq: number,
): Promise<Pick<DeliveryRow, "consumer" | "source" | "seq">[]> {
  return db
    .updateTable("deliveries")
    .set({ state: "done", done_at: now })
    .where((eb) => eb.and({ consumer, source, unseen: 0 }))
    .where("state", "in", WAITING)
    .where("seq", "<=", seq)
    .returning(["consumer", "source", "seq"])
    .execute();
}

export function holdDeliveries(
  { db }: Tx,
  where: { consumer: string; lane: string; issue_id: string },
): Promise<{ seq: number }[]> {
  return db
    .updateTable("deliveries")
    .set({ state: "held" })
    .where((eb) => eb.and({ ...where, state: "pending" }))
    .returning("seq")
    .execute();
}

export function releaseDeliveries(
  { db }: Tx,
  where: { consumer: string; issue_id: string },
): Promise<{ consumer: string; lane: string }[]> {
  return db
    .updateTable("deliveries")
    .set({ state: "pending" })
    .where((eb) => eb.and({ ...where, state: "held" }))
    .returning(["consumer", "lane"])
    .execute();
}

/** A read has shown these records to the consumer. */
export async function noteShown({ db }: Tx, consumer: string, seqs: readonly number[]): Promise<void> {
  if (seqs.length === 0) return;
  const own = db.updateTable("deliveries").where("consumer", "=", consumer).where("shown", "=", 0);
  await own.set({ unseen: 0, shown: 1 }).where("seq", "in", seqs).execute();
  // A read leaves out what is in a wake. If that comes back, the acknowledgement of this page must not take it.
  await own
    .set({ unseen: 1 })
    .where("state", "=", "in-wake")
    .where("seq", "<", Math.max(...seqs))
    .execute();
}

/** For a record that has got a new `seq`. */
export const moveDeliveries = updateEach(
  "deliveries",
  { old: "int", seq: "int" },
  { set: "seq = @seq", where: "seq = @old" },
);

export async function renameDeliveryLanes({ db }: Tx, renaming: Renaming): Promise<void> {
  await db
    .updateTable("deliveries")
    .set({ lane: renamedIn("lane", renaming) })
    .where(namesSource("lane", renaming.from))
    .execute();
}

export const removeDeliveries = deleteEach("deliveries", ROW, ONE);

/** For a seek: all that waits, and all that is finished after `seq`. */
export async function clearDeliveries({ db }: Tx, { consumer, source }: Reader, seq: number): Promise<void> {
  await db
    .deleteFrom("deliveries")
    .where((eb) => eb.and({ consumer, source }))
    .where((eb) => eb("state", "in", WAITING).or(eb("state", "!=", "in-wake").and("seq", ">", seq)))
    .execute();
}
