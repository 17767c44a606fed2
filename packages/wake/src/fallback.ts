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

export interface Fallback {
  lead: Policy;
  /** Whether the inbox calls the lead. If not, the lead comes for its records. */
  called: boolean;
  standIn: Policy;
  afterMs: number;
}

/** The earliest time of storing from which the lead has had no sight of a record; undefined if it is not away. */
async function awayFrom(tx: Tx, { lead, called, afterMs }: Fallback): Promise<number | undefined> {
  // A lead that is at work, or paused on purpose, is not unavailable.
  if (lead.wake?.following === false || (await stillOpen(tx, lead.consumer))) return undefined;
  const { unavailableSince, attachedUntil, seenAt } = await receiverState(tx, lead.consumer);
  if (called) return unavailableSince !== null && unavailableSince <= tx.now - afterMs ? 0 : undefined;
  if (isLive(attachedUntil, tx.now) || seenAt > tx.now - afterMs) return undefined;
  // A plain reader may be working on what it has read.
  return lead.wake ? 0 : seenAt;
}

/** Moves the records of a lead that stays away to the default. Returns how many. */
export async function fallBack(tx: Tx, fallback: Fallback): Promise<number> {
  const { lead, standIn, afterMs } = fallback;
  if (!(await scan(tx, lead)) || !(await scan(tx, standIn))) return 0;
  const from = await awayFrom(tx, fallback);
  let moved = 0;
  for (let after = 0; from !== undefined; ) {
    const seqs = await abandonedSeqs(tx, lead.consumer, { from, to: tx.now - afterMs, after });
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
      lead.consumer,
      standIn.consumer,
    );
    await addDeliveries(tx, { consumer: standIn.consumer, records, again: false, unseen: true });
    moved += records.length;
  }
  return moved;
}
