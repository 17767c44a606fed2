import { HOUR, KEPT_KINDS } from "@linear-inbox/core";
import type { SourceState, Tx } from "@linear-inbox/store";
import { sql } from "kysely";
import { GIVE_UP_TRIES, WRITE_TTL_MS } from "./add.js";

/** Makes refused comments, links and moves due again, and returns the ids of their wakes. Each keeps its error until it is sent. */
export async function requeueRefused(
  tx: Tx,
  { wake, consumer }: { wake?: string | undefined; consumer?: string | undefined },
): Promise<string[]> {
  let update = tx.db
    .updateTable("outbox")
    .set({ state: "due", done_at: null, retry_at: null, tries: 0 })
    .where("state", "=", "refused")
    .where("kind", "in", KEPT_KINDS);
  if (wake !== undefined) update = update.where("wake", "=", wake);
  if (consumer !== undefined) update = update.where("consumer", "=", consumer);
  const rows = await update.returning("wake").execute();
  if (rows.length > 0) tx.changed = true;
  return [...new Set(rows.flatMap((row) => row.wake ?? []))];
}

const WAS_KEY = `error like '{"code":"auth"%'`;
/** Why a write was refused, as SQL: for the key, for something that may pass, or for anything. */
export const REFUSED_FOR = {
  key: WAS_KEY,
  passing: `(${WAS_KEY} or tries > ${GIVE_UP_TRIES})`,
  any: "1 = 1",
} as const;

/** Makes a source's refused writes due again, if the cause of their refusal may have gone. */
export async function requeueSetAside(
  tx: Tx,
  source: string,
  cause: keyof typeof REFUSED_FOR,
  kinds = KEPT_KINDS,
): Promise<void> {
  const { numUpdatedRows } = await tx.db
    .updateTable("outbox")
    .set({
      state: "due",
      done_at: null,
      retry_at: null,
      tries: sql.raw<number>(`case when ${WAS_KEY} then 0 else tries end`),
    })
    .where((eb) => eb.and({ state: "refused", source }))
    .where("kind", "in", kinds)
    .where("created_at", ">", tx.now - WRITE_TTL_MS)
    .where(sql.raw<boolean>(REFUSED_FOR[cause]))
    .executeTakeFirstOrThrow();
  if (numUpdatedRows > 0n) tx.changed = true;
}

/** Ends the wait of the writes that failed for the key. */
export async function retryWrites(tx: Tx, source: string): Promise<void> {
  const { numUpdatedRows } = await tx.db
    .updateTable("outbox")
    .set({ retry_at: null })
    .where((eb) => eb.and({ state: "due", source }))
    .where(sql.raw<boolean>(WAS_KEY))
    .executeTakeFirstOrThrow();
  if (numUpdatedRows > 0n) tx.changed = true;
}

/** After a good poll. A key's scopes can also change while it stays the same, so refused writes get a try each hour. */
export async function reviveWrites(
  tx: Tx,
  before: SourceState,
  credential: string | undefined,
): Promise<void> {
  const isNewKey = credential !== before.credential;
  const isMended = isNewKey || before.failures > 0;
  const isNewHour = Math.floor(tx.now / HOUR) !== Math.floor((before.lastRunAt ?? 0) / HOUR);
  if (isMended) await retryWrites(tx, before.name);
  if (isMended || isNewHour) await requeueSetAside(tx, before.name, isNewKey ? "any" : "passing");
}
