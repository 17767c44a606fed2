import type { Draft, EventDraft, Source } from "@linear-inbox/core";
import { labelColumn } from "../columns.js";
import type { Tx } from "../store.js";
import { draftColumns } from "./row.js";

/** Twins are close in time, so only an issue's last records can hold one. */
const CANDIDATES = 200;

/** Folds a draft into its stored twin, if it has one, and returns that twin's `seq`. */
export async function joinTwin(
  tx: Tx,
  { name, twins }: Pick<Source, "name" | "twins">,
  draft: Draft,
): Promise<number | undefined> {
  const issueId = draft.scope?.issue?.id;
  if (draft.event === "notice" || draft.event !== twins?.event || issueId === undefined) return undefined;
  const rows = await tx.db
    .selectFrom("records")
    .select(["seq", "source", "event"])
    .where("issue_id", "=", labelColumn(issueId))
    .orderBy("seq", "desc")
    .limit(CANDIDATES)
    .execute();
  for (const row of rows.filter(({ source, event }) => source === name && event === draft.event)) {
    // One at a time, since each may be large.
    const query = tx.db.selectFrom("records").select("body").where("seq", "=", row.seq);
    const stored: EventDraft = JSON.parse((await query.executeTakeFirstOrThrow()).body);
    const joined = twins.join(stored, draft);
    if (!joined) continue;
    const columns = draftColumns({ ...joined, key: stored.key });
    await tx.db.updateTable("records").set(columns).where("seq", "=", row.seq).execute();
    return row.seq;
  }
  return undefined;
}
