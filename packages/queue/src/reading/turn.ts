import type { Tx } from "@linear-inbox/store";
import { isLive, LEASE_MS, prepared } from "@linear-inbox/store";
import { unknownConsumer } from "../consumers.js";

/** One reading loop's claim on a consumer. */
interface Turn {
  consumer: string;
  owner: string;
}

const selectLease = prepared<string>()((db, param) =>
  db
    .selectFrom("consumers")
    .select(["lease_owner", "lease_until"])
    .where(
      "name",
      "=",
      param((name) => name),
    ),
);

async function leaseOf(tx: Tx, consumer: string): Promise<{ owner: string | null; live: boolean }> {
  const [row] = (await selectLease(tx, consumer)).rows;
  if (!row) throw unknownConsumer(consumer);
  return { owner: row.lease_owner, live: row.lease_owner !== null && isLive(row.lease_until, tx.now) };
}

/** Takes the lease, unless another loop has it. */
export async function takeTurn(tx: Tx, { consumer, owner }: Turn): Promise<boolean> {
  const lease = await leaseOf(tx, consumer);
  if (lease.live && lease.owner !== owner) return false;
  await tx.db
    .updateTable("consumers")
    .set({ lease_owner: owner, lease_until: tx.now + LEASE_MS, seen_at: tx.now })
    .where("name", "=", consumer)
    .execute();
  return true;
}

export async function hasTurn(tx: Tx, { consumer, owner }: Turn): Promise<boolean> {
  return (await leaseOf(tx, consumer)).owner === owner;
}

export async function renewTurn(tx: Tx, { consumer, owner }: Turn): Promise<void> {
  await tx.db
    .updateTable("consumers")
    .set({ lease_until: tx.now + LEASE_MS, seen_at: tx.now })
    .where((eb) => eb.and({ name: consumer, lease_owner: owner }))
    .execute();
}

export async function endTurn(tx: Tx, { consumer, owner }: Turn): Promise<void> {
  await tx.db
    .updateTable("consumers")
    .set({ lease_owner: null, lease_until: null })
    .where((eb) => eb.and({ name: consumer, lease_owner: owner }))
    .execute();
  tx.changed = true;
}
