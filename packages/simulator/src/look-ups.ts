import type { Issue, Team } from "./entities.js";
import { entityNotFound } from "./errors.js";
import { shortList } from "./short-list.js";
import { statesOf } from "./states.js";
import { allTeams, findTeam, type Workspace } from "./workspace.js";

function stateNodes(workspace: Workspace, team: Team): object[] {
  return statesOf(workspace, team).map((state) => ({ ...state, team: teamNode(workspace, team) }));
}

export function teamNode(workspace: Workspace, team: Team): object {
  return { ...team, states: shortList(() => stateNodes(workspace, team)) };
}

/** The fields of `Query` with which a client finds the ids that a mutation needs. */
export function lookUps(workspace: Workspace, issueNode: (issue: Issue) => object): object {
  return {
    teams: shortList(() => allTeams(workspace).map((team) => teamNode(workspace, team))),
    team({ id }: { id: string }) {
      const team = findTeam(workspace, id);
      return team ? teamNode(workspace, team) : entityNotFound("Team");
    },
    workflowStates: shortList(() => allTeams(workspace).flatMap((team) => stateNodes(workspace, team))),
    users: shortList(() => [...workspace.users.values()]),
    issues: shortList(({ includeArchived, orderBy }) =>
      [...workspace.issues.values()]
        .filter(({ archivedAt }) => includeArchived || archivedAt === null)
        .sort((a, b) => a[orderBy ?? "createdAt"] - b[orderBy ?? "createdAt"])
        .reverse()
        .map(issueNode),
    ),
  };
}
