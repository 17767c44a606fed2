import {
  compileGlobs,
  type Draft,
  type InboxRecord,
  provenNames,
  type RecordEvent,
  teamNames,
} from "@linear-inbox/core";

/** A record must pass every list that is not empty. All but `events` hold globs. A notice always passes. */
export interface Match {
  events?: readonly RecordEvent[] | undefined;
  /** Ids, names, handles or e-mail addresses. */
  actors?: readonly string[] | undefined;
  /** Keys, names or ids. */
  teams?: readonly string[] | undefined;
  /** Names or ids. */
  projects?: readonly string[] | undefined;
  sources?: readonly string[] | undefined;
}

export interface Routes {
  default: string;
  /** The projects' leads, without the default. */
  leads: readonly string[];
  fallbackAfterMs: number;
  routeOf(draft: Draft): string;
}

export interface WakeRules {
  following: boolean;
  coalesceMs: number;
  maxRecords: number;
  /** A wake takes no further record once their JSON is this long. */
  maxLength: number;
  timeoutMs: number;
  /** 1 unless uncertain wakes are retried. */
  maxAttempts: number;
  /** 0 for no limit. */
  maxPerIssue: number;
  graceMs: number;
}

/** How one consumer differs from a plain reader of everything. */
export interface Policy {
  consumer: string;
  /** Why the record is not for this consumer, if it is not. */
  passOver(record: InboxRecord): string | undefined;
  marksRead(record: InboxRecord): boolean;
  wake: WakeRules | undefined;
}

export type WakingPolicy = Policy & { wake: WakeRules };

const projectNames = ({ scope }: Draft): (string | undefined)[] => [scope?.project?.id, scope?.project?.name];

/** Returns the first list that the record fails. */
export function compileMatch(match: Match): (record: InboxRecord) => string | undefined {
  const { events = [], actors = [], teams = [], projects = [], sources = [] } = match;
  // Anyone can take a name that looks like an address or an id, so such a glob never meets a name.
  const byProof = compileGlobs(actors);
  const byName = compileGlobs(actors.filter((glob) => !/@|^\s*[0-9a-f]{8}-/i.test(glob)));
  const [byTeam, byProject, bySource] = [compileGlobs(teams), compileGlobs(projects), compileGlobs(sources)];
  const lists: [name: string, list: readonly string[], passes: (record: InboxRecord) => unknown][] = [
    ["events", events, ({ event }) => events.includes(event)],
    ["actors", actors, ({ actor }) => byProof(provenNames(actor)) ?? byName([actor.name, actor.handle])],
    ["teams", teams, ({ scope }) => byTeam(teamNames(scope))],
    ["projects", projects, (record) => byProject(projectNames(record))],
    ["sources", sources, ({ source }) => bySource([source])],
  ];
  return (record) => {
    const failed = lists.find(([, list, passes]) => list.length > 0 && !passes(record));
    return failed && record.event !== "notice" ? `match.${failed[0]}: ${failed[1].join(", ")}` : undefined;
  };
}

export function routedConsumers(routes: Routes | undefined): string[] {
  return routes ? [routes.default, ...routes.leads] : [];
}

/** `projects` goes from a project's id, or a glob of its name, to its lead. The first that matches wins. */
export function compileRoutes(
  fallback: string,
  projects: Map<string, string>,
  fallbackAfterMs: number,
): Routes {
  const find = compileGlobs([...projects.keys()]);
  return {
    default: fallback,
    leads: [...new Set(projects.values())].filter((lead) => lead !== fallback),
    fallbackAfterMs,
    routeOf: (draft) => projects.get(find(projectNames(draft)) ?? "") ?? fallback,
  };
}

/** A record with no route, or whose lead is no longer in `routes`, is the default's. */
export function ownerOf({ route }: InboxRecord, routes: Routes): string {
  return route !== undefined && routes.leads.includes(route) ? route : routes.default;
}
