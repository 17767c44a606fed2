import type { Tx } from "@linear-inbox/store";

// A reply's key may be made from its source's name, so a repeat is only known by the names that the source has had.

/** No record has this key, so its row in `threads` is free to hold the names. */
const KEY = "";
const MAX_NAMES = 20;

export async function formerNames({ db }: Tx, source: string): Promise<string[]> {
  const row = await db
    .selectFrom("threads")
    .select("root")
    .where((eb) => eb.and({ source, key: KEY }))
    .executeTakeFirst();
  return row ? JSON.parse(row.root) : [];
}

/** Call it before the rows of `from` move to `to`. */
export async function noteFormerName(tx: Tx, from: string, to: string): Promise<void> {
  const names = new Set([from, ...(await formerNames(tx, from)), ...(await formerNames(tx, to))]);
  const root = JSON.stringify([...names].slice(0, MAX_NAMES));
  await tx.db
    .insertInto("threads")
    .values({ source: from, key: KEY, root })
    .onConflict((conflict) => conflict.columns(["key", "source"]).doUpdateSet({ root }))
    .execute();
}
