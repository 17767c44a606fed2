import { type Actor, applyRules, type FilterRules, type Scope } from "@linear-inbox/core";
import * as z from "zod";
import { badRequest } from "./refusals.js";

const ANYONE: Actor = { id: "", name: "", kind: "user" };

export const teamSchema = z.object({ id: z.string(), key: z.string(), name: z.string() });

/** Asks the rules that records go through, so that the two cannot differ. */
function passes(rules: FilterRules, actor: Actor, scope: Scope): boolean {
  const draft = { key: "", summary: "", content: "", createdAt: "", data: undefined, actor, scope };
  return applyRules(rules, [{ ...draft, event: "other" }]).records.length > 0;
}

export type AuthorFilter = (author: Actor) => boolean;

/** Whose comments an agent may read. Undefined if it is everyone's. */
export function authorFilter(
  { allowActors, denyActors, includeBots }: FilterRules,
  viewer: string,
): AuthorFilter | undefined {
  if (includeBots && !allowActors?.length && !denyActors?.length) return undefined;
  return (author) => author.id === viewer || passes({ allowActors, denyActors, includeBots }, author, {});
}

/** Whether `allowActors` names this actor. A bare `*` lets everyone in, and names no one. */
export function isNamed({ allowActors = [] }: FilterRules, actor: Actor): boolean {
  const names = allowActors.filter((entry) => !/^\s*\*+\s*$/.test(entry));
  return names.length > 0 && passes({ allowActors: names, includeBots: true }, actor, {});
}

export function allowsTeam({ allowTeams, denyTeams }: FilterRules, team: Scope["team"]): boolean {
  return passes({ allowTeams, denyTeams }, ANYONE, { team });
}

export function requireTeam(rules: FilterRules, team: Scope["team"], name: string): void {
  if (allowsTeam(rules, team)) return;
  throw badRequest(
    `${name} is outside the source's teams`,
    "Change allow_teams or deny_teams to include its team.",
  );
}
