import { compileGlobs } from "./glob.js";
import type { FilterRules } from "./options/source-options.js";
import type { Actor, Draft, EventDraft, Scope } from "./record.js";

/** An event left out on purpose. It is logged, so it holds none of the event's text. */
export interface Drop {
  key: string;
  /**
   * The config key that decided, or a source's own reason. Linear's are `own_action`, `self_test`, `not_closed` (a
   * status change that closed nothing) and `said_stop` (an assigned issue that a comment has since stopped).
   */
  rule: string;
  /** The glob that matched, or what failed to match. */
  detail?: string;
  createdAt?: string;
  /** Set if a filter left it out. */
  event?: Draft["event"];
  issue?: Scope["issue"];
  /** Who caused it, and where to read it. */
  actor?: Pick<Actor, "id" | "name" | "kind">;
  url?: string;
  /** The rules that would leave it out next. */
  furtherRules?: Pick<Drop, "rule" | "detail">[];
}

const MAX_NAME_LENGTH = 100;
const MAX_URL_LENGTH = 500;

export function dropOf(draft: Draft, rule: string, detail?: string): Drop {
  return {
    key: draft.key,
    rule,
    createdAt: draft.createdAt,
    ...(detail !== undefined && { detail }),
    ...(draft.scope?.issue && { issue: draft.scope.issue }),
  };
}

/** A drop that the user may want to look into, and so says whose event it was and where it is. */
export function filterDropOf(draft: Draft, rule: string, detail?: string): Drop {
  const { actor, url } = draft;
  return {
    ...dropOf(draft, rule, detail),
    actor: { id: actor.id, name: actor.name.slice(0, MAX_NAME_LENGTH).toWellFormed(), kind: actor.kind },
    ...(url !== undefined && url.length <= MAX_URL_LENGTH && { url }),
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

  function* brokenRules({ actor, scope, event }: EventDraft): Generator<{ rule: string; detail: string }> {
    if (actor.kind !== "user" && !rules.includeBots && event !== "assigned")
      yield { rule: "include_bots", detail: actor.kind };
    const deniedActor = denyActors([actor.id, actor.name, actor.handle, actor.email]);
    if (deniedActor !== undefined) yield { rule: "deny_actors", detail: deniedActor };
    if (rules.allowActors?.length && allowActors(provenNames(actor)) === undefined)
      yield { rule: "allow_actors", detail: actor.id };
    const deniedTeam = denyTeams(teamNames(scope));
    if (deniedTeam !== undefined) yield { rule: "deny_teams", detail: deniedTeam };
    if (rules.allowTeams?.length && allowTeams(teamNames(scope)) === undefined)
      yield { rule: "allow_teams", detail: scope?.team?.key ?? "no team" };
  }

  return (draft) => {
    const [first, ...furtherRules] = brokenRules(draft);
    return (
      first && {
        ...filterDropOf(draft, first.rule, first.detail),
        event: draft.event,
        ...(furtherRules.length > 0 && { furtherRules }),
      }
    );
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
