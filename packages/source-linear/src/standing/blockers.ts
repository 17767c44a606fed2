import type { FilterRules, Scope } from "@linear-inbox/core";
import { allowsTeam } from "../filters.js";
import { isClosed } from "../mapping/index.js";

interface Related {
  identifier: string;
  archivedAt?: unknown;
  state: { type: string };
  team: Scope["team"];
}

export function openBlockers<Issue extends Related>(
  relations: readonly { type: string; issue: Issue }[],
): Issue[] {
  return relations.flatMap(({ type, issue }) =>
    type === "blocks" && !isClosed(issue) && issue.archivedAt == null ? issue : [],
  );
}

/** One of a team that the filters drop is counted, and not named. */
export function blockerNames(
  relations: readonly { type: string; issue: Related }[],
  rules: FilterRules,
): string[] {
  return openBlockers(relations).map(({ identifier, team }) => (allowsTeam(rules, team) ? identifier : ""));
}
