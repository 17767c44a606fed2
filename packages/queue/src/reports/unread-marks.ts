import type { Tx } from "@linear-inbox/store";
import { positionOf } from "../reading/position.js";

interface UnreadMarks {
  /** The lowest `seq` that can be unread. */
  floor: number;
  among(rows: readonly { seq: number; source: string }[]): Promise<Set<number>>;
}

/** Tells which records a consumer has not finished with. */
export async function unreadMarks(tx: Tx, consumer: string): Promise<UnreadMarks> {
  const { cursors } = await positionOf(tx, { consumer });
  const open = tx.db.selectFrom("deliveries").select("seq").where("consumer", "=", consumer);
  const states = ["pending", "held", "in-wake"] as const;
  const firsts = cursors.filter(({ unread }) => unread > 0).map(({ seq }) => seq + 1);
  for (const state of states) {
    const first = await open.where("state", "=", state).orderBy("seq").limit(1).executeTakeFirst();
    if (first) firsts.push(first.seq);
  }
  const passed = new Map(cursors.map(({ source, seq }) => [source, seq]));
  return {
    floor: Math.min(...firsts, tx.lastSeq + 1),
    async among(rows) {
      if (rows.length === 0) return new Set();
      const seqs = rows.map(({ seq }) => seq);
      const waiting = await open.where("state", "in", states).where("seq", "in", seqs).execute();
      const addressed = await tx.db
        .selectFrom("addressed_records")
        .select("seq")
        .where("seq", "in", seqs)
        .execute();
      const ahead = rows.filter(
        ({ seq, source }) => seq > (passed.get(source) ?? 0) && !addressed.some((row) => row.seq === seq),
      );
      return new Set([...waiting, ...ahead].map(({ seq }) => seq));
    },
  };
}
