import type { Draft, EventDraft, Source } from "@linear-inbox/core";
import { selectEach } from "../batch.js";
import { labelColumn } from "../columns.js";
import type { Tx } from "../store.js";
import { ADOPTION_ORIGIN } from "./assignments.js";
import { WEBHOOK_ORIGIN } from "./origin.js";
import { draftColumns } from "./row.js";

/** Twins are close in time, so only an issue's last records can hold one. */
const CANDIDATES = 200;

const selectCandidates = selectEach<{ seq: number }>()(
  { issueId: "text", source: "text", event: "text", pushed: "int" },
  `select seq from (
     select seq, source, event, origin from records where issue_id = @issueId order by seq desc limit ${CANDIDATES}
   ) as recent
   where source = @source and event = @event
     and (origin = '${ADOPTION_ORIGIN}' or case when origin = '${WEBHOOK_ORIGIN}' then 1 else 0 end != @pushed)
   order by seq desc`,
);

/** Folds a draft into its stored twin, if it has one, and returns that twin's `seq`. */
export async function joinTwin(
  tx: Tx,
  { name, twins }: Pick<Source, "name" | "twins">,
  draft: Draft,
  origin: string,
): Promise<number | undefined> {
  const issueId = draft.scope?.issue?.id;
  if (draft.event === "notice" || draft.event !== twins?.event || issueId === undefined) return undefined;
  const wanted = {
    issueId: labelColumn(issueId),
    source: name,
    event: draft.event,
    pushed: Number(origin === WEBHOOK_ORIGIN),
  };
  for (const { seq } of await selectCandidates(tx, [wanted])) {
    // One at a time, since each may be large.
    const query = tx.db.selectFrom("records").select("body").where("seq", "=", seq);
    const stored: EventDraft = JSON.parse((await query.executeTakeFirstOrThrow()).body);
    const joined = twins.join(stored, draft);
    if (!joined) continue;
    const columns = draftColumns({ ...joined, key: stored.key });
    await tx.db.updateTable("records").set(columns).where("seq", "=", seq).execute();
    return seq;
  }
  return undefined;
}
