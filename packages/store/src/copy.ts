import { InboxError, pasteable } from "@linear-inbox/core";
import { sql } from "kysely";
import { isLive, LEASE_MS } from "./lease.js";
import { BODY_BYTES, fitting } from "./log/page.js";
import type { Store, Tx } from "./store.js";
import type { Tables } from "./tables.js";

/** Every table that is copied, with its primary key. No process polls the copy yet. */
const KEYS: Record<Exclude<keyof Tables, "meta" | "schedulers">, string[]> = {
  sources: ["name"],
  records: ["seq"],
  superseded: ["seq"],
  retired_keys: ["key", "source"],
  consumers: ["name"],
  cursors: ["consumer", "source"],
  addressed_records: ["seq"],
  subscriptions: ["consumer"],
  routes: ["id"],
  deliveries: ["seq", "consumer"],
  lanes: ["consumer", "key"],
  wakes: ["n"],
  attempts: ["wake", "attempt"],
  holders: ["id"],
  issue_wakes: ["consumer", "issue_id", "offered_at", "wake"],
  loop_notices: ["consumer", "issue_id"],
  stops: ["key", "source", "consumer"],
  outbox: ["id"],
  threads: ["key", "source"],
  handled: ["id"],
  runs: ["id"],
  decisions: ["id"],
};
const SERIALS = { wakes: "n", outbox: "id", handled: "id", runs: "id", decisions: "id" };
const PAGE_SIZE = 200;

type Row = Record<string, unknown>;

async function copyTable(from: Tx, to: Tx, name: string, key: string[]): Promise<number> {
  const table = sql.id(name);
  const columns = (names: string[]) => sql.join(names.map((column) => sql.id(column)));
  await sql`delete from ${table}`.execute(to.db);
  let total = 0;
  for (let last: Row | undefined; ; ) {
    const after = last
      ? sql`where (${columns(key)}) > (${sql.join(key.map((column) => last?.[column]))})`
      : sql``;
    const next = sql`from ${table} ${after} order by ${columns(key)} limit`;
    const sizes = sql<{ bytes: number }>`select ${BODY_BYTES} ${next} ${PAGE_SIZE}`;
    const limit = name === "records" ? fitting((await sizes.execute(from.db)).rows).length : PAGE_SIZE;
    const { rows }: { rows: Row[] } = await sql<Row>`select * ${next} ${limit}`.execute(from.db);
    last = rows.at(-1);
    if (!last) return total;
    const values = sql.join(rows.map((row) => sql`(${sql.join(Object.values(row))})`));
    await sql`insert into ${table} (${columns(Object.keys(last))}) values ${values}`.execute(to.db);
    total += rows.length;
  }
}

async function refuseInUse({ db, now, locks }: Tx, label: string): Promise<void> {
  const leases = await db.selectFrom("sources").select("lease_until").execute();
  let inUse = leases.some(({ lease_until }) => isLive(lease_until, now));
  for (const { id, beat_at } of await db.selectFrom("holders").select(["id", "beat_at"]).execute()) {
    const life = await locks.check(id);
    inUse ||= life === "alive" || (life === "unknown" && isLive(beat_at + LEASE_MS, now));
  }
  if (!inUse) return;
  throw new InboxError("usage", `${label} is in use, and what it does after the copy would be done again`, {
    fix: `Stop ${pasteable("linear-inbox run")}, cron jobs and consumers first. After a kill, wait 15 seconds.`,
  });
}

async function refuseUsed({ db, lastSeq }: Tx, label: string): Promise<void> {
  const polled = await db
    .selectFrom("sources")
    .select("name")
    .where("cursor", "is not", null)
    .executeTakeFirst();
  if (lastSeq === 0 && !polled) return;
  throw new InboxError("usage", `${label} holds an inbox already`, {
    fix: "Copy to an empty database or a new schema.",
  });
}

/** Copies a whole inbox into an empty one, in one transaction. The original is locked meanwhile, and not changed. */
export function copyStore(from: Store, to: Store): Promise<{ records: number }> {
  if (from.label === to.label) {
    throw new InboxError("usage", `${to.label} is this inbox itself`, { fix: "Copy to another database." });
  }
  return from.write(async (source) => {
    await refuseInUse(source, from.label);
    return to.write(async (target) => {
      await refuseUsed(target, to.label);
      let records = 0;
      for (const [table, key] of Object.entries(KEYS)) {
        const rows = await copyTable(source, target, table, key);
        if (table === "records") records = rows;
      }
      for (const [table, column] of Object.entries(SERIALS)) await to.countOn(target.db, table, column);
      await target.db
        .updateTable("meta")
        .set({ last_seq: source.lastSeq, subscriptions_id: source.subscriptionsId })
        .execute();
      // These holders have gone, but the lock files that show it stay behind. Their wakes need not be waited for.
      await target.db.deleteFrom("holders").execute();
      await target.db.updateTable("wakes").set({ deadline: 0 }).where("holder", "is not", null).execute();
      target.changed = true;
      return { records };
    });
  });
}
