import type { Assignment, EventDraft } from "@linear-inbox/core";
import { selectEach } from "../batch.js";
import { labelColumn, textColumn } from "../columns.js";
import type { Tx } from "../store.js";
import { knownKeys } from "./insert.js";

/** The origin of what `sync --assigned` stored. */
export const ADOPTION_ORIGIN = "adoption";

const selectAssignedOrStop = selectEach<{ body: string }>()(
  { issueId: "text", source: "text" },
  `select body from records where issue_id = @issueId and (source || '') = @source
   and (event = 'assigned' or body like '%"asksToStop":true%')`,
);

const selectRetiredBetween = selectEach<{ key: string }>()(
  { source: "text", low: "text", high: "text" },
  "select key from retired_keys where key between @low and @high and source = @source",
);

/** The assignments that have no record and had none. `stopped` are those to which a later comment said stop. */
export async function unrecordedAssignments(
  tx: Tx,
  source: string,
  assignments: readonly Assignment[],
): Promise<{ open: Assignment[]; stopped: Assignment[] }> {
  const keysOf = ({ record, otherKeys = [] }: Assignment): string[] => [record.key, ...otherKeys];
  const known = await knownKeys(tx, source, assignments.flatMap(keysOf));
  const open: Assignment[] = [];
  const stopped: Assignment[] = [];
  for (const assignment of assignments) {
    const { record, since, otherKeysBetween } = assignment;
    if (keysOf(assignment).some((key) => known.has(key))) continue;
    if (otherKeysBetween) {
      const [low, high] = otherKeysBetween;
      const range = { source, low: textColumn(low), high: textColumn(high) };
      if ((await selectRetiredBetween(tx, [range])).length > 0) continue;
    }
    const issueId = labelColumn(record.scope?.issue?.id ?? "");
    const later = (await selectAssignedOrStop(tx, [{ issueId, source }]))
      .map(({ body }): EventDraft => JSON.parse(body))
      .filter(({ createdAt }) => Date.parse(createdAt) >= Date.parse(since));
    if (later.some(({ event }) => event === "assigned")) continue;
    (later.some(({ asksToStop, fromGuest }) => asksToStop && !fromGuest) ? stopped : open).push(assignment);
  }
  return { open, stopped };
}
