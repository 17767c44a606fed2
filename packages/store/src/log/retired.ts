import { textColumn } from "../columns.js";
import type { Tx } from "../store.js";
import type { Retirement } from "../tables.js";

/** Keeps a key from being stored, for 90 days. */
export async function retire(tx: Tx, source: string, key: string, reason: Retirement): Promise<void> {
  const row = { source, key: textColumn(key) };
  const stored = tx.db
    .selectFrom("records")
    .select("seq")
    .where((eb) => eb.and(row));
  if (await stored.executeTakeFirst()) return;
  await tx.db
    .insertInto("retired_keys")
    .values({ ...row, reason, retired_at: tx.now })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

export async function retirementOf(tx: Tx, source: string, key: string): Promise<Retirement | undefined> {
  const row = await tx.db
    .selectFrom("retired_keys")
    .select("reason")
    .where((eb) => eb.and({ source, key: textColumn(key) }))
    .executeTakeFirst();
  return row?.reason;
}
