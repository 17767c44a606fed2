import type { Actors, Issue } from "./entities.js";
import { labelNamed } from "./labels.js";
import { stateNode } from "./states.js";
import type { Workspace } from "./workspace.js";

/** Changes an issue, and adds what differs to its history. A change that changes nothing leaves no trace. */
export function changeIssue(
  workspace: Workspace,
  issue: Issue,
  change: Partial<Issue>,
  { actor, botActor }: Pick<Actors, "actor" | "botActor">,
  at: number = workspace.now(),
): void {
  const before = { ...issue };
  Object.assign(issue, change);
  const fields = differences(workspace, before, issue);
  if (Object.keys(fields).length === 0) return;
  issue.updatedAt = Math.max(issue.updatedAt, at);
  // The id is not drawn from the seed, so a change shifts no other id.
  const id = `${issue.id}:${issue.history.length}`;
  issue.history.push({ id, createdAt: at, updatedAt: at, actor, actorId: actor?.id, botActor, ...fields });
}

/** The fields that `archiveIssue` sets, and with `trash` those of `deleteIssue`. */
export function archived(issue: Issue, at: number, trash: boolean): Partial<Issue> {
  return { archivedAt: issue.archivedAt ?? at, ...(trash && { trashed: true }) };
}

export const RESTORED: Partial<Issue> = { archivedAt: null, trashed: null };

/** As the fields of `IssueHistory`, which are null for whatever stayed the same. */
function differences(workspace: Workspace, from: Issue, to: Issue): Record<string, unknown> {
  const fields: Record<string, unknown> = {};
  function value(name: string, was: unknown, is: unknown): void {
    if (was !== is) Object.assign(fields, { [`from${name}`]: was, [`to${name}`]: is });
  }
  function relation(name: string, was: { id: string } | null, is: { id: string } | null): void {
    if (was?.id === is?.id) return;
    value(name, was, is);
    value(`${name}Id`, was?.id, is?.id);
  }
  function labels(verb: string, these: string[], without: string[]): void {
    const changed = these.filter((name) => !without.includes(name)).map(labelNamed);
    if (changed.length === 0) return;
    fields[`${verb}Labels`] = changed;
    fields[`${verb}LabelIds`] = changed.map(({ id }) => id);
  }

  value("Title", from.title, to.title);
  value("Priority", from.priority, to.priority);
  relation("State", stateNode(workspace, from), stateNode(workspace, to));
  relation("Assignee", from.assignee, to.assignee);
  relation("Delegate", from.delegate, to.delegate);
  relation("Team", from.team, to.team);
  relation("Project", from.project, to.project);
  relation("Parent", from.parent, to.parent);
  labels("added", to.labels, from.labels);
  labels("removed", from.labels, to.labels);
  if (from.description !== to.description) fields.updatedDescription = true;
  if (from.archivedAt !== to.archivedAt) fields.archived = to.archivedAt !== null;
  if (from.trashed !== to.trashed) fields.trashed = to.trashed === true;
  return fields;
}
