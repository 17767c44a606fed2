import { selectEach, type Tx } from "@linear-inbox/store";
import type { RunningWake } from "../reports/types.js";

// What `stopWake` would end besides an open wake, so that it can be shown to whoever decides.

interface OpenWake {
  id: string;
  consumer: string;
  lane: string;
}

const MAX_LISTED = 50;

const FIELDS = { id: "text", consumer: "text", lane: "text" } as const;
const IS_UNFINISHED = `other.consumer = @consumer and other.state in ('pending', 'held', 'in-wake')
  and coalesce(other.wake, '') not in (select open_wake from lanes where open_wake is not null)`;
const SEQS = `select other.seq from (select distinct source, issue_id from deliveries where wake = @id) as own
    cross join records cross join deliveries as other
    where records.issue_id = own.issue_id and records.source = own.source and other.seq = records.seq and ${IS_UNFINISHED}
  union all
  select other.seq from (select distinct source from deliveries where wake = @id and issue_id is null) as own
    cross join deliveries as other
    where other.source = own.source and other.issue_id is null and other.lane = @lane and ${IS_UNFINISHED}`;

const selectFirst = selectEach<{ seq: number }>()(FIELDS, `${SEQS} order by 1 limit ${MAX_LISTED}`);
const selectCount = selectEach<{ id: string; records: number; upTo: number }>()(
  FIELDS,
  `select @id as id, count(*) as records, max(seq) as "upTo" from (${SEQS}) as ended`,
);

/** The oldest of them. */
export async function alsoEnded(tx: Tx, wake: OpenWake): Promise<number[]> {
  return (await selectFirst(tx, [wake])).map(({ seq }) => seq);
}

/** By the wake's id. A wake with none is left out. */
export async function countAlsoEnded(
  tx: Tx,
  wakes: readonly OpenWake[],
): Promise<Map<string, RunningWake["stopEnds"]>> {
  const rows = await selectCount(tx, wakes);
  return new Map(rows.filter(({ records }) => records > 0).map(({ id, ...count }) => [id, count]));
}
