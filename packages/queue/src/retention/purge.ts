import { InboxError, pasteable } from "@linear-inbox/core";
import type { Store, Tx } from "@linear-inbox/store";
import { recover } from "../wakes/recover.js";
import { removeRecords } from "./remove-records.js";
import { REMOVAL_STEP } from "./step.js";

/** An answer is posted in reply to its record, so without the record it would be lost. */
async function refuseUnanswered({ db }: Tx, source: string | undefined, upTo: number): Promise<void> {
  const open = await db
    .selectFrom("deliveries")
    .select("wake")
    .where("wake", "in", db.selectFrom("lanes").select("open_wake").where("open_wake", "is not", null))
    .where((eb) => eb.and({ source }).and("seq", "<=", upTo))
    .executeTakeFirst();
  if (open) {
    throw new InboxError(
      "usage",
      `the purge is refused: ${open.wake} is at work, and its answer would be lost`,
      {
        fix: `Let it finish, or end it with ${pasteable(`linear-inbox wakes stop ${open.wake}`)}.`,
      },
    );
  }
  const unsent = await db
    .selectFrom("outbox")
    .select("wake")
    .where((eb) => eb.and({ state: "due", source }).and("seq", "<=", upTo))
    .where("kind", "in", ["reply", "link", "move"])
    .executeTakeFirst();
  if (!unsent) return;
  throw new InboxError("usage", `the purge is refused: the answer of ${unsent.wake} is not sent yet`, {
    fix: `Send it with ${pasteable("linear-inbox sync")}. If that fails, ${pasteable("linear-inbox status")} says why.`,
  });
}

/** Removes what is stored now, read or not, and returns how many. Later records are untouched. */
export async function purge(store: Store, source: string | undefined): Promise<number> {
  // With no daemon running, nobody else has freed the lanes of a process that died.
  await recover(store, "");
  const upTo = await store.read(async (tx) => tx.lastSeq);
  for (let total = 0; ; ) {
    const removed = await store.write(async (tx) => {
      await refuseUnanswered(tx, source, upTo);
      const rows = await tx.db
        .selectFrom("records")
        .select("seq")
        .where((eb) => eb.and({ source }).and("seq", "<=", upTo))
        .limit(REMOVAL_STEP)
        .execute();
      return removeRecords(
        tx,
        rows.map(({ seq }) => seq),
      );
    });
    total += removed;
    if (removed < REMOVAL_STEP) return total;
    await store.letOthersWrite();
  }
}
