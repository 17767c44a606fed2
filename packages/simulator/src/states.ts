import type { Issue, State, Team } from "./entities.js";
import type { Workspace } from "./workspace.js";

// Not in the order of their positions, which Linear does not promise either.
const DEFAULT_STATES: State[] = [
  { name: "In Review", type: "started", position: 1002 },
  { name: "Duplicate", type: "duplicate", position: 5 },
  { name: "Canceled", type: "canceled", position: 4 },
  { name: "Done", type: "completed", position: 3 },
  { name: "In Progress", type: "started", position: 2 },
  { name: "Todo", type: "unstarted", position: 1 },
  { name: "Backlog", type: "backlog", position: 0 },
  { name: "Triage", type: "triage", position: -1 },
];

function stateId(team: Team, name: string): string {
  return `${team.id}:${name}`;
}

export function statesOf({ states }: Workspace, team: Team): (State & { id: string })[] {
  return (states.get(team.id) ?? DEFAULT_STATES).map((state) => ({
    ...state,
    id: stateId(team, state.name),
  }));
}

/** The state that an issue is in. A test may have given it one that its team does not have. */
export function stateNode(workspace: Workspace, { team, state }: Issue): State & { id: string; team: Team } {
  const known = (workspace.states.get(team.id) ?? DEFAULT_STATES).find(({ name }) => name === state.name);
  return { position: known?.position ?? 0, ...state, id: stateId(team, state.name), team };
}

/** The fields of an issue that a move to this state sets. */
export function enterState({ name, type }: Issue["state"], at: number): Partial<Issue> {
  return {
    state: { name, type },
    completedAt: type === "completed" ? at : null,
    canceledAt: type === "canceled" ? at : null,
  };
}
