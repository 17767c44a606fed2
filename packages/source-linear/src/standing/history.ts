import * as z from "zod";
import { belongsTo, isClosed } from "../mapping/index.js";
import { linearTimeSchema } from "../polling/cursor.js";

// What has ended the work on an issue, and who did it.

const HISTORY_LENGTH = 10;

export const HISTORY = `history(first: ${HISTORY_LENGTH}, orderBy: createdAt) { nodes {
  id createdAt updatedAt actorId fromState { type } toState { type } fromAssigneeId fromDelegate { id }
  toTeamId fromProjectId toProjectId addedLabelIds removedLabelIds trashed archived
} }`;

const text = z.string().nullish();
const ids = z.array(z.string()).nullish();
const state = z.object({ type: z.string() }).nullish();
const entrySchema = z.object({
  id: z.string(),
  createdAt: linearTimeSchema,
  /** Linear groups the changes that one person makes in a short time, and this is the last of them. */
  updatedAt: linearTimeSchema,
  actorId: text,
  fromState: state,
  toState: state,
  fromAssigneeId: text,
  fromDelegate: z.object({ id: z.string() }).nullish(),
  toTeamId: text,
  fromProjectId: text,
  toProjectId: text,
  addedLabelIds: ids,
  removedLabelIds: ids,
  trashed: z.boolean().nullish(),
  archived: z.boolean().nullish(),
});
export const historySchema = z.object({ nodes: z.array(entrySchema) });

type Entry = z.infer<typeof entrySchema>;
type User = { id: string } | null | undefined;

interface Issue {
  state: { type: string };
  assignee?: User;
  delegate?: User;
  /** Newest first. */
  history?: { nodes: Entry[] } | undefined;
}

export interface Ending {
  kind: "closed" | "unassigned";
  /** Absent if the part of the history that was read does not have it. */
  entry: Entry | undefined;
  isOwnAct: boolean;
}

/** The latest move to a closed state by someone else, or else the viewer's own closing. */
function closingOf(entries: readonly Entry[], viewer: string): Entry | undefined {
  const moves = entries.filter(({ toState }) => isClosed({ state: toState }));
  const first = moves.findIndex(({ fromState }) => !isClosed({ state: fromState }));
  const closings = first < 0 ? moves : moves.slice(0, first + 1);
  return closings.find(({ actorId }) => actorId !== viewer) ?? closings[0];
}

/** Those that hold now. An issue that never was the viewer's is `unassigned`, with no entry. */
export function endingsOf(issue: Issue, viewer: string): Ending[] {
  const entries = issue.history?.nodes ?? [];
  const ending = (kind: Ending["kind"], entry: Entry | undefined): Ending[] => [
    { kind, entry, isOwnAct: entry?.actorId === viewer },
  ];
  const takesAway = (entry: Entry): boolean =>
    [entry.fromAssigneeId, entry.fromDelegate?.id].includes(viewer);
  return [
    ...(isClosed(issue) ? ending("closed", closingOf(entries, viewer)) : []),
    ...(belongsTo(viewer, issue) ? [] : ending("unassigned", entries.find(takesAway))),
  ];
}

/** Whether the viewer was the last to change the team, the project or the labels. */
export function isOwnChange({ history }: Issue, viewer: string): boolean {
  const latest = history?.nodes.find(
    (it) =>
      it.toTeamId ||
      it.fromProjectId ||
      it.toProjectId ||
      it.addedLabelIds?.length ||
      it.removedLabelIds?.length,
  );
  // A change that newer entries have pushed off the page has been seen, and another's would have ended the work then.
  return latest ? latest.actorId === viewer : history?.nodes.length === HISTORY_LENGTH;
}

/** Whether the viewer deleted or archived it. */
export function isOwnRemoval({ history }: Issue, viewer: string): boolean {
  return history?.nodes.find(({ trashed, archived }) => trashed || archived)?.actorId === viewer;
}
