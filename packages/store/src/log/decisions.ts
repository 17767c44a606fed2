import type { Drop } from "@linear-inbox/core";
import { chunks, labelColumn, textColumn } from "../columns.js";
import type { Tx } from "../store.js";

/** What became of an event that made no new record. It holds none of the event's text. */
export interface Decision extends Drop {
  action: "dropped" | "merged";
  /** What brought the event, such as `run 12`. */
  origin: string;
}

const MAX_DECISIONS = 50_000;

export async function logDecisions(tx: Tx, source: string, decisions: readonly Decision[]): Promise<void> {
  if (decisions.length === 0) return;
  for (const chunk of chunks(decisions)) {
    const rows = chunk.map((decision) => ({
      source,
      key: textColumn(decision.key),
      issue: labelColumn(decision.issue?.identifier),
      issue_id: labelColumn(decision.issue?.id),
      decided_at: tx.now,
      body: JSON.stringify(decision),
    }));
    await tx.db.insertInto("decisions").values(rows).execute();
  }
  const newest = tx.db
    .selectFrom("decisions")
    .select((eb) => eb(eb.fn.max("id"), "-", MAX_DECISIONS).as("id"));
  await tx.db.deleteFrom("decisions").where("id", "<=", newest).execute();
}
