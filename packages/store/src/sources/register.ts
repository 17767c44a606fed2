import { InboxError, pasteable } from "@linear-inbox/core";
import type { Tx } from "../store.js";

export async function sourceNames(tx: Tx): Promise<string[]> {
  return (await tx.db.selectFrom("sources").select("name").orderBy("name").execute()).map(({ name }) => name);
}

/** Tells whether it is new. */
export async function insertSource({ db }: Tx, name: string): Promise<boolean> {
  const insert = db
    .insertInto("sources")
    .values({ name })
    .onConflict((conflict) => conflict.doNothing());
  return (await insert.returning("name").executeTakeFirst()) !== undefined;
}

export async function requireSource(tx: Tx, name: string | undefined): Promise<void> {
  if (name === undefined) return;
  const names = await sourceNames(tx);
  if (names.includes(name)) return;
  throw new InboxError("usage", `there is no source named "${name}"`, {
    fix:
      names.length > 0
        ? `Use one of: ${names.join(", ")}.`
        : `Enable one and run ${pasteable("linear-inbox sync")} first.`,
  });
}
