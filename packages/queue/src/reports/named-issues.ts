import { selectEach, type Tx } from "@linear-inbox/store";

// A wake or a lane of several issues has no `issue`, so its records say what it is about.

const MAX_EXAMINED = 100;

const selectOfSeq = selectEach<{ id: string; issue: string }>()(
  { id: "text", seq: "int" },
  "select @id as id, issue from records where seq = @seq and issue is not null",
);

// A record that was replaced has a new seq, which only its delivery knows.
const selectOfWake = selectEach<{ id: string; issue: string }>()(
  { id: "text" },
  `select @id as id, records.issue from deliveries join records on records.seq = deliveries.seq
   where deliveries.wake = @id and records.issue is not null`,
);

const selectOfLane = selectEach<{ id: string; issue: string }>()(
  { consumer: "text", lane: "text" },
  `select @lane as id, issue from records where issue is not null and seq in (
     select seq from deliveries where consumer = @consumer and lane = @lane and state = 'pending'
     union all
     select seq from deliveries where wake in (select id from wakes
       where consumer = @consumer and state = 'uncertain' and lane = @lane and attempt < max_attempts)
     limit ${MAX_EXAMINED})
   order by seq`,
);

function issuesById(rows: readonly { id: string; issue: string }[]): (id: string) => { issues?: string[] } {
  const found = new Map<string, Set<string>>();
  for (const { id, issue } of rows) found.set(id, (found.get(id) ?? new Set<string>()).add(issue));
  return (id) => (found.has(id) ? { issues: [...(found.get(id) ?? [])] } : {});
}

/** Gives each wake that has no `issue` its `issues`. */
export async function withIssues<Named extends { id: string; issue?: string | undefined; seqs?: number[] }>(
  tx: Tx,
  wakes: readonly Named[],
): Promise<(Named & { issues?: string[] })[]> {
  const unnamed = wakes.filter(({ issue }) => issue === undefined);
  const records = unnamed.flatMap(({ id, seqs = [] }) => seqs.map((seq) => ({ id, seq })));
  const issuesOf = issuesById([...(await selectOfSeq(tx, records)), ...(await selectOfWake(tx, unnamed))]);
  return wakes.map((wake) => ({ ...wake, ...issuesOf(wake.id) }));
}

/** The same for queued lanes. */
export async function lanesWithIssues<Named extends { lane: string; issue?: string | undefined }>(
  tx: Tx,
  consumer: string,
  lanes: readonly Named[],
): Promise<(Named & { issues?: string[] })[]> {
  const unnamed = lanes.flatMap(({ lane, issue }) => (issue === undefined ? { consumer, lane } : []));
  const issuesOf = issuesById(await selectOfLane(tx, unnamed));
  return lanes.map((lane) => ({ ...lane, ...issuesOf(lane.lane) }));
}
