import { endAbandoned } from "@linear-inbox/command";
import { InboxError, pasteable } from "@linear-inbox/core";
import { type Store, selectEach, type Tx } from "@linear-inbox/store";
import { hasConsumer } from "../consumers.js";
import { loadHolders } from "../holders.js";
import { hasOneSubject } from "../lane-key.js";
import { requeueRefused } from "../outbox/revive.js";
import type { SeenWake, WakeEntry } from "../reports/wake-entry.js";
import { unknownConsumer } from "../unknown-consumer.js";
import { asSettledByHand, isAsSeen, requireAsSeen, requireWake } from "./by-hand.js";
import { leftCommands } from "./left-commands.js";
import { asOf, entryOf } from "./receipt.js";
import { saveWakes } from "./save.js";
import { deliveriesIn, findWakes, openWakes, type Wake } from "./wake.js";

function withRetry(wake: Wake): Wake {
  return { ...wake, maxAttempts: Math.max(wake.maxAttempts, wake.attempt + 1) };
}

/** Allows an uncertain wake one more attempt. For any other, it sends again what the source refused of its answer. */
export function retryWake(store: Store, id: string, seen?: SeenWake): Promise<WakeEntry> {
  return store.write(async (tx) => {
    await requireAsSeen(tx, id, seen);
    const before = await requireWake(tx, id);
    const wake = await asSettledByHand(tx, before);
    if (wake.state !== "uncertain") {
      if ((await requeueRefused(tx, { wake: wake.id })).length > 0) return entryOf(wake);
      throw new InboxError("usage", `wake ${wake.id} is ${wake.state}`, {
        fix: "Only an uncertain wake can be retried, or one whose answer was refused.",
      });
    }
    if ((await deliveriesIn(tx, [wake])).length === 0) {
      throw new InboxError("usage", `the records of wake ${wake.id} were purged`, {
        fix: `Acknowledge it instead: ${pasteable(`linear-inbox wakes ack ${wake.id}`)}.`,
      });
    }
    const after = withRetry(wake);
    await saveWakes(tx, [{ before, after }]);
    return entryOf(after);
  });
}

/** The wakes that still have their records, oldest first. */
async function unsettledWakes(tx: Tx, consumer: string | undefined): Promise<Wake[]> {
  const { db } = tx;
  const names = db
    .selectFrom("consumers")
    .select("name")
    .where((eb) => eb.and({ name: consumer }));
  const rows = await db
    .selectFrom("deliveries")
    .select("wake")
    .distinct()
    .where("consumer", "in", names)
    .where("state", "=", "in-wake")
    .execute();
  const ids = rows.flatMap(({ wake }) => wake ?? []);
  return (await findWakes(tx, ids)).sort((a, b) => a.n - b.n);
}

const selectLaterTurn = selectEach<{ id: string }>()(
  { id: "text", consumer: "text", lane: "text", n: "int" },
  "select @id as id from wakes where consumer = @consumer and state = 'consumed' and n > @n and lane = @lane limit 1",
);

/** Those whose issue has had a later turn that finished. That turn has most likely done their work. */
async function overtakenAmong(tx: Tx, wakes: readonly Wake[]): Promise<string[]> {
  const undecided = wakes.filter((wake) => hasOneSubject(wake.lane) && wake.attempt >= wake.maxAttempts);
  return (await selectLaterTurn(tx, undecided)).map(({ id }) => id);
}

async function endPause(tx: Tx, name: string | undefined): Promise<void> {
  await tx.db
    .updateTable("consumers")
    .set({ failures: 0, pause: null })
    .where((eb) => eb.and({ name }))
    .execute();
  tx.changed = true;
}

/**
 * The same for every uncertain wake that still has its records, or `only` for those that are still as they were seen.
 * It ends the pause of `consumer`. Without one it ends every pause, or with `only` those of the wakes that it retries.
 */
export function retryAllWakes(
  store: Store,
  consumer?: string,
  only?: readonly SeenWake[],
): Promise<{ retried: WakeEntry[]; leftOut: WakeEntry[] }> {
  return store.write(async (tx) => {
    if (consumer !== undefined && !(await hasConsumer(tx, consumer))) throw unknownConsumer(consumer);
    const holders = await loadHolders(tx);
    await endAbandoned(await leftCommands(tx, await openWakes(tx), holders));
    const isMeant = (wake: Wake): boolean => only?.some((seen) => isAsSeen(entryOf(wake), seen)) ?? true;
    const meant = (await unsettledWakes(tx, consumer)).flatMap((before) => {
      const wake = asOf(before, holders, tx.now);
      return wake.state === "uncertain" && isMeant(wake) ? { before, wake } : [];
    });
    const overtaken = await overtakenAmong(
      tx,
      meant.map(({ wake }) => wake),
    );
    const leftOut = meant.flatMap(({ wake }) => (overtaken.includes(wake.id) ? entryOf(wake) : []));
    const changes = meant.flatMap(({ before, wake }) =>
      overtaken.includes(wake.id) ? [] : { before, after: withRetry(wake) },
    );
    await saveWakes(tx, changes);
    const retried = changes.map(({ after }) => entryOf(after));
    const resumed = only && consumer === undefined ? retried.map((wake) => wake.consumer) : [consumer];
    for (const name of new Set(resumed)) await endPause(tx, name);
    const resent = only ? [] : await findWakes(tx, await requeueRefused(tx, { consumer }));
    return {
      retried: [...retried, ...resent.filter(({ state }) => state !== "uncertain").map(entryOf)],
      leftOut,
    };
  });
}
