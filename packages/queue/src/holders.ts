import { hostname } from "node:os";
import { SECOND } from "@linear-inbox/core";
import {
  insertEach,
  LEASE_MS,
  type ProcessLocks,
  selectEach,
  type Tx,
  updateEach,
} from "@linear-inbox/store";

// Whether a process that holds wakes is still there. Its lock file says so for certain, on its own machine.
// A heartbeat does not: silence may be sleep, a jump of the clock or a database that was away.

interface Holder {
  id: string;
  process: string;
  consumers: string[];
  beatAt: number;
  misses: number;
  checkedAt: number;
  life: Awaited<ReturnType<ProcessLocks["check"]>>;
  /** It has written no heartbeat lately, by a clock that may have jumped. */
  silent: boolean;
}

/** One sleep or jump of the clock can cost a live holder one miss, and its next heartbeat clears that. */
export const MAX_MISSES = 3;
/** Past a wake's timeout, its command has been killed by now, even if its holder is frozen. */
const KILLED_AFTER_MS = 5 * SECOND;

export class Holders {
  readonly all: readonly Holder[];
  readonly #now: number;

  constructor(all: readonly Holder[], now: number) {
    this.all = all;
    this.#now = now;
  }

  find(id: string | null): Holder | undefined {
    return this.all.find((holder) => holder.id === id);
  }

  /** Whether no receiver can be at work for this holder on a wake with this deadline. */
  hasLost(id: string, deadline: number): boolean {
    const holder = this.find(id);
    if (holder?.life === "dead") return true;
    return (holder?.misses ?? MAX_MISSES) >= MAX_MISSES && this.#now >= deadline + KILLED_AFTER_MS;
  }

  /** It is silent, and nothing shows whether it is alive. Only a person can say that it has gone. */
  isInDoubt(id: string | null): boolean {
    const holder = this.find(id);
    return holder?.life === "unknown" && holder.silent;
  }

  isAttached(consumer: string): boolean {
    return this.all.some(
      ({ consumers, life, silent, misses }) =>
        consumers.includes(consumer) &&
        (life === "alive" ? misses < MAX_MISSES : life === "unknown" && !silent),
    );
  }

  /** 0 if no holder has a receiver for it. */
  lastBeat(consumer: string): number {
    return Math.max(
      0,
      ...this.all.map(({ consumers, beatAt }) => (consumers.includes(consumer) ? beatAt : 0)),
    );
  }
}

const selectHolders = selectEach<Omit<Holder, "consumers" | "life" | "silent"> & { consumers: string }>()(
  { except: "text" },
  `select id, process, consumers, beat_at as "beatAt", misses, checked_at as "checkedAt" from holders
   where id != @except order by id`,
);

export async function loadHolders(tx: Tx, except = ""): Promise<Holders> {
  const all: Holder[] = [];
  for (const row of await selectHolders(tx, [{ except }])) {
    const silent = Math.abs(tx.now - row.beatAt) > LEASE_MS;
    all.push({ ...row, consumers: JSON.parse(row.consumers), life: await tx.locks.check(row.id), silent });
  }
  return new Holders(all, tx.now);
}

const updateSeen = updateEach(
  "consumers",
  { name: "text", at: "int" },
  { set: "seen_at = @at", where: "name = @name and seen_at < @at" },
);

/** While a receiver is attached its holder's heartbeat speaks for it. This is for when that ends. */
export async function noteSeen(tx: Tx, consumers: readonly string[], at: number): Promise<void> {
  await updateSeen(
    tx,
    consumers.map((name) => ({ name, at })),
  );
}

const upsertHolder = insertEach(
  "holders",
  { id: "text", process: "text", consumers: "text", beat_at: "int" },
  "on conflict (id) do update set consumers = excluded.consumers, beat_at = excluded.beat_at, misses = 0",
);

export async function saveHolder(tx: Tx, id: string, consumers: readonly string[]): Promise<void> {
  await upsertHolder(tx, [
    { id, process: `${hostname()}:${process.pid}`, beat_at: tx.now, consumers: JSON.stringify(consumers) },
  ]);
}

export async function removeHolder({ db }: Tx, id: string): Promise<void> {
  await db.deleteFrom("holders").where("id", "=", id).execute();
}
