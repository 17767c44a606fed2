import { isoTime } from "@linear-inbox/core";
import { labelColumn, loadRecords, selectEach, type Tx } from "@linear-inbox/store";
import { holdEnds } from "../wakes/loop-guard.js";
import type { HeldIssue } from "./types.js";

const MAX_LISTED = 20;

const selectHeld = selectEach<{ records: number; oldest: number; newest: number; since: number }>()(
  { consumer: "text" },
  `select count(*) as records, min(seq) as oldest, max(seq) as newest, min(since) as since
   from deliveries where consumer = @consumer and state = 'held' group by issue_id
   order by oldest limit ${MAX_LISTED}`,
);

/** The issues that the loop guard has held longest for a consumer. A limit that is not known counts as 1, which gives the latest end. */
export async function heldIssues(tx: Tx, consumer: string, maxPerIssue = 1): Promise<HeldIssue[]> {
  const rows = await selectHeld(tx, [{ consumer }]);
  const ends = new Map(
    (await holdEnds(tx, [{ consumer, maxPerIssue }])).map((end) => [end.issueId, end.until]),
  );
  // The newest record has the newest identifier.
  const recordsOf = await loadRecords(
    tx,
    rows.map(({ newest }) => newest),
  );
  return rows.flatMap(({ records, oldest, newest, since }) => {
    const issue = recordsOf([newest])[0]?.scope?.issue;
    if (!issue) return [];
    return {
      issue: issue.identifier,
      issueId: issue.id,
      records,
      firstSeq: oldest,
      since: isoTime(since),
      until: isoTime(ends.get(labelColumn(issue.id)) ?? tx.now),
    };
  });
}
