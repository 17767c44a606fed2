import { isoTime } from "@linear-inbox/core";
import { chunks, labelColumn, textColumn } from "../columns.js";
import type { DecisionEntry } from "../reports.js";
import type { Tx } from "../store.js";

export type Decision = Omit<DecisionEntry, "source" | "at">;

const MAX_DECISIONS = 50_000;

export async function logDecisions(tx: Tx, source: string, decisions: readonly Decision[]): Promise<void> {
  if (decisions.length === 0) return;
  for (const chunk of chunks(decisions)) {
    const rows = chunk.map((decision) => ({
      source,
      key: textColumn(decision.key),
      issue: labelColumn(decision.issue?.identifier),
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

export function toDecision(row: { source: string; decided_at: number; body: string }): DecisionEntry {
  return { source: row.source, at: isoTime(row.decided_at), ...JSON.parse(row.body) };
}

/** Newest first. */
export async function listDecisions(
  tx: Tx,
  source: string | undefined,
  limit: number,
): Promise<DecisionEntry[]> {
  const query = tx.db.selectFrom("decisions").selectAll().orderBy("id", "desc").limit(limit);
  return (await (source === undefined ? query : query.where("source", "=", source)).execute()).map(
    toDecision,
  );
}
