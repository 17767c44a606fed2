import { DAY, HOUR } from "@linear-inbox/core";
import { commitLazily, deleteSome, pruneRuns, type Store, type Tx } from "@linear-inbox/store";
import { endIdleLanes } from "../lane-ends.js";
import { finished, type Retention, removable } from "./old-records.js";
import { removeRecords } from "./remove-records.js";
import { REMOVAL_STEP } from "./step.js";

const KEY_TTL_MS = 90 * DAY;
const KEPT_WAKES = 50_000;
const ATTEMPT_TTL_MS = 30 * DAY;
/** How long a wake counts for the loop guard. */
export const GUARD_MS = HOUR;

/** Deletes at most `limit` old rows of one log, and returns how many. */
type Prune = (tx: Tx, limit: number) => Promise<number>;

const LOGS: readonly Prune[] = [
  pruneRuns,
  (tx, limit) =>
    deleteSome(tx, "retired_keys", ["key", "source"], limit, (eb) =>
      eb("retired_at", "<", tx.now - KEY_TTL_MS),
    ),
  (tx, limit) =>
    deleteSome(tx, "issue_wakes", ["consumer", "issue_id", "offered_at", "wake"], limit, (eb) =>
      eb("offered_at", "<=", tx.now - GUARD_MS),
    ),
  // A wake that is not settled is never dropped.
  (tx, limit) =>
    deleteSome(tx, "wakes", ["n"], limit, (eb) =>
      eb(
        "n",
        "<=",
        tx.db.selectFrom("wakes").select((eb) => eb(eb.fn.max("n"), "-", KEPT_WAKES).as("n")),
      )
        .and("state", "in", ["consumed", "stopped"])
        .and("holder", "is", null)
        .and("tell_at", "is", null),
    ),
  (tx, limit) =>
    deleteSome(tx, "attempts", ["wake", "attempt"], limit, (eb) =>
      eb("ended_at", "<", tx.now - ATTEMPT_TTL_MS),
    ),
  (tx, limit) =>
    deleteSome(tx, "stops", ["key", "source", "consumer"], limit, (eb) =>
      eb("stored_at", "<", tx.now - KEY_TTL_MS),
    ),
  endIdleLanes,
];

/** A step that a crash undoes is done again by the next pass, so none keeps other writers waiting for the disk. */
function step<T>(store: Store, work: (tx: Tx) => Promise<T>): Promise<T> {
  return store.write(async (tx) => (await Promise.all([commitLazily(tx), work(tx)]))[1]);
}

/** Deletes one step's worth of rows, and returns the logs that may have more. */
async function pruneSome(tx: Tx, logs: readonly Prune[]): Promise<readonly Prune[]> {
  let room = REMOVAL_STEP;
  for (const [at, prune] of logs.entries()) {
    room -= await prune(tx, room);
    if (room === 0) return logs.slice(at);
  }
  return [];
}

async function pruneLogs(store: Store): Promise<void> {
  for (let logs = LOGS; logs.length > 0; ) {
    logs = await step(store, (tx) => pruneSome(tx, logs));
    if (logs.length > 0) await store.letOthersWrite();
  }
}

/** Removes old records that every active consumer has acknowledged, and trims the logs. Returns how many. */
export async function applyRetention(store: Store, retention: Retention): Promise<number> {
  let total = 0;
  for await (const old of removable(store, retention)) {
    total += await step(store, async (tx) => {
      // Since the read, a consumer may have gone back to one of them.
      const seqs = (await finished(tx, retention, old)).map(({ seq }) => seq);
      return removeRecords(tx, seqs);
    });
    if (old.length === REMOVAL_STEP) await store.letOthersWrite();
  }
  await pruneLogs(store);
  return total;
}
