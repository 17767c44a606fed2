import {
  abandonedSeqs,
  addDeliveries,
  isLive,
  pageAt,
  receiverState,
  reroute,
  type Tx,
} from "@linear-inbox/store";
import type { Policy } from "./policy.js";
import { scan } from "./scan.js";
import { stillOpen } from "./settle.js";

interface Fallback {
  lead: string;
  /** Undefined for a lead that the config no longer has. */
  policy: Policy | undefined;
  /** Whether the inbox calls the lead. If not, the lead comes for its records. */
  called: boolean;
  standIn: Policy;
  afterMs: number;
}

async function isAway(tx: Tx, { lead, policy, called, afterMs }: Fallback): Promise<boolean> {
  // A lead that is at work, or paused on purpose, is not unavailable.
  if (policy?.wake?.following === false || (await stillOpen(tx, lead))) return false;
  const { unavailableSince, attachedUntil, seenAt } = await receiverState(tx, lead);
  if (called) return unavailableSince !== null && unavailableSince <= tx.now - afterMs;
  return !isLive(attachedUntil, tx.now) && seenAt <= tx.now - afterMs;
}

/** Moves the records of a lead that stays away to the default. Returns how many. */
export async function fallBack(tx: Tx, fallback: Fallback): Promise<number> {
  const { lead, policy, called, standIn, afterMs } = fallback;
  if ((policy && !(await scan(tx, policy))) || !(await scan(tx, standIn))) return 0;
  if (!(await isAway(tx, fallback))) return 0;
  // A lead that reads may be at work on what it was shown. For any other, it was only someone looking.
  const shownToo = called || !policy;
  let moved = 0;
  for (let after = 0; ; ) {
    const seqs = await abandonedSeqs(tx, lead, { storedBy: tx.now - afterMs, after, shownToo });
    if (seqs.length === 0) break;
    const page = await pageAt(tx, seqs);
    after = page.at(-1)?.seq ?? Math.max(...seqs);
    // What the default's own match refuses stays with the lead, or nobody would have it.
    const records = page
      .map((record) => ({ ...record, route: standIn.consumer }))
      .filter((record) => standIn.passOver(record) === undefined)
      .map((record) => ({ record, storedAt: tx.now, markRead: standIn.marksRead(record) }));
    if (records.length === 0) continue;
    await reroute(
      tx,
      records.map(({ record }) => record.seq),
      lead,
      standIn.consumer,
    );
    await addDeliveries(tx, { consumer: standIn.consumer, records, again: false, unseen: true });
    moved += records.length;
  }
  return moved;
}
