import { type Abandoned, endAbandoned } from "@linear-inbox/command";
import { RENEW_MS, type Store, type Tx, updateEach } from "@linear-inbox/store";
import { loadHolders, MAX_MISSES, noteSeen, removeHolder } from "../holders.js";
import { leftCommands } from "./left-commands.js";
import { asOf, holdsLane } from "./receipt.js";
import { saveWakes } from "./save.js";
import { openWakes } from "./wake.js";

const countMiss = updateEach(
  "holders",
  { id: "text", now: "int" },
  { set: "misses = misses + 1, checked_at = @now", where: "id = @id" },
);

interface Recovered {
  /** Holders that have died since the last look. Nothing was changed, as their commands may still be ending. */
  newlyDead: string[];
  commands?: Abandoned[];
  removedHolders: boolean;
  waitMs: number;
}

async function recoverOnce(tx: Tx, self: string, knownDead: readonly string[]): Promise<Recovered> {
  const { now } = tx;
  const holders = await loadHolders(tx, self);
  const open = await openWakes(tx, self);
  const newlyDead = holders.all
    .filter(
      ({ id, life }) =>
        life === "dead" && !knownDead.includes(id) && open.some(({ holder }) => holder === id),
    )
    .map(({ id }) => id);
  if (newlyDead.length > 0)
    return { newlyDead, commands: await leftCommands(tx, open, holders), removedHolders: false, waitMs: 0 };

  const changes = open.map((before) => ({ before, after: asOf(before, holders, now) }));
  await saveWakes(tx, changes);
  const left = changes.map(({ after }) => after).filter(holdsLane);

  const isHolding = (id: string): boolean => left.some(({ holder }) => holder === id);
  const gone = holders.all.filter(
    ({ id, life, silent }) => life === "dead" || (life === "unknown" && silent && !isHolding(id)),
  );
  for (const { id, consumers, beatAt } of gone) {
    await noteSeen(tx, consumers, beatAt);
    await removeHolder(tx, id);
  }
  // Several rivals that look at one moment count one miss.
  const missing = holders.all.filter(
    ({ silent, checkedAt }) => silent && Math.abs(now - checkedAt) >= RENEW_MS * 0.9,
  );
  await countMiss(
    tx,
    missing.map(({ id }) => ({ id, now })),
  );

  // Its wakes then take no place, so others can be claimed.
  if (missing.some(({ misses }) => misses === MAX_MISSES - 1)) tx.changed = true;
  // Nothing announces a death, so another's wake is looked at again and again.
  const waits = left.map(({ holder, deadline }) => (holder === null ? deadline - now : RENEW_MS));
  return {
    newlyDead,
    removedHolders: gone.length > 0,
    waitMs: waits.reduce((a, b) => Math.min(a, b), Infinity),
  };
}

/**
 * Frees the lanes of holders that have gone, and of delivered wakes past their timeout.
 * Returns how long until it is worth doing again, if nothing else happens.
 */
export async function recover(store: Store, self: string): Promise<number> {
  for (const dead: string[] = []; ; ) {
    const {
      newlyDead,
      commands = [],
      removedHolders,
      waitMs,
    } = await store.write((tx) => recoverOnce(tx, self, dead));
    // Only now, since a holder whose row stayed and whose file went would be in doubt.
    if (removedHolders) {
      await store.write(async ({ db, locks }) =>
        locks.removeDead((await db.selectFrom("holders").select("id").execute()).map(({ id }) => id)),
      );
    }
    if (newlyDead.length === 0) return waitMs;
    dead.push(...newlyDead);
    await endAbandoned(commands);
  }
}
