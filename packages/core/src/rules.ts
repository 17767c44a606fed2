import { compileGlobs } from "./glob.js";
import type { FilterRules } from "./options/source-options.js";
import type { Actor, Draft, EventDraft, Scope } from "./record.js";

/** An event left out on purpose. It is logged, so it holds none of the event's text. */
export interface Drop {
  key: string;
  /** The config key that decided, or a source's own reason such as `own_action`. */
  rule: string;
  /** The glob that matched, or what failed to match. */
  detail?: string;
  createdAt?: string;
  issue?: Scope["issue"];
}

export function dropOf(draft: Draft, rule: string, detail?: string): Drop {
  return {
    key: draft.key,
    rule,
    createdAt: draft.createdAt,
    ...(detail !== undefined && { detail }),
    ...(draft.scope?.issue && { issue: draft.scope.issue }),
  };
}

/** What an actor cannot choose for itself. */
export function provenNames(actor: Actor): (string | undefined)[] {
  return [actor.id, actor.kind === "user" ? actor.email : undefined];
}

export function teamNames(scope: Scope | undefined): (string | undefined)[] {
  return [scope?.team?.key, scope?.team?.name, scope?.team?.id];
}

function compileRules(rules: FilterRules): (draft: EventDraft) => Drop | undefined {
  const denyActors = compileGlobs(rules.denyActors);
  const allowActors = compileGlobs(rules.allowActors);
  const denyTeams = compileGlobs(rules.denyTeams);
  const allowTeams = compileGlobs(rules.allowTeams);

  return (draft) => {
    const { actor, scope } = draft;
    if (actor.kind !== "user" && !rules.includeBots && draft.event !== "assigned") {
      return dropOf(draft, "include_bots", actor.kind);
    }
    const deniedActor = denyActors([actor.id, actor.name, actor.handle, actor.email]);
    if (deniedActor !== undefined) return dropOf(draft, "deny_actors", deniedActor);
    if (rules.allowActors?.length && allowActors(provenNames(actor)) === undefined) {
      return dropOf(draft, "allow_actors", actor.id);
    }
    const deniedTeam = denyTeams(teamNames(scope));
    if (deniedTeam !== undefined) return dropOf(draft, "deny_teams", deniedTeam);
    if (rules.allowTeams?.length && allowTeams(teamNames(scope)) === undefined) {
      return dropOf(draft, "allow_teams", scope?.team?.key ?? "no team");
    }
    return undefined;
  };
}

/** Splits drafts into those that pass the rules and the drops. Notices always pass. */
export function applyRules<Data>(
  rules: FilterRules,
  drafts: readonly Draft<Data>[],
): { records: Draft<Data>[]; dropped: Drop[] } {
  const findDrop = compileRules(rules);
  const records: Draft<Data>[] = [];
  const dropped: Drop[] = [];
  for (const draft of drafts) {
    const drop = draft.event === "notice" ? undefined : findDrop(draft);
    if (drop) dropped.push(drop);
    else records.push(draft);
  }
  return { records, dropped };
}
