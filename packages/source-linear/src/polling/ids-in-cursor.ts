import type { Batch, PollContext } from "@linear-inbox/core";
import type { LinearData } from "../mapping/index.js";
import { coverFrom } from "./audit.js";
import { type Cursor, readCursor, writeCursor } from "./cursor.js";

// The audit needs the ids that were handled. An inbox keeps them in a table, so that an idle poll writes
// little. For a host that keeps only the cursor, they go into that.

/** About 130 KB. */
const MAX_HANDLED_IDS = 2500;

type Batches = AsyncGenerator<Batch<LinearData>>;

/** Past the limit, the audit gives up the time of the oldest ids along with them. */
function withIds(cursor: Cursor, handled: ReadonlyMap<string, number>): Cursor {
  if (!cursor.audit) return cursor;
  const tooOld = [...handled.values()].sort((a, b) => b - a)[MAX_HANDLED_IDS] ?? -1;
  return {
    ...cursor,
    audit: coverFrom(cursor.audit, tooOld + 1),
    handled: Object.fromEntries([...handled].filter(([, createdAt]) => createdAt > tooOld)),
  };
}

/** Runs `poll` as a host with `handledIds` would. */
export async function* keepIdsInCursor(
  context: PollContext,
  poll: (context: PollContext) => Batches,
): Batches {
  const stored = context.cursor === undefined ? undefined : readCursor(context.cursor);
  const handled = new Map(Object.entries(stored?.handled ?? {}));
  // Without its ids, an audit would report everything again.
  const audit = stored?.handled && stored.audit;
  const cursor = stored ? writeCursor({ ...stored, audit, handled: undefined }) : context.cursor;
  const handledIds = async (): Promise<Set<string>> => new Set(handled.keys());

  for await (const { handled: added = [], forgetBefore = 0, ...batch } of poll({
    ...context,
    cursor,
    handledIds,
  })) {
    for (const [id, createdAt] of handled) if (createdAt < forgetBefore) handled.delete(id);
    for (const { id, createdAt } of added) handled.set(id, createdAt);
    const next = readCursor(batch.cursor);
    yield next ? { ...batch, cursor: writeCursor(withIds(next, handled)) } : batch;
  }
}
