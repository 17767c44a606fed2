import { InboxError, pasteable } from "@linear-inbox/core";
import { requireSource, type Store, type Tx } from "@linear-inbox/store";
import { sql } from "kysely";
import { skipSource } from "../cursors.js";
import { refreshLanes } from "../lanes.js";
import { deleteSomeRecords, deleteSourceRows, deleteWorkOfSource } from "../owned-rows.js";
import { recover } from "../wakes/recover.js";
import { namesSource } from "./renaming.js";

/** The wakes on a lane of the source, or with one of its records. */
function wakesOf({ db }: Tx, source: string) {
  const carrying = db.selectFrom("deliveries").select("wake").where("source", "=", source);
  return db
    .selectFrom("wakes")
    .select("id")
    .where((eb) => eb.or([namesSource("lane", source), eb("id", "in", carrying)]));
}

async function refuseAtWork(tx: Tx, source: string): Promise<void> {
  const open = await wakesOf(tx, source)
    .where("id", "in", tx.db.selectFrom("lanes").select("open_wake").where("open_wake", "is not", null))
    .executeTakeFirst();
  if (!open) return;
  throw new InboxError("usage", `source "${source}" was not forgotten: its wake ${open.id} is at work`, {
    fix: `Let it finish, or end it with ${pasteable(`linear-inbox wakes stop ${open.id}`)}.`,
  });
}

/** Takes the source's records from every consumer. A wake that also has another source's stays, without its output. */
async function withdraw(tx: Tx, source: string): Promise<void> {
  const { db } = tx;
  await refuseAtWork(tx, source);
  const wakes = wakesOf(tx, source);
  const others = db.selectFrom("deliveries").where("source", "!=", source);
  const hasOthers = sql<boolean>`exists ${others.select("seq").where("wake", "=", sql.ref<string>("wakes.id"))}`;
  await db.deleteFrom("attempts").where("wake", "in", wakes).execute();
  await db
    .deleteFrom("issue_wakes")
    .where(
      "wake",
      "in",
      wakes.where((eb) => eb.not(hasOthers)),
    )
    .execute();
  await db
    .deleteFrom("wakes")
    .where("id", "in", wakes)
    .where((eb) => eb.not(hasOthers))
    .execute();
  await deleteWorkOfSource(tx, source);
  await skipSource(tx, source);
  await refreshLanes(
    tx,
    await db.selectFrom("lanes").select(["consumer", "key as lane"]).where("source", "is", null).execute(),
  );
  tx.changed = true;
}

/** The loop guard goes by issue, and names no source. */
async function forgetIssues({ db }: Tx, source: string): Promise<void> {
  const issues = db.selectFrom("records").select("issue_id").where("issue_id", "is not", null);
  const kept = issues.where("source", "!=", source);
  await db.deleteFrom("loop_notices").where("issue_id", "not in", kept).execute();
  await db
    .deleteFrom("issue_wakes")
    .where("issue_id", "in", issues.where("source", "=", source))
    .where("issue_id", "not in", kept)
    .execute();
}

/**
 * Removes a source with all that is its own, and returns how many records it had. They go in steps, so that other
 * sources are not held up. The source itself goes last, so a call that was cut short can be made again.
 */
export async function forgetSource(store: Store, source: string): Promise<number> {
  // With no daemon running, nobody else has freed the lanes of a process that died.
  await recover(store, "");
  const { count } = await store.write(async (tx) => {
    await requireSource(tx, source);
    await withdraw(tx, source);
    await forgetIssues(tx, source);
    const records = tx.db.selectFrom("records").where("source", "=", source);
    return records.select(sql<number>`count(*)`.as("count")).executeTakeFirstOrThrow();
  });
  while (await store.write((tx) => deleteSomeRecords(tx, source))) await store.letOthersWrite();
  await store.write(async (tx) => {
    // Another process may have stored more meanwhile.
    await withdraw(tx, source);
    await deleteSourceRows(tx, source);
  });
  return count;
}
