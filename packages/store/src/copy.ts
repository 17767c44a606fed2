import { InboxError } from "@linear-inbox/core";
import { sql } from "kysely";
import { isLive } from "./lease.js";
import { BODY_BYTES, fitting } from "./log/page.js";
import type { Store, Tx } from "./store.js";
import type { Tables } from "./tables.js";

/** Every table but `meta`, with its primary key. */
const KEYS: Record<Exclude<keyof Tables, "meta">, string[]> = {
  sources: ["name"],
  records: ["seq"],
  superseded: ["seq"],
  retired_keys: ["key", "source"],
  consumers: ["name"],
  cursors: ["consumer", "source"],
  deliveries: ["seq", "consumer"],
  wakes: ["n"],
  runs: ["id"],
  decisions: ["id"],
};
const SERIALS = { wakes: "n", runs: "id", decisions: "id" };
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

async function refuseInUse({ db, now }: Tx, label: string): Promise<void> {
  const leases = await db
    .selectFrom("sources")
    .select("lease_until")
    .unionAll(db.selectFrom("consumers").select("lease_until"))
    .unionAll(db.selectFrom("consumers").select("attached_until as lease_until"))
    .unionAll(db.selectFrom("wakes").select("lease_until").where("lease_until", "is not", null))
    .execute();
  if (!leases.some(({ lease_until }) => isLive(lease_until, now))) return;
  throw new InboxError("usage", `${label} is in use, and what it does after the copy would be done again`, {
    fix: "Stop `run`, cron jobs and consumers first. After a kill, wait 15 seconds.",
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
      await target.db.updateTable("meta").set({ last_seq: source.lastSeq }).execute();
      target.news = true;
      return { records };
    });
  });
}
