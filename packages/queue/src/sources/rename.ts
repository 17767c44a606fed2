import { inheritState, requireSource, type Store, sourceCursor, type Tx } from "@linear-inbox/store";
import { addSource } from "../consumers.js";
import { recountUnread } from "../cursors.js";
import { refreshQueue } from "../lanes.js";
import { renameWrites } from "../outbox/rename.js";
import { moveSourceRows } from "../owned-rows.js";
import { replaceSubscriptions } from "../subscriptions/subscribe.js";
import { type Subscription, Subscriptions, subscriptionsOf } from "../subscriptions/subscriptions.js";
import { recover } from "../wakes/recover.js";
import { alignCursors } from "./align-cursors.js";
import { joinDuplicates } from "./duplicates.js";
import { renameLanes } from "./rename-lanes.js";
import type { Renaming } from "./renaming.js";

/** A `match` that has the old name gets the new one. It holds until a config says otherwise. */
async function renameInMatches(tx: Tx, { from, to }: Renaming): Promise<void> {
  const before = await subscriptionsOf(tx);
  const isOld = (glob: string): boolean => glob.trim().toLowerCase() === from;
  const changed = [...before.byConsumer].flatMap(([consumer, subscription]): [string, Subscription][] => {
    const { match } = subscription;
    if (!match.sources?.some(isOld)) return [];
    const sources = [...new Set(match.sources.map((glob) => (isOld(glob) ? to : glob)))];
    return [[consumer, { ...subscription, match: { ...match, sources } }]];
  });
  if (changed.length === 0) return;
  await replaceSubscriptions(
    tx,
    before,
    new Subscriptions(new Map([...before.byConsumer, ...changed]), before.routes),
  );
}

/**
 * Gives all that is one source's to another name, in one transaction. If both names have been polled, `join` makes
 * one cursor of the two, or throws. A poll that is under way then finds its cursor gone, and stores nothing.
 */
export async function renameSource(
  store: Store,
  renaming: Renaming,
  join: (old: string, current: string) => string,
): Promise<{ merged: boolean }> {
  const { from, to } = renaming;
  // With no daemon running, nobody else has freed the lanes of a process that died.
  await recover(store, "");
  return store.write(async (tx) => {
    await requireSource(tx, from);
    await addSource(tx, to);
    const [old, current] = [await sourceCursor(tx, from), await sourceCursor(tx, to)];
    const merged = old !== undefined && current !== undefined;
    await inheritState(tx, renaming, merged ? join(old, current) : (old ?? current));
    await alignCursors(tx, renaming);
    await joinDuplicates(tx, renaming);
    await renameLanes(tx, renaming);
    await renameWrites(tx, renaming);
    await moveSourceRows(tx, from, to);
    await recountUnread(tx, to);
    await renameInMatches(tx, renaming);
    for (const { name } of await tx.db.selectFrom("consumers").select("name").execute())
      await refreshQueue(tx, name);
    tx.changed = true;
    return { merged };
  });
}
